import { expect, test } from 'vitest';
import { diffPolicies } from '../../src/analysis/diff/diff.ts';
import { policyOf, rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { writeTranscript } from '../support/transcripts.ts';

const STRICT = 'extends: afk:strict\n';
const ask = (more = '') => rules(`action: ask, command: deploy *${more}`);
const diff = (before, after) => diffPolicies([{ folder: '', before: policyOf(before), after: policyOf(after) }]);

test.each([
  ['a new allow', '', rules('action: allow, command: make lint'), 'make lint'],
  [
    'a lost flag',
    rules('action: deny, command: x *, flags: [-a, -b]'),
    rules('action: deny, command: x *, flags: -a'),
    'x example -b',
  ],
  ['a narrower deny', rules('action: deny, write: db/**'), rules('action: deny, write: db/*.sql'), 'Write db/example'],
  ['a new exception', ask(), ask(', except: { command: deploy staging }'), 'deploy staging'],
  ['a lost ask', ask(), '', 'deploy example'],
  ['a new condition', ask(), ask(', when: { branch: main }'), 'deploy example'],
  ['allow on timeout', ask(), ask(', on_timeout: allow'), 'deploy example'],
  [
    'a shorter wait',
    ask(', on_timeout: allow, timeout: 1h'),
    ask(', on_timeout: allow, timeout: 1m'),
    'deploy example',
  ],
  ['another approver', ask(', approvers: [1]'), ask(', approvers: [1, 2]'), 'deploy example'],
  ['a default', '', 'defaults: { unmatched: pass }', 'example'],
  ['a longer regex', rules('action: allow, regex: "^x (a|b)$"'), rules('action: allow, regex: "^x (a|b|c)$"'), 'x c'],
  [
    'an override',
    STRICT + rules('action: allow, command: git *'),
    STRICT + rules('action: allow, command: git *, overrides: git.push'),
    'git push example',
  ],
])('%s loosens, and taking it back tightens', async (_, before, after, call) => {
  const [there, back] = [await diff(before, after), await diff(after, before)];
  expect(there.calls).toContainEqual(expect.objectContaining({ direction: 'loosened', call }));
  expect(new Set(back.calls.map(({ direction }) => direction))).toEqual(new Set(['tightened']));
});

test('a test is tried with the files that it states', async () => {
  const tests = 'tests: [{ command: bash tidy.sh, files: { committed: { tidy.sh: shopctl wipe } }, expect: deny }]\n';
  const { calls } = await diff(rules('action: deny, command: shopctl wipe') + tests, tests);
  expect(calls).toContainEqual(expect.objectContaining({ source: 'test', call: 'bash tidy.sh', before: 'deny' }));
});

test('dropping a preset is one change with many calls', async () => {
  const { changes, calls } = await diff(STRICT, '');
  expect(changes).toEqual([{ name: 'extends', before: 'afk:strict' }]);
  expect(calls.length).toBeGreaterThan(50);
});

test('moving, renaming and explaining a rule changes nothing', async () => {
  const before = rules('action: allow, command: [a, b]', 'id: x, action: deny, command: c');
  const after = rules('id: y, action: deny, command: c, reason: No.', 'action: allow, command: [b, a]');
  expect(await diff(before, after)).toEqual({ changes: [], calls: [], unproven: [] });
});

test('a regex that no sample shows is still reported', async () => {
  const [before, after] = ['[a-c]', '[a-z]'].map((set) => rules(`id: r, action: allow, regex: "^x ${set}$"`));
  expect((await diff(before, after)).unproven).toEqual(['r']);
});

function repository(files) {
  const box = sandbox(files);
  box.git('add', '.');
  box.git('commit', '-m', 'first');
  return box;
}

test('a revision is read with the files that it extends, and history is counted', async () => {
  const box = repository({
    'afk.policy.yaml': 'extends: ./shared.yaml',
    'shared.yaml': rules('action: allow, command: old'),
  });
  box.write('shared.yaml', rules('action: allow, command: mytool *'));
  writeTranscript(box, ['mytool --token s3cr3tvalue99 | mytool `mytool`', 'mytool a', 'mytool a']);
  const [json, markdown] = await Promise.all([
    box.afk(['policy', 'diff', 'HEAD', '--json']),
    box.afk(['policy', 'diff', 'HEAD', '--format', 'markdown', '--fail-on', 'loosen']),
  ]);
  const { calls } = JSON.parse(json.stdout);
  expect([calls[0], calls.at(-1)]).toMatchObject([
    { call: 'mytool a', count: 2 },
    { call: 'old', direction: 'tightened' },
  ]);
  expect(markdown.stdout).toContain('| `` mytool --token [redacted] \\| mytool `mytool` `` | ask-remote | allow |');
  expect([json.code, markdown.code]).toEqual([0, 1]);
});

test("deleting an inner folder's policy lets the outer allow through", async () => {
  const box = repository({
    'afk.policy.yaml': rules('action: allow, command: deploy *'),
    'api/afk.policy.yaml': ask(),
  });
  box.git('rm', '--quiet', 'api/afk.policy.yaml');
  box.git('commit', '-m', 'second');
  const [forward, back] = await Promise.all(
    [
      ['HEAD~1', 'HEAD'],
      ['HEAD', 'HEAD~1'],
    ].map((sides) => box.afk(['policy', 'diff', ...sides, '--fail-on', 'loosen'])),
  );
  expect(forward.stdout).toMatch(/ask-remote -> allow +deploy example .* in api/);
  expect([forward.code, back.code]).toEqual([1, 0]);
});

test.each([
  [['old.yaml'], 0, /ask-remote -> allow/],
  [['old.yaml', 'afk.policy.yaml'], 0, /ask-remote -> allow/],
  [['HEAD:old.yaml', 'afk.policy.yaml'], 0, /ask-remote -> allow/],
  [['HEAD', 'afk.policy.yaml'], 0, /No rule has changed/],
  [['nowhere'], 2, /neither a file nor a git revision/],
  [['broken.yaml'], 2, /does not load/],
])('diff %j', async (args, code, output) => {
  const box = repository({
    'afk.policy.yaml': rules('action: allow, command: deploy *'),
    'old.yaml': ask(),
    'broken.yaml': 'x: 1',
  });
  const run = await box.afk(['policy', 'diff', ...args]);
  expect([run.code, run.stdout + run.stderr]).toEqual([code, expect.stringMatching(output)]);
});

test('lint, coverage and diff know rules on content, commits and losses', async () => {
  const box = sandbox({
    'before.yaml': 'extends: [afk:recommended]',
    'afk.policy.yaml': `extends: [afk:recommended]
rules:
  - { id: no-secrets, action: deny, write: src/**, content: secret }
  - { id: no-todo, action: deny, commit: "**", content: TODO }
  - { id: lost, action: ask-remote, delete: data/**, recoverable: false }
  - { id: no-copy, action: deny, delete: assets/**, undoable: false }
tests:
  - { command: rm data/a.db, files: { untracked: { data/a.db: x } }, expect: ask-remote, rule: lost }
  - { command: git add a.txt, files: { untracked: { a.txt: TODO } }, expect: deny, rule: no-todo }
`,
  });
  expect((await box.afk(['policy', 'lint'])).stdout).toBe('0 findings\n');
  expect((await box.afk(['policy', 'test', '--coverage'])).stdout).toMatch(/decide 2 of 4 rules.*2 passed/s);
  const { stdout } = await box.afk(['policy', 'diff', 'before.yaml', 'afk.policy.yaml']);
  for (const id of ['no-secrets', 'no-todo', 'lost', 'no-copy']) expect(stdout).toMatch(new RegExp(` ${id} +witness`));
});
