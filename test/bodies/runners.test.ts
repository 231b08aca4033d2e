import { describe, expect, test } from 'vitest';
import { NO_FORCE, repository, scripts } from './repository.ts';

const table = ({ outcome, judge }, rows) =>
  test.each(rows)('%s: %s', (command, expected) => expect(outcome(command), judge(command).reason).toContain(expected));

describe('package.json', () => {
  const repo = repository(
    {
      'package.json': scripts(
        {
          pretest: 'bash scripts/db.sh',
          test: 'vitest run',
          build: 'rm -rf dist && . ./.env && $BUNDLER --out "$OUT" && strange-tool',
          done: 'git push --force',
          lint: 'eslint .',
          postlint: 'echo ok',
          docs: 'typedoc',
          postdocs: 'gh-pages -d docs',
          git: 'git',
          image: 'docker rmi shop:old; docker builder prune -f; docker build .',
          fresh: 'docker rmi shop:old; docker volume rm shop',
          'build:prod': 'node build.js --production',
          tidy: 'node tidy.js --production',
          env: 'dotenv -e .env --',
          show: 'cat',
          'sync:types': 'tsc --emitDeclarationOnly',
          'sync:users': 'node scripts/users.js',
          'sync:named': 'tsc',
          deploy: 'strange-tool',
          loop: 'npm run loop && npm run lint',
          all: 'run-s lint "check:*"',
          'check:remote': 'npm run done',
          both: 'concurrently "npm:lint" "npm:done"',
          'e2e:real': 'dotenv -e .env.production -- playwright test',
          clean: 'rm -rf lib coverage',
          wipe: 'rm -rf uploads',
        },
        { workspaces: ['packages/*'] },
      ),
      '.gitignore': 'uploads\n',
      'scripts/db.sh': '#!/bin/sh\nset -e\n\nprisma db push --force-reset\n',
      'scripts/users.js': 'main()',
      'turbo.json': '{ // tasks\n "tasks": { "verify": { "dependsOn": ["^build"] } } }',
      'packages/api/package.json': scripts({ build: 'tsc && terraform apply', verify: 'tsc' }, { name: '@app/api' }),
      'packages/web/package.json': scripts(
        { build: 'vite build', postinstall: 'git reset --hard; git push' },
        { name: 'web' },
      ),
    },
    { 'uploads/a.jpg': 'x' },
    `${NO_FORCE}  - { id: named, action: ask-remote, command: run-task sync named }\n  - { action: allow, command: npm run done }\n`,
  );
  table(repo, [
    ['npm test', 'databases.migrate'],
    ['npm test --ignore-scripts', 'allow'],
    ['npm run build', 'allow'],
    ['npm run image', 'allow'],
    ['npm run fresh', 'docker.remove'],
    ['npm run build:prod', 'allow'],
    ['npm run tidy', 'tasks.destructive'],
    ['npm run done', 'no-force'],
    ['yarn done', 'no-force'],
    ['bun run done', 'no-force'],
    ['node --run done', 'no-force'],
    ['deno task done', 'no-force'],
    ['cd scripts && pnpm done', 'no-force'],
    ['npm run lint -- --fix', 'allow'],
    ['npm run docs', 'packages.publish'],
    ['npm run git -- status', 'allow'],
    ['npm run git -- push --force', 'no-force'],
    ['pnpm run env other-tool', 'unmatched'],
    ['npm run show -- .env.local', 'secrets.env-files'],
    ['npm run sync:types', 'allow'],
    ['npm run sync:users', 'tasks.destructive'],
    ['npm run sync:named', 'named'],
    ['npm run deploy', 'tasks.release'],
    ['npm run loop', 'allow'],
    ['npm run all', 'no-force'],
    ['npm run both', 'no-force'],
    ['npm run e2e:real', 'tasks.production'],
    ['npm run clean', 'allow'],
    ['npm run wipe', 'files.delete-tree'],
    ['npm run build -w web', 'allow'],
    ['npm run build -w packages/api', 'terraform.apply'],
    ['npm run build --workspaces', 'terraform.apply'],
    ['npm --prefix packages/api run build', 'terraform.apply'],
    ['pnpm --filter web build', 'allow'],
    ['pnpm --filter api build', 'terraform.apply'],
    ['pnpm --filter "web..." build', 'terraform.apply'],
    ['pnpm -r --filter web run build', 'allow'],
    ['pnpm -r build', 'terraform.apply'],
    ['yarn workspace @app/api build', 'terraform.apply'],
    ['yarn workspaces foreach -A run build', 'terraform.apply'],
    ['npx turbo run verify', 'terraform.apply'],
    ['lerna run build --scope web', 'allow'],
    ['npm ci', 'git.push'],
    ['yarn', 'git.push'],
    ['npm ci --ignore-scripts', 'allow'],
    [`echo '${scripts({ lint: 'git push -f' })}' > package.json && npm run lint`, 'no-force'],
    ["sed -i 's/eslint/x/' package.json && npm run lint", 'afk.opaque'],
    ['prettier --write package.json && npm run lint', 'allow'],
  ]);

  test('the chain and the files are reported', () => {
    const { findings, reason, bodies } = repo.judge('npm test');
    const chain = ['npm test', 'package.json#pretest', 'scripts/db.sh:4'];
    expect(findings.find(({ verdict }) => verdict === 'ask-remote').effect.chain).toEqual(chain);
    expect(reason).toContain(chain.join(' → '));
    expect(bodies).toEqual([repo.box.path('package.json'), repo.box.path('scripts/db.sh')]);
  });
});

