import { symlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { decide } from '../../src/decide/decide.ts';
import { judged, rules } from '../support/judging.ts';
import { noise, SECRETS } from '../support/made-up-secrets.ts';
import { check, repository, typed, verdictIn } from './repository.ts';

// Each row fails if one of the checks in src/decide/content is taken out.

const PRINTED = 'secrets.printed';
const SEARCHED = 'secrets.searched';
const WRITTEN = 'secrets.written';
const all = (rule, calls) => calls.map((call) => [call, rule]);
const MANY = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`lib/${index}.js`, 'x\n']));
const COMMITTED = { '.gitignore': 'local/\n*.local\n', 'words.txt': 'github\n' };
const UNTRACKED = {
  'a.ini': 'first\ngithub(1)={{GITHUB}}\nlast\n',
  'one.txt': 'github {{GITHUB}}\n',
  'a.json': '{ "a": { "b": "{{GITHUB}}" } }\n',
  'two.json': '{ "a": "{{GITHUB}}" }\n{ "a": 1 }\n',
  '.hidden.yml': 'hidden: {{GOOGLE}}\n',
  'a.local': 'ignored {{AWS}}\n',
  'local/a.txt': 'deep {{AWS}}\n',
  'fix.patch': '--- a/old.txt\n+++ b/words.txt\n@@ -1 +1 @@\n-github\n+{{STRIPE}}\n',
};
const withRemote = (box) => box.git('remote', 'add', 'origin', `https://me:${SECRETS.GITHUB}@example.com/a`);
const small = repository(COMMITTED, UNTRACKED, { prepare: withRemote });
const large = repository({ ...COMMITTED, ...MANY }, UNTRACKED, {
  prepare: (box) => {
    box.write('inner/a.txt', `nested ${SECRETS.GITHUB}`);
    box.write('inner/.gitignore', 'b.txt');
    box.write('inner/b.txt', `unseen ${SECRETS.GITHUB}`);
    box.git('-C', 'inner', 'init', '--quiet');
    for (const name of Object.keys(MANY)) box.write(`local/${name}`, 'x');
  },
});

describe('what is left of a file is not taken for less than it is', () => {
  check(
    small,
    all(PRINTED, [
      ...['diff a.ini words.txt', 'git diff --no-index words.txt a.ini', 'cat a.ini 2>/dev/null', 'git config --list'],
      ...['T=$(cat a.ini); echo $T', 'head -n 1 $MORE a.ini', 'head -n 1 -c 99 a.ini', 'tail -n +1 a.ini'],
      ...['head -n 1K a.ini', 'tail -n 1 one.txt', 'sed 1p a.ini', "jq '.a | .b' a.json", 'jq .a two.json'],
      ...['grep -f words.txt a.ini', "grep 'none\ngithub' a.ini", "rg -F '(1)=' a.ini", 'grep -z first a.ini'],
      ...['rg --passthru none a.ini', 'rg -S ignored.ak a.local', 'grep -B1 last a.ini'],
      ...['grep -1 last a.ini', 'grep -A 1x first a.ini', "grep -P 'git(?=hub)' a.ini", 'grep -ov none a.ini'],
      ...['rg -L github a.ini', 'rg -o "github.*" a.ini', 'cat a.ini > /tmp/afk-a; cat /tmp/afk-a'],
      'false && echo x > one.txt; cat one.txt',
    ]),
  );
  check(small, [["sh -c 'cat a.ini' | wc -l"], ['timeout 1 cat a.ini | wc -l'], ['diff -q a.ini words.txt']]);
});

describe.each([
  ['a small folder', small],
  ['a folder that git lists', large],
])('a search of %s skips no more than it would', (_, policy) => {
  check(
    policy,
    all(SEARCHED, [
      ...['rg -uu hidden', 'rg --no-ignore ignored', 'grep -r --no-ignore-files ignored .', 'rg -t yaml hidden'],
      ...['rg -g "*.js" -g "$GLOB" github', 'grep -r --exclude=local deep local .', 'timeout 5 grep -r ignored .'],
      ...[
        'command grep -r --exclude=local deep .',
        "find . -name '*.local' | xargs rg ignored",
        'rg deep local',
        "sh -c 'grep -r ignored .'",
      ],
      ...[
        "find . -name '*.yml' | xargs rg hidden",
        'git grep --untracked -W first',
        'grep -l none words.txt; grep -r github .',
      ],
    ]),
  );
});

