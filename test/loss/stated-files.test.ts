import { expect, test } from 'vitest';
import { runTests } from '../../src/policy/run-tests.ts';
import { policyOf } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const RULES = `extends: [afk:recommended]
rules:
  - { id: only-copy, action: deny, delete: ./data/**, recoverable: false }
tests:
`;

function failures(text: string, places = {}) {
  const policy = policyOf(RULES + text, places);
  expect(policy.problems).toEqual([]);
  return runTests(policy, policy.files[0]).map(({ failure }) => failure);
}

test.each([
  ['{ committed: data/a }', 'allow'],
  ['{ committed: { data/a: null, data/b: 1 }, untracked: }', 'allow'],
  ['{ committed: [data/a], edited: [data/a] }', 'deny'],
  ['{ edited: { data/a: "" } }', 'deny'],
  ['{ committed: data/a, untracked: data/b }', 'deny'],
  ['{ committed: data/a, ignored: "data/my [b]" }', 'deny'],
  ['{ committed: data/a, ignored: data/dist/a.js }', 'allow'],
  ['{ committed: data/a, untracked: data/dist/a.js }', 'deny'],
  ['{}', 'deny'],
])('with the files %s, the verdict is %s', (files, verdict) => {
  expect(failures(`  - { command: rm -r data, files: ${files}, expect: ${verdict} }`)).toEqual([undefined]);
});

test('a test that states no files does not see the disk', () => {
  const box = sandbox({ 'data/a': 'x' });
  box.git('add', '.');
  box.git('commit', '--quiet', '--message=Start');
  expect(failures('  - { command: rm data/a, expect: deny }', { root: box.project, home: box.home })).toEqual([
    undefined,
  ]);
});

test.each(['../a', '/etc/a', '.git/config', '~/a'])('a test cannot state `%s`', (path) => {
  const { problems } = policyOf(`tests: [{ command: ls, files: { untracked: ["${path}"] }, expect: allow }]`);
  expect(problems.join()).toContain(`cannot hold \`${path}\``);
});

test('a path that is both a file and a folder is a clear error', () => {
  expect(() => failures('  - { command: ls, files: { committed: [a, a/b] }, expect: allow }')).toThrow('`a/b`');
});
