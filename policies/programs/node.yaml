node nodejs tsx ts-node ts-node-dev vite-node nodemon:
  wrapper: true
  options:
    javascript: [-e --eval, -p --print, -pe]
    text: [-r --require, --import, --loader, --env-file, --input-type, -C --conditions, --test-reporter, --test-name-pattern, --tsconfig, -P --project]
    shell: [--exec]
    task: [--run]
    flag: [-c --check]
  operands: script
  stdin: javascript
  forms:
    - { when: [-e, -p, -pe, -c], operands: read }
    - { when: [--test, --run], operands: text, builds: true }

npx bunx pnpx:
  wrapper: true
  options: &npx
    flag: [-y --yes]
    text: [-w --workspace]
    alter: [-p --package, --node-options, --script-shell, --registry]
    shell: [-c --call]
    folder: [--prefix]
  operands: package

npm:
  options:
    flag: [-g --global, -y --yes]
    text: [-w --workspace, --loglevel, --omit, --include, --tag, --cache, --location, --depth, --otp, --access]
    folder: [-C --prefix]
    alter: [--registry, --script-shell, --userconfig, --node-options]
  aliases:
    { i: install, in: install, add: install, isntall: install, t: test, tst: test, run-script: run, x: exec, clean-install: ci,
      remove: uninstall, rm: uninstall, r: uninstall, un: uninstall, up: update, upgrade: update, ln: link }
  commands:
    run: { operands: [task, subtask], builds: true }
    test start ci install pack rebuild dedupe prune init: { builds: true }
    exec: { wrapper: true, options: *npx, operands: package }
    uninstall update link: {}
    config pkg: { commands: {} }

pnpm yarn bun:
  global:
    flag: [workspaces, foreach, recursive]
    text: [workspace, --from, --include, --exclude]
    javascript: [-e --eval, --print]
  options:
    flag: [-g --global]
    text: [-F --filter, --workspace-concurrency, --reporter, --loglevel]
    folder: [-C --dir --cwd --prefix]
    alter: [--registry]
  tools: true
  builds: true
  operands: [task, subtask]
  aliases: { i: install, a: add, t: test, remove: uninstall, rm: uninstall, un: uninstall, run-script: run }
  commands:
    run: { tools: true, operands: [task, subtask] }
    exec: { wrapper: true, operands: command, forms: [{ when: [-c, --shell-mode], operands: shell-words }] }
    x dlx: { wrapper: true, options: *npx, operands: package }
    # Their own commands, and scripts that share a name with a program.
    install add uninstall update upgrade link unlink publish env patch test build watch script npm: {}
    ls list why info view outdated audit config: { builds: false }

corepack:
  wrapper: true
  operands: command
  commands: { enable disable prepare install use: {} }

deno:
  commands:
    run: { wrapper: true, operands: script, options: { text: [-c --config] } }
    eval: { operands: [javascript, text] }
    task: { operands: [task, subtask], builds: true }
    fmt: { operands: edit }

gulp grunt run-s run-p npm-run-all:
  operands: task
  builds: true

turbo nx lerna rush moon:
  options:
    text: [-F --filter, -p --projects, --scope, --base, --head, --exclude, --concurrency, --testFile]
    task: [-t --target --targets]
    folder: [--cwd]
  operands: task
  builds: true
  commands:
    exec: { operands: shell-words }

c8 nyc:
  options: { text: [-r --reporter, -x --exclude, -n --include] }
  operands: command
  commands: { report check-coverage merge: {} }

prettier eslint biome oxlint oxfmt stylelint xo standard markdownlint markdownlint-cli2 dprint:
  options:
    text: [-c --config, --ext, --ignore-path, --ignore-pattern, -f --format, --max-warnings, --rule, --parser, --log-level]
    write: [-o --output-file]
  operands: read
  builds: true
  forms: [{ when: [--write, -w, --fix, --apply], edits: true }]

tsc tsgo vue-tsc esbuild rollup webpack tsup tsdown swc babel tailwindcss postcss typedoc:
  options: { write: [--outDir, --outFile, --outfile, --outdir, --out-dir, --out-file, -o --output] }
  builds: true

vitest jest mocha ava playwright cypress:
  options: { write: [--outputFile] }
  builds: true

vite next nuxt nuxi astro remix gatsby ng nest expo storybook react-scripts svelte-kit docusaurus vitepress:
  options: { write: [--outDir] }
  operands: [task, text]
  builds: true
  commands: { sync generate g test: {} }

prisma drizzle-kit knex sequelize sequelize-cli typeorm mikro-orm changeset vsce:
  options: { text: [--schema, --config, --knexfile, --env, -d --dataSource] }
  commands: {}

# Listed so that `yarn NAME` and `pnpm NAME` are seen to run them.
afk claude-afk semantic-release release-it np standard-version gh-pages kill-port pm2 husky convex: {}