describe('a repository inside the project', () => {
  check(large, [['rg nested', SEARCHED], ['rg unseen']]);
  const twoRepositories = repository(
    { 'a.txt': '{{GITHUB}}' },
    { 'b.txt': '{{GITHUB}}', 'inner/a.txt': '{{GITHUB}}' },
    { prepare: (box) => box.git('-C', 'inner', 'init', '--quiet') },
  );
  check(twoRepositories, [['cat b.txt'], ['cat b.txt inner/a.txt', PRINTED]]);
});

describe('what a call writes', () => {
  check(
    small,
    all(WRITTEN, [
      'git apply fix.patch',
      "patch words.txt <<'EOF'\n+++ other\n@@ -1 +1 @@\n+{{STRIPE}}\nEOF",
      `python - <<'EOF'\nopen("b.txt", "w").write("{{STRIPE}}")\nEOF`,
      'cat a.local | tee b.txt',
      ['Edit', { file_path: 'words.txt', old_string: 'missing', new_string: '{{STRIPE}}' }],
      ['Write', { file_path: 'b.txt', content: `AK${'IA'}QWNZHXKDPVMRTBLG` }],
    ]),
  );
});

describe('written rules', () => {
  const policy = rules(
    "id: marked, action: deny, read: '**', write: 'notes/**', content: CONFIDENTIAL",
    'id: private, action: deny, read: private',
  );
  const committed = { ...MANY, 'plan.md': 'CONFIDENTIAL\n', 'private/pay.txt': 'salary\n', 'notes/a.md': '' };
  const prepare = (box) => {
    box.write('long.txt', 'a\n'.repeat(2_200_000));
    symlinkSync('notes', box.path('link'), 'junction');
  };
  check(repository(committed, {}, { policy, prepare }), [
    ['cat plan.md', 'marked'],
    ['cat long.txt', 'marked'],
    ['git grep salary', 'private'],
    ['rg salary', 'private'],
    [['Write', { file_path: 'notes/b.md', content: 'CONFIDENTIAL' }], 'marked'],
    [['Write', { file_path: 'link/b.md', content: 'CONFIDENTIAL' }], 'marked'],
  ]);
});

test('a file that the call has only just written is looked into', () => {
  const policy = rules("action: deny, read: '**', content: CONFIDENTIAL");
  expect(judged(policy, 'echo CONFIDENTIAL > a.txt; cat a.txt').verdict).toBe('deny');
});

test('the read of a folder stays beside those of the files that a search prints from', () => {
  const reads = decide(small(), typed('grep -r deep local')).findings.filter(({ effect }) => effect.kind === 'read');
  expect(reads.map(({ effect }) => basename(effect.path))).toEqual(['local', 'a.txt']);
});

describe('the quick look at the index', () => {
  check(repository({ 'docs/key.txt': '', 'keys.txt.sample': '' }, { 'key.txt': '{{AWS}}', 'keys.txt': '{{AWS}}' }), [
    ['cat key.txt', PRINTED],
    ['cat keys.txt', PRINTED],
  ]);
});

describe('past a limit', () => {
  const fixtures = Array.from({ length: 200 }, (_, index) => `gh${'p'}_${noise(36, index + 100)}\n`).join('');
  const filler = (megabytes) => 'some words\n'.repeat(megabytes * 100_000);
  const prepare = (box) => {
    box.write('first.txt', `${SECRETS.AWS}\n${filler(2)}`);
    box.write('last.txt', `${filler(2)}${SECRETS.AWS}\n`);
    box.write('middle.txt', `${filler(2)}${SECRETS.AWS} words\n${filler(2)}`);
    for (const name of ['a', 'b', 'c']) box.write(`${name}.txt`, filler(32));
  };
  check(repository({ 'fixtures.txt': fixtures }, { 'copy.txt': `${fixtures}{{AWS}}` }, { prepare }), [
    ...all(PRINTED, [
      'cat copy.txt',
      'tail last.txt',
      'tail -n +2 middle.txt',
      'grep words middle.txt',
      'cat a.txt b.txt c.txt',
    ]),
    ['tail first.txt'],
  ]);
});

describe('a git that fails at one question', () => {
  const staged = repository(
    COMMITTED,
    { 'a.txt': 'one' },
    {
      prepare: (box) => {
        box.git('add', 'a.txt');
        box.write('a.txt', 'two');
      },
    },
  );
  test.each([
    ['cat-file', 'git commit -m x', staged],
    ['check-ignore', 'echo {{STRIPE}} > b.txt', small],
    ['check-ignore', 'grep -r github .', small],
    ['--others', 'grep -r none .', large],
  ])('%s gives no allow to %s', (word, command, policy) => {
    const failing = (world) => ({
      ...world,
      git: (folder, args, input) => (args.includes(word) ? undefined : world.git(folder, args, input)),
    });
    expect(verdictIn(failing, command, policy())).not.toBe('allow');
  });
});
