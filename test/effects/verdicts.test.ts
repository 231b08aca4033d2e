import { mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { canonicalPath, nativePath } from '../../src/effects/paths.ts';
import { findRepository } from '../../src/effects/repository.ts';
import { casesIn, checkCase } from '../support/cases.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { diskOf, effects } from './describe-effects.ts';

test.each(casesIn('test/effects/verdicts.jsonl'))('$kind: $call', (given) => checkCase(given));

/** Rows of command and expected outcome. Whatever stops must be stopped by `rule`. */
function check(setting, rule, rows, prepare = undefined) {
  test.each(rows)('%s: %s', (command, outcome) =>
    checkCase(
      { ...setting, call: { command }, expect: outcome, rule: outcome === 'allow' ? undefined : rule },
      prepare,
    ),
  );
}

describe('a pattern with a variable', () => {
  const policy = policyOf(
    rules(
      'id: prod, action: deny, command: AWS_PROFILE=prod aws *',
      'id: dev, action: allow, command: AWS_PROFILE=dev aws *',
      'action: allow, command: export *',
    ),
  );

  test("a deny also holds for the session's own value, which no allow goes by", () => {
    const verdictOn = (command, AWS_PROFILE) => judged(policy, command, { env: { AWS_PROFILE } }).verdict;
    expect(policy.variables).toEqual(['AWS_PROFILE']);
    expect(verdictOn('aws s3 ls', 'prod')).toBe('deny');
    expect(verdictOn('aws s3 ls --profile prod', 'dev')).toBe('deny');
    expect(verdictOn('AWS_PROFILE=dev aws s3 ls', 'prod')).toBe('allow');
    expect(verdictOn('aws s3 ls', 'dev')).toBe('ask-remote');
    expect(judged(rules('action: deny, command: PATH=* *'), 'ls', { env: { PATH: '/bin' } }).verdict).not.toBe('deny');
  });

  test.each([
    ['AWS_PROFILE=prod aws s3 ls', 'deny', 'prod'],
    ['A=1 AWS_PROFILE=prod B=2 timeout 5 aws s3 ls', 'deny', 'prod'],
    ['env A=1 AWS_PROFILE=prod aws s3 ls', 'deny', 'prod'],
    ['export AWS_PROFILE=prod; aws s3 ls', 'deny', 'prod'],
    ['AWS_PROFILE=prod bash -c "aws s3 ls"', 'deny', 'prod'],
    ['AWS_PROFILE=$P aws s3 ls', 'ask-remote', 'prod'],
    ['AWS_PROFILE=prod; aws s3 ls', 'ask-remote', 'prod'],
    ['AWS_PROFILE=dev aws s3 ls', 'allow', 'dev'],
    ['export AWS_PROFILE=dev && aws s3 ls', 'allow', 'dev'],
    ['AWS_PROFILE=dev env -u AWS_PROFILE aws s3 ls', 'ask-remote', undefined],
    ['AWS_PROFILE=dev PATH=/x aws s3 ls', 'ask-remote', undefined],
    ['aws s3 ls', 'ask-remote', undefined],
  ])('%s: %s', (command, verdict, rule) => {
    const decision = judged(policy, command);
    expect(decision.verdict).toBe(verdict);
    expect(decision.rules).toEqual(rule ? expect.arrayContaining([rule]) : []);
  });
});

describe('the branch where a command runs', () => {
  const policy = rules('id: main, action: deny, command: git commit *, when: { branch: main }');
  check({ policy, branch: 'topic' }, 'main', [
    ['git switch main; git commit', 'deny'],
    ['git checkout - && git commit', 'deny'],
    ['git checkout main && git checkout - && git commit', 'allow'],
    ['git commit && git checkout main', 'allow'],
    ['git checkout main || git commit', 'allow'],
    ['(git checkout main) && git commit', 'deny'],
    ['git checkout main 2>&1 | tail -1; git commit', 'deny'],
    ["timeout 9 sh -c 'git checkout main' && git commit", 'deny'],
    ['git checkout -t origin/main && git commit', 'deny'],
    ['git branch -M main && git commit', 'deny'],
    ['git rebase topic main && git commit', 'deny'],
    ['git worktree add w main && cd w && git commit', 'deny'],
    ['git worktree add w main && git commit', 'allow'],
    ['git checkout "$B" && git commit', 'ask'],
    ['git checkout -b "fix/$B" && git commit', 'allow'],
    ['gh pr checkout 1 && git commit', 'ask'],
  ]);
  check({ policy }, 'main', [
    ['git switch -c x && git commit', 'allow'],
    ['git switch -c x; git commit', 'deny'],
    ['git switch -c x || exit; git commit', 'allow'],
    ['git worktree add -b x w && git -C w commit', 'allow'],
  ]);
  const otherRepository = (box) => box.git('init', '--quiet', '--initial-branch=main', 'lib');
  check(
    { policy, branch: 'topic' },
    'main',
    [
      ['cd lib && git commit', 'deny'],
      ['git -C lib commit', 'deny'],
    ],
    otherRepository,
  );
});

describe('installing from a manifest that the call writes', () => {
  check({}, 'packages.edited-manifest', [
    ['echo six > deps && python -m pip install -r deps', 'ask'],
    ['echo six | uv pip install -r -', 'ask'],
    ['sed -i s/a/b/ pyproject.toml && uv run pytest', 'ask'],
    ['jq . a > b && mv b package.json && yarn', 'ask'],
    ['echo {} > web/package.json; cd web && pnpm i', 'ask'],
    ['echo x >> Cargo.toml && cargo build', 'ask'],
    ['echo x >> go.mod && go mod tidy', 'ask'],
    ['echo x | tee -a Gemfile && bundle install', 'ask'],
    ['cp a composer.json && composer install', 'ask'],
    ['npm install && echo {} > package.json', 'allow'],
    ['echo {} > package.json && npm test', 'allow'],
  ]);
});

describe('a script that the call may or may not write', () => {
  check({ policy: rules('id: no, action: deny, command: halt-it') }, 'no', [
    ['echo halt-it > x.sh; test -f a && echo true > x.sh; sh x.sh', 'deny'],
    ['echo true > x.sh; while true; do sh x.sh; echo halt-it > x.sh; done', 'deny'],
    ['echo halt-it > x.sh; echo true > x.sh; sh x.sh', 'allow'],
  ]);
});

describe("git's aliases", () => {
  const untracked = {
    '../.gitconfig':
      '\uFEFF[Alias]\r\n  pf = push -f # careful\r\n  st = status\r\n  push = status\r\n[include]\r\n  path = ~/more\r\n',
    '../more': '[alias]\n  up = "!f() { git pf; }; f"\n',
  };
  const policy = rules('id: force, action: deny, command: git push *, flags: [-f]');
  const rows = [
    ['git pf origin', 'deny'],
    ['git up', 'deny'],
    ['git p -f', 'deny'],
    ['git push -f', 'deny'],
    ['git st', 'allow'],
  ];
  check({ policy, untracked }, 'force', rows, (box) => box.git('config', 'alias.p', 'push'));
});

describe('an alias that starts a shell runs at the top of the working tree', () => {
  const untracked = { '../.gitconfig': '[alias]\n  mark = !touch migrations/1.sql\n', 'api/a.ts': '' };
  check({ policy: rules('id: frozen, action: deny, write: ./migrations/**'), untracked }, 'frozen', [
    ['cd api && git mark', 'deny'],
    ['git -C api mark', 'deny'],
  ]);
});

test('`git grep` is held to a deny on the tracked files that it would print', () => {
  const setting = { policy: rules('id: pay, action: deny, read: private'), committed: { 'private/a.txt': 'salary' } };
  checkCase({ ...setting, call: { command: 'git grep salary' }, expect: 'deny', rule: 'pay' });
  checkCase({ ...setting, call: { command: 'git grep weather' }, expect: 'allow' });
});

describe('files that a command does not name', () => {
  const policy = rules('id: frozen, action: deny, write: ["**/*.gen.ts", ./migrations/**]');
  const committed = {
    'src/a.gen.ts': '',
    'lib/a.ts': '',
    'migrations/1.py': '',
    'bad.patch': '--- /dev/null\r\n+++ b/migrations/2.py\r\n',
    'move.patch': 'diff --git a/migrations/1.py b/x.py\nrename from migrations/1.py\nrename to x.py\n',
    'good.patch': '--- a/lib/a.ts\n+++ b/lib/a.ts\n',
  };
  const archives = (box) => {
    for (const name of ['a.tgz', 'a.zip']) box.git('archive', '--output', name, 'HEAD', 'src');
    box.git('archive', '--output', 'lib.tar', 'HEAD', 'lib');
  };
  check(
    { policy, committed },
    'frozen',
    [
      ['prettier --write .', 'ask'],
      ['prettier --write "src/**/*.ts"', 'deny'],
      ['ruff format', 'ask'],
      ['prettier --write lib', 'allow'],
      ['ruff format --check .', 'allow'],
      ['gofmt -w .', 'allow'],
      ['git apply bad.patch', 'deny'],
      ['git apply move.patch', 'deny'],
      ['patch -p1 < bad.patch', 'deny'],
      ['git apply good.patch', 'allow'],
      ['git apply --check bad.patch', 'allow'],
      ['tar -xzf a.tgz -C lib', 'deny'],
      ['unzip a.zip -d lib', 'deny'],
      ['tar -xf lib.tar -C lib', 'allow'],
    ],
    archives,
  );
  check({ policy, committed: { ...committed, '.prettierignore': '*.gen.ts\r\n' } }, 'frozen', [
    ['prettier --write .', 'allow'],
  ]);
});

describe('what is handed to code that afk has not read', () => {
  const policy = rules('id: private, action: deny, read: customers/**, domain: "*.shop.example"');
  const committed = { 'stats.py': 'print(1)\n', 'count.sh': 'echo 1\n', 'customers/a.csv': '', 'sample.csv': '' };
  check({ policy, committed }, 'private', [
    ['python stats.py customers/a.csv', 'ask'],
    ['python stats.py --input=customers/a.csv', 'ask'],
    ['python stats.py https://api.shop.example/orders', 'ask'],
    ['BASE_URL=https://www.shop.example npm test', 'ask'],
    ['pytest --base-url https://www.shop.example', 'ask'],
    [`duckdb -c "select * from 'customers/a.csv'"`, 'deny'],
    ['python stats.py sample.csv . customers.md', 'allow'],
    ['bash count.sh customers/a.csv', 'allow'],
    ['pytest --base-url http://localhost:8000', 'allow'],
    ['grep -r https://www.shop.example sample.csv', 'allow'],
  ]);

  test('the reason names it', () => {
    expect(judged(policy, 'pytest --base-url https://www.shop.example').reason).toContain(
      'it may reach `www.shop.example`, which a rule protects',
    );
  });
});

test('a run effect holds the variables that the line sets', () => {
  expect(effects('export A=1; B=2 env C=3 x').at(-1).environment).toEqual({ A: '1', B: '2', C: '3' });
});

test.each([
  ['\\\\srv\\share\\shop', '//srv/share/shop'],
  ['\\\\?\\UNC\\srv\\share\\a\\..\\..\\b', '//srv/share/b'],
  ['\\\\srv\\share\\', '//srv/share'],
])('%s keeps its network root', (given, path) => {
  expect(nativePath(canonicalPath(given, '/', 'win32'), 'win32')).toBe(path);
});

test('a glob in a project on a network share finds its files', () => {
  const root = '//srv/share/shop';
  const files = { ...diskOf(), list: (folder) => (folder === root ? ['.env'] : []) };
  expect(effects('cat .e*', { platform: 'win32', root, cwd: root, files }).at(-1).path).toBe(`${root}/.env`);
});

test('an empty folder named .git is no repository', () => {
  const box = sandbox();
  mkdirSync(box.path('api/.git'), { recursive: true });
  expect(findRepository(box.path('api')).root).toBe(box.project);
});

test.each([
  ['python -c "print(1)"', 'allow'],
  ['python -c "x()" --afk-plain', 'ask-remote'],
])('only code that afk has read is plain: %s', (command, verdict) => {
  expect(judged(rules('action: allow, command: python *, flags: [--afk-plain]'), command).verdict).toBe(verdict);
});

test.each([
  ['curl "http://api.localhost/?t=$API_TOKEN"', 'allow'],
  ['curl "http://localhost:3000/$x"', 'allow'],
  ['curl "http://localhost:3000$x"', 'ask-remote'],
])('what counts as this machine: %s', (command, verdict) => {
  expect(judged('extends: afk:recommended', command).verdict).toBe(verdict);
});

test('`eval` of unknown text is opaque once', () => {
  expect(effects('eval "$CMD"').filter(({ kind }) => kind === 'opaque')).toHaveLength(1);
});