describe('an edited package.json', () => {
  const before = { build: 'strange-tool', test: 'strange-tool', fetch: 'other-tool' };
  const after = { ...before, test: 'other-tool', lint: 'eslint .', show: 'cat .env' };
  table(repository({ 'package.json': scripts(before) }, { 'package.json': `\uFEFF${scripts(after)}\r\n` }), [
    ['npm run build', 'allow'],
    ['npm test', 'unmatched'],
    ['npm run lint', 'allow'],
    ['npm run show', 'secrets.env-files'],
  ]);
});

describe('Make', () => {
  const Makefile = `include tools.mk
-include .env
GIT ?= git
OBJECTS := $(patsubst %.c,%.o,$(wildcard *.c))
define ship
\t$(GIT) push $(1)
endef
.PHONY: test
app: $(OBJECTS) # the default
\t$(CC) -o $@ $^
%.o: %.c
\t$(CC) -c $< -o $@
test: app
\t@cd tests && \\
\t  specrun check --all
ifeq ($(PUSH),1)
\t$(Q)$(call ship,--force)
endif
docs: ; -aws s3 sync site s3://docs --delete
all: test docs
nested:
\t$(MAKE) -C sub
site-%:
\tkubectl delete ns $*
run:
\t$(COMMAND)
a: b
b: a
`;
  const files = {
    Makefile,
    'tools.mk': 'tidy:\n\tgit push\n',
    'sub/Makefile': 'V := $(shell git push -f)\nx:\n',
    'a.c': '',
  };
  const repo = repository(files, {}, NO_FORCE);
  table(repo, [
    ['make app', 'allow'],
    ['make -j 4 test', 'allow'],
    ['make test PUSH=1', 'no-force'],
    ['PUSH=1 make test', 'no-force'],
    ['make all', 'cloud.change'],
    ['make -n all', 'allow'],
    ['make tidy', 'git.push'],
    ['make -f tools.mk', 'git.push'],
    ['make nested', 'no-force'],
    ['make -n -C sub', 'no-force'],
    ['make site-one', 'kubernetes.change'],
    ['make run COMMAND=other-tool', 'unmatched'],
    ['make a', 'allow'],
    ['specrun check --fast', 'allow'],
    ['specrun erase', 'unmatched'],
    ['specrun check ~/other', 'unmatched'],
    ['other-tool check', 'unmatched'],
  ]);
  describe('edited', () => {
    const before = 'TOOL = strange-tool\nbuild:\n\t$(TOOL)\nlint:\n\tlinter\nextra:\n\tother-tool\ntest:\n\tspecrun\n';
    const after = `${before.replace('strange', 'new').replace('test:', 'test: extra')}fmt:\n\tgofmt -l .\n`;
    table(repository({ Makefile: before }, { Makefile: after.replaceAll('\n', '\r\n') }), [
      ['make lint', 'allow'],
      ['make fmt', 'allow'],
      ['make build', 'unmatched'],
      ['make test', 'unmatched'],
    ]);
  });
});

