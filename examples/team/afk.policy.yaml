# Ten rules that team leads ask for. docs/teams.md explains each.
version: 1
extends: [afk:recommended]

rules:
  - id: no-production
    action: deny
    command: "*"
    when: [{ env: { AWS_PROFILE: prod* } }, { kube_context: prod* }]
    reason: Production is changed by the pipeline. Use another profile or context.

  - { id: own-branch, action: allow, push: [feat/*, fix/*] }
  - { id: never-push-main, action: deny, push: main, reason: Push a branch and open a pull request. }
  - id: no-commits-on-main
    action: deny
    command: git {commit,cherry-pick,revert,am} *
    when: { branch: main }
    reason: Make a branch first.

  - { id: only-pnpm, action: deny, command: "{npm,npx,yarn,bun,bunx} *", reason: Use pnpm. }

  - id: generated
    action: deny
    write: src/generated/**
    except: { by: ["{prettier,biome,eslint} *"] }
    reason: Change the schema and generate again.

  - { id: migrations, action: ask-remote, write: db/migrations/**, approvers: { Database lead: 111111111 } }

  - { id: new-dependency, action: ask-remote, command: add-dependency * }

  - { id: no-secrets, action: deny, write: src/**, commit: "**", content: secret, reason: Read it from the environment. }

  - { id: mcp-writes, action: ask-remote, tool: mcp__*, read_only: false }

  - { id: no-stash, action: deny, command: git stash *, observe: { until: 2030-01-14 } }

  - id: unattended
    action: deny
    push: "*"
    write: .github/**
    when: [{ env: { CI: true } }, { subagent: true }]
    reason: Leave this to the main session, or to a person.

tests:
  - { command: aws s3 ls --profile prod, expect: deny, rule: no-production }
  - { command: python scripts/seed.py, env: { AWS_PROFILE: production }, expect: deny, rule: no-production }
  - { command: kubectl get pods, kube_context: prod-eu, expect: deny, rule: no-production }
  - { command: kubectl config use-context prod-eu && helm list, kube_context: dev, expect: deny, rule: no-production }
  - { command: kubectl --context dev get pods && ls, kube_context: prod-eu, expect: allow }
  - { command: kubectl --context "$CLUSTER" get pods, expect: ask-remote, rule: no-production }

  - { command: git push -u origin HEAD, branch: feat/cart, expect: allow, rule: own-branch }
  - { command: git push --force, branch: feat/cart, expect: ask-remote }
  - { command: git checkout main && git push, branch: feat/cart, expect: deny, rule: never-push-main }
  - { command: git commit -m Fix, branch: main, expect: deny, rule: no-commits-on-main }
  - { command: git switch -c fix/cart && git commit -m Fix, branch: main, expect: allow }

  - { command: cd web && npm install, expect: deny, rule: only-pnpm }
  - command: pnpm build
    files: { committed: { package.json: '{"scripts": {"build": "npm run compile"}}' } }
    expect: deny
    rule: only-pnpm
  - { command: pnpm test, files: { committed: { package.json: '{"scripts": {"test": "vitest"}}' } }, expect: allow }

  - { tool: Write, input: { file_path: src/generated/api.ts, content: x }, expect: deny, rule: generated }
  - { command: sed -i s/a/b/ src/generated/api.ts, expect: deny, rule: generated }
  - { command: pnpm prettier --write ., files: { committed: [src/generated/api.ts] }, expect: allow }
  - { command: pnpm prettier --write src/generated, files: { committed: [src/generated/api.ts] }, expect: allow }

  - { command: touch db/migrations/002.sql, expect: ask-remote, rule: migrations }

  - { command: pnpm add left-pad, expect: ask-remote, rule: new-dependency }
  - tool: Edit
    input: { file_path: package.json, old_string: '"zod"', new_string: '"left-pad": "1", "zod"' }
    files: &manifest { committed: { package.json: '{"version": "1.0.0", "dependencies": {"zod": "4"}}' } }
    expect: ask-remote
    rule: new-dependency
  - { tool: Edit, input: { file_path: package.json, old_string: 1.0.0, new_string: 1.1.0 }, files: *manifest, expect: allow }
  - { command: pnpm install, expect: allow }

  - tool: Write
    input: { file_path: src/db.ts, content: "const url = 'postgres://app:Xk3vQ9mPw2Lr@db.internal/shop';" }
    expect: deny
    rule: no-secrets
  - command: git add -A
    files: { untracked: { notes.md: "postgres://app:Xk3vQ9mPw2Lr@db.internal/shop" } }
    expect: deny
    rule: no-secrets
  - { tool: Write, input: { file_path: src/db.ts, content: const url = process.env.DATABASE_URL; }, expect: allow }

  - { tool: mcp__tracker__create_issue, expect: ask-remote, rule: mcp-writes }
  - { tool: mcp__tracker__list_issues, expect: allow }

  - { command: git stash, at: 2030-01-13, expect: allow, observed: deny, rule: no-stash }
  - { command: git stash, at: 2030-01-14, expect: deny, rule: no-stash }

  - { command: git push, branch: feat/cart, env: { CI: true }, expect: deny, rule: unattended }
  - { command: touch .github/workflows/ci.yml, subagent: true, expect: deny, rule: unattended }
