import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { appendEntries, removeEntries } from '../../../src/policy/learn/splice.ts';

const NEW = { action: 'allow', command: ['a *', 'b: c'], learned: { by: 'Ann #1', call: 'x\ny' } };
const OLD = '- action: deny  # why\n  command:   "rm *"\n';
const indented = OLD.replace(/^(?=.)/gm, '    ');

const WITH_LIST = {
  block: `# top\nrules:\n${indented}\n# about tests\ntests: []\n`,
  'no indent': `rules:\n${OLD}tests:\n`,
  'no last line break': `rules:\n${OLD}`.trimEnd(),
  CRLF: `rules:\n${indented}tests: []\n`.replaceAll('\n', '\r\n'),
  BOM: `\uFEFFrules:\n${indented}`,
  'comment after': `rules:\n${indented}    # later\n\n`,
  'block scalar': 'rules:\n  - action: deny\n    reason: |\n      no\n\ntests: []\n',
  'flow items': 'rules:\n  - { action: deny, command: x } # c\ntests: []\n',
  'empty key': 'rules:\ntests: []\n',
  'empty key with a comment': 'rules: # none yet\n',
  'empty key at the end': 'rules:',
  'empty flow': 'rules: []\n',
  flow: 'rules: [{ action: deny, command: x }]\n',
  'flow over lines': 'rules: [\n  { action: deny, command: x }, # c\n]\n',
  JSON: '{"version": 1, "rules": [{"action": "deny", "command": "x"}]}',
};

test.each(Object.entries(WITH_LIST))('adds and removes without a trace: %s', (_, text) => {
  const before = parse(text).rules ?? [];
  const added = appendEntries(text, 'rules', [NEW, NEW]);
  expect(parse(added).rules).toEqual([...before, NEW, NEW]);
  if (text.includes('\r')) expect(added).not.toMatch(/[^\r]\n/);
  expect(removeEntries(added, 'rules', (index) => index >= before.length)).toBe(text);
});

test.each(['', '# only a comment', '---\n', 'version: 1', '  version: 1\n', 'version: 1\n...\n', 'rules: ~\n', '{}'])(
  'starts the list in %j',
  (text) => {
    expect(parse(appendEntries(text, 'rules', [NEW]))).toEqual({ ...parse(text), rules: [NEW] });
  },
);

test.each([
  ['rules:\n  # first\n  - a: 1\n  # second\n  - a: 2\n', 'rules:\n  # first\n  # second\n  - a: 2\n'],
  ['rules: [{ a: 1 }, { a: 2 }]', 'rules: [{ a: 2 }]'],
  ['rules: [{ a: 1 },]', 'rules: []'],
])('removes the first entry of %j', (text, expected) => {
  expect(removeEntries(text, 'rules', (index) => index === 0)).toBe(expected);
});

test('refuses to remove an entry that another one refers to', () => {
  expect(() => removeEntries('rules:\n  - &a { x: 1 }\n  - *a\n', 'rules', (index) => index === 0)).toThrow(
    /cannot edit/,
  );
});

test('any text stays text', () => {
  const property = fc.property(fc.string({ unit: 'binary-ascii' }), fc.string({ unit: 'grapheme' }), (a, b) => {
    for (const text of [WITH_LIST.block, WITH_LIST.flow]) {
      const entry = { command: [a, b], by: a + b };
      expect(parse(appendEntries(text, 'rules', [entry])).rules.at(-1)).toEqual(entry);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