describe('just, Task, mise and Composer', () => {
  const justfile = `set dotenv-load
import 'more.just'
mod infra
remote := "origin"
alias d := docs

# Runs the tests
[group('a')]
test *args='': build
    strange-tool {{args}}

@build:
    cargo build

docs: (send "site" remote)

send what to:
    aws s3 sync {{ what }} s3://{{to}} --delete

git +words:
    #!/usr/bin/env bash
    if true; then
      git {{words}}
    fi
`;
  const taskfile = `version: '3'
includes: { infra: ./infra }
vars: { GIT: git }
tasks:
  default: { deps: [build], cmds: ['strange-tool {{.CLI_ARGS}}'] }
  build: go build ./...
  docs: { cmds: [{ task: send, vars: { HOW: --force } }] }
  send: { aliases: [s], cmds: [{ defer: '{{.GIT}} push {{.HOW}}' }] }
`;
  const mise = `[tasks]\nbuild = "strange-tool"\n[tasks.test]\ndepends = ["build"]\nrun = ["a", "b"]\n[tasks.docs]\ndepends = ["site:*"]\n`;
  const composer = {
    test: ['@lint', 'phpunit'],
    lint: 'A\\B::c',
    ci: ['@test', '@php artisan migrate:fresh'],
    'post-install-cmd': 'git push',
  };
  const files = {
    justfile,
    'more.just': 'tidy:\n  -git push --force\n',
    'infra/mod.just': 'up:\n  terraform apply\n',
    'Taskfile.yml': taskfile,
    'infra/Taskfile.yml': 'tasks:\n  up: [terraform apply]\n',
    'mise.toml': mise,
    'mise-tasks/site/copy': '#!/bin/sh\ngit push --force\n',
    'composer.json': scripts(composer),
  };
  table(repository(files, {}, NO_FORCE), [
    ['just', 'allow'],
    ['just test -x', 'allow'],
    ['just --list', 'allow'],
    ['just build d', 'cloud.change'],
    ['just tidy', 'no-force'],
    ['just git status', 'allow'],
    ['just git push -f', 'no-force'],
    ['just infra up', 'terraform.apply'],
    ['just infra::up', 'terraform.apply'],
    ['task -- -v', 'allow'],
    ['task docs', 'no-force'],
    ['task s', 'git.push'],
    ['task infra:up', 'terraform.apply'],
    ['mise run test', 'allow'],
    ['mise run build ::: docs', 'no-force'],
    ['composer test', 'allow'],
    ['composer run ci', 'tasks.release'],
    ['composer install', 'git.push'],
    ['composer install --no-scripts', 'allow'],
  ]);
});

describe('pyproject.toml', () => {
  const pyproject = `[tool.poe.tasks]
lint = "strange-tool"
up = { shell = "git push --force" }
check = ["lint", { ref = "up" }, "check"]
git = "git"
[tool.pdm.scripts]
lint = { cmd = ["strange-tool", "."] }
pre_build = "git push --force"
build = { call = "app:build" }
test = { composite = ["lint", "build"] }
[tool.hatch.envs.default.scripts]
lint = "strange-tool {root} {args:.}"
up = "git push {args:--force}"
[tool.hatch.envs.docs.scripts]
build = ["mkdocs build", "- up"]
`;
  table(repository({ 'pyproject.toml': pyproject }, {}, NO_FORCE), [
    ...['poe lint', 'pdm run lint', 'hatch run lint', 'pdm run pytest'].map((command) => [command, 'allow']),
    ...['uv run poe check', 'poe git push -f', 'pdm run test', 'hatch run docs:build'].map((command) => [
      command,
      'no-force',
    ]),
  ]);
});

