node nodejs tsx ts-node ts-node-dev vite-node nodemon:
  wrapper: true
  options:
    javascript: [-e --eval, -p --print, -pe]
    text: [--env-file, --input-type, -C --conditions, --test-reporter, --test-name-pattern, --tsconfig, -P --project]
    shell: [--exec]
    project: [-r --require, --import, --loader]
    write: [--test-reporter-destination, --redirect-warnings, --cpu-prof-dir, --heap-prof-dir]
    task: [--run]
    flag: [-c --check]
  operands: script
  stdin: javascript
  forms:
    - { when: [-e, -p, -pe, -c], operands: read }
    - { when: [--test, --run], operands: project, builds: true }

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
    text: [-w --workspace, --loglevel, --omit, --include, --tag, --location, --depth, --otp, --access]
    folder: [-C --prefix]
    write: [--pack-destination, --cache, --logs-dir]
    alter: [--registry, --script-shell, --userconfig, --globalconfig, --node-options, --git, --init-module]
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
    write:
      - --pack-destination --destination
      - --out --filename
      - --outdir
      - --outfile
      - --modules-dir --modules-folder
      - --lockfile-dir
      - --store-dir
      - --virtual-store-dir
      - --cache-dir --cache-folder
      - --coverage-dir
      - --reporter-outfile
    project: [--preload]
    alter: [--registry --config.registry, --script-shell --config.script-shell, --use-yarnrc, --pnpmfile, --global-pnpmfile]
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
  options: { write: [--junit-path, --output, --root], project: [--preload] }
  commands:
    run: { wrapper: true, operands: script, options: { text: [-c --config] } }
    eval: { operands: [javascript, text] }
    task: { operands: [task, subtask], builds: true }
    fmt: { operands: edit, builds: true }
    lint: { operands: read, forms: [{ when: [--fix], edits: true }] }
    test bench install: { operands: project, builds: true }

gulp grunt run-s run-p npm-run-all:
  options: { project: [--gulpfile], folder: [--cwd --base] }
  operands: task
  builds: true

turbo nx lerna rush moon:
  options:
    text: [-F --filter, -p --projects, --scope, --base, --head, --exclude, --concurrency, --testFile]
    task: [-t --target --targets]
    folder: [--cwd]
    write: [--cache-dir, --out-dir, --outputPath --output-path]
  operands: task
  builds: true
  commands:
    exec: { operands: shell-words }

c8 nyc:
  options: { text: [-r --reporter, -x --exclude, -n --include], write: [-o --reports-dir --report-dir, --temp-directory --temp-dir] }
  operands: command
  commands: { report check-coverage: {}, merge instrument: { operands: [read, write] } }

prettier eslint biome oxlint stylelint xo standard markdownlint markdownlint-cli2:
  options:
    project: [-c --config --config-path, --plugin, --rulesdir]
    text: [--ext, --ignore-path, --ignore-pattern, -f --format, --max-warnings, --rule, --parser, --log-level]
    write: [-o --output-file --output, --cache-location --cache-file, --suppressions-location --suppress-location]
  operands: read
  builds: true
  forms: [{ when: [--write, -w, --fix, --apply, --apply-unsafe], edits: true }]

oxfmt dprint:
  options: { project: [-c --config] }
  operands: edit
  builds: true
  forms: [{ when: [--check, --list-different], operands: read }]
  commands: { check: { operands: read } }

tsc tsgo vue-tsc:
  style: words
  options:
    text: [--typeRoots, --types, --baseUrl]
    write: [--outDir --outdir, --outFile --outfile, --declarationDir, --tsBuildInfoFile, --generateTrace, --generateCpuProfile]
    project: [-p --project]
  operands: project
  builds: true

esbuild rollup swc babel tailwindcss postcss:
  options:
    write: [--outDir --outdir --out-dir, --outFile --outfile --out-file, -o --output, -d --dir, --file, --out, --metafile, --mangle-cache]
    project: [--config]
    shell: [--watch.onStart, --watch.onEnd, --watch.onError, --watch.onBundleStart, --watch.onBundleEnd]
  builds: true
  operands: read
  forms: [{ when: [--replace], edits: true }]

# These empty their output folder first, or can be set to.
webpack:
  options: { delete: [-o --output-path], text: [-d --devtool], project: [--config] }
  builds: true
  operands: read
tsup tsdown typedoc:
  options:
    delete: [-d --outDir --out-dir, --out, --html]
    write: [--json]
    project: [--config]
    shell: [--onSuccess --on-success]
  builds: true
  operands: read

vitest jest mocha ava playwright cypress:
  options:
    text: [-t --testNamePattern, -g --grep]
    write:
      - --outputFile --outputFile.json --outputFile.junit --outputFile.html
      - --cacheDirectory
      - --attachmentsDir
      - --last-failed-file
    delete: [--coverageDirectory --coverage.reportsDirectory, --output]
    project: [--config --config-file, --root --rootDir, --dir, --require, --globalSetup, --globalTeardown, --setupFiles]
  operands: project
  builds: true

vite next nuxt nuxi astro remix gatsby ng nest expo storybook react-scripts svelte-kit docusaurus vitepress:
  options: { delete: [--outDir --out-dir, --output-dir, --output-path], project: [--config, --root], folder: [--cwd], shell: [--exec] }
  operands: [task, project]
  builds: true
  commands: { sync generate g test install: {} }

prisma drizzle-kit knex sequelize sequelize-cli typeorm mikro-orm changeset vsce:
  options: { text: [--schema, --config, --knexfile, --env, -d --dataSource, --shadow-database-url], write: [-o --output, --out] }
  commands: {}

# Listed so that `yarn NAME` and `pnpm NAME` are seen to run them.
afk claude-afk semantic-release release-it np standard-version gh-pages kill-port pm2 husky convex: {}
