# Git: looking, and local changes that lose nothing.
version: 1
extends: [afk:read/git, afk:protect/files]

rules:
  - id: git.local
    action: allow
    command:
      - git {add,commit,checkout,switch,branch,tag,stash,merge,cherry-pick,revert,restore,reset,rm,mv,apply,am,init} *
      - git {fetch,pull,clone,bisect,worktree,format-patch,archive,hash-object,write-tree,commit-tree,gc} *
      - git rebase {--continue,--abort,--show-current-patch}
      - git submodule {update,init,sync,foreach} *
      - git update-index {--chmod=*,--refresh} *
      - git remote {update,prune} *
      - git lfs {pull,fetch,track} *
      - git bundle create *
      - git config user.{name,email} *
      - git config --local user.{name,email} *
    except: { command: git apply --unsafe-paths * }

  - id: git.clean
    action: allow
    command: git clean *
    flags: [--afk-recoverable]

  - id: git.dry-push
    action: allow
    command: git push *
    flags: [--dry-run]

tests:
  - { command: git push --dry-run origin main, expect: allow, rule: git.dry-push }
  - { command: git clean -fd, files: { committed: a.ts }, expect: allow, rule: git.clean }
  - { command: git reset --hard, files: { committed: a.ts }, expect: allow, rule: git.local }
  - { command: git add -A && git commit -m 'Fix it', expect: allow, rule: git.local }
  - { command: git checkout -b feature/a.b, expect: allow, rule: git.local }
  - { command: git restore --staged src/a.ts, expect: allow, rule: git.local }
  - { command: git -C ~/other commit -m x, expect: ask-remote, rule: files.outside }