describe('less usual ways to reach a command', () => {
  const PUSH = 'git push --force';
  const rule = `test:\n\t${PUSH}\n`;
  const makefiles = {
    branches: `ifeq ($(shell uname),Linux)\nRUN = ${PUSH}\nelse\nRUN = echo\nendif\nLINE := $(RUN)\ntest:\n\t$(LINE)\n`,
    overridden: `RUN = ${PUSH}\nifneq ($(shell id -u),0)\nRUN = echo\nendif\ntest:\n\t$(RUN)\n`,
    pattern: `%: RUN = ${PUSH}\ntest:\n\t$(RUN)\n`,
    exported: `export\nRUN = ${PUSH}\ntest:\n\t$$RUN\n`,
    remade: `-include made.mk\ntest:\nmade.mk:\n\t${PUSH}\n`,
    second: `.SECONDEXPANSION:\nNEED = up\ntest: $$(NEED)\nup:\n\t${PUSH}\n`,
    top: 'include $(shell git rev-parse --show-toplevel)/mk/rules.mk\n',
    beside: 'include $(shell dirname $(realpath $(firstword $(MAKEFILE_LIST))))/../mk/rules.mk\n',
    found: 'test:\n\t$(shell command -v git 2>/dev/null || echo git) push --force\n',
  };
  const files = {
    ...Object.fromEntries(Object.entries(makefiles).map(([name, text]) => [`${name}/Makefile`, text])),
    'mk/rules.mk': rule,
    'searches.mk': 'include rules.mk\n',
    'package.json': scripts({ test: PUSH, postinstall: PUSH, check: '$npm_execpath test' }),
    'pnpm-workspace.yaml': 'packages: ["{apps,libs}/*", "./tools/**"]\n',
    'apps/a/package.json': scripts({ build: PUSH, 'lint:a': PUSH, lint: 'yarn run -T test' }, { name: 'a' }),
    'tools/package.json': scripts({ format: PUSH }),
    'deno.json': JSON.stringify({ tasks: { fmt: PUSH } }),
    'composer.json': scripts({ test: PUSH }, { 'scripts-aliases': { test: ['check'] } }),
    justfile: `[windows]\n[unix]\ntest:\n  ${PUSH}\n[openbsd]\ntest:\n  echo\nbuild:\n  {{ if os() == "haiku" { "echo" } else { "${PUSH}" } }}\n`,
    'Taskfile.yml': `tasks:\n  test: '{{if .CI}}echo{{else}}${PUSH}{{end}}'\n  build: { cmds: [{ for: [git], as: T, cmd: '{{.T}} push -f' }] }\n`,
    'apps/justfile': 'set fallback\nother:\n',
    'mise.ci.toml': `tasks.test = "${PUSH}"\n`,
    '.config/mise/conf.d/a.toml': `tasks.build = "${PUSH}"\n`,
  };
  const commands = [
    ...Object.keys(makefiles).map((name) => `make -C ${name} test`),
    ...['make -sf mk/rules.mk', 'make -I mk -f searches.mk', `cat > Makefile <<'EOF'\n${rule}EOF\nmake test`],
    ...['cp -r pattern copy && make -C copy test', 'npm --cache /tmp/cache test', 'npm run check', 'npm add'],
    ...['npm i --ignore-scripts --no-ignore-scripts', 'bun --filter a build', 'pnpm m run build', 'pnpm -r format'],
    ...[
      'pnpm -r run /^lint:/',
      'cd apps/a && yarn lint',
      'deno -q task fmt',
      'composer check',
      'just test',
      'just build',
    ],
    ...['cd apps && just test', 'task test', 'task build', 'mise -E ci run test', 'mise tasks r build'],
  ];
  table(
    repository(files, {}, NO_FORCE),
    commands.map((command) => [command, 'no-force']),
  );
});

describe('a task file that cannot be read', () => {
  const files = {
    'package.json': '{ "scripts": ',
    'Taskfile.yml': 'tasks: [',
    'mise.toml': '[tasks',
    justfile: 'test(\n',
    Makefile: 'A = $(A) $(A)\ntest:\n\techo $(A)\n',
    'big/Makefile': `test:\n${'\techo a\n'.repeat(140_000)}`,
  };
  const commands = [
    'npm test',
    'task test',
    'mise run test',
    'just test',
    'make test',
    'make -C big test',
    'make -f - test',
  ];
  table(
    repository(files),
    commands.map((command) => [command, 'afk.opaque']),
  );
});

describe('make that starts itself again', () => {
  const push = 'git push $(HOW)';
  const files = {
    Makefile: [
      'HOW := --dry-run\n-include local.mk',
      `push:\n\t${push}`,
      'set:\n\t$(eval HOW := --force)',
      'apart:\n\t$(MAKE) set\n\t$(MAKE) push',
      'together:\n\t$(MAKE) push\n\t$(MAKE) set push',
      'given:\n\t$(MAKE) push\n\t$(MAKE) push HOW=--force',
      "included:\n\t$(MAKE) push\n\techo 'HOW := --force' > local.mk\n\t$(MAKE) push\n",
    ].join('\n'),
    'goals/Makefile': `ifeq ($(MAKECMDGOALS),b)\nHOW := --force\nendif\nall:\n\t$(MAKE) b\nb:\n\t${push}\n`,
  };
  const { outcome } = repository(files, {}, NO_FORCE);
  test.each([
    ['make apart', false],
    ['make together', true],
    ['make given', true],
    ['make included', true],
    ['make -C goals all', true],
  ])('%s forces the push: %s', (command, forces) => expect(outcome(command).includes('no-force')).toBe(forces));
});
