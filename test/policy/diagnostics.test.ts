import { expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/policy/syntax/diagnostic.ts';
import { judged, policyOf, rules } from '../support/judging.ts';

const block = (...lines) => `rules:\n  - ${lines.join('\n    ')}\n`;
const deny = (...lines) => block('action: deny', ...lines);

test.each([
  [deny('comand: rm *'), 'comand', 'unknown key `comand`', 'did you mean `command`?'],
  ['Rules: []', 'Rules', 'unknown key `Rules`', 'did you mean `rules`?'],
  ['telegram_bot_token: x', 'telegram_bot_token', 'unknown key', 'the keys here are'],
  [deny('read: a', 'except: { raed: b }'), 'raed', 'unknown key `raed`', 'did you mean `read`?'],
  [block('action: alow', 'command: ls'), 'alow', '`action` cannot be `alow`', 'did you mean `allow`?'],
  [block('command: ls'), 'command: ls', '`action` is missing', 'use one of allow, deny, ask-remote'],
  [deny(), 'action: deny', 'matches nothing', 'add one of command'],
  [deny('command:'), 'command', '`command` has no value', 'quotes'],
  [deny('command: []'), '[]', 'empty list', ''],
  [deny('read: *.ts'), '*.ts', 'YAML alias', 'quotes'],
  [deny('read: !x'), '!x', 'tag', 'quotes'],
  [deny('read: "!x"'), '"!x"', 'cannot be negated', '`except`'],
  [deny('read: src\\secrets'), 'src\\secrets', 'backslash', '`/`'],
  [deny('read: $PROJECT/a'), '$PROJECT/a', 'not expanded', '`~/`'],
  ['rules:\n\t- action: deny', '\t', 'tabs', 'spaces'],
  [`\`\`\`yaml\n${deny('command: a')}\`\`\``, '```', 'Markdown fence', 'remove'],
  [deny('command: a', 'command: b'), 'command', 'used twice', 'a list'],
  [deny('command: [ls, curl * | sh]'), 'curl * | sh', 'joins commands', 'judged alone'],
  [deny('command: Bash(rm:*)'), 'Bash(rm:*)', "Claude Code's rule syntax", '`match`'],
  [deny('command: “rm *”'), '“rm *”', 'typographic', 'straight quotes'],
  [deny('command: rm *', 'flags: force'), 'force', 'not an option', '`--`'],
  [deny('read: a', 'flags: -f'), 'flags', '`flags` narrows `command`', ''],
  [deny('command: rm *', 'except: { delete: dist }'), '{ delete: dist }', 'names paths', 'rule of their own'],
  [deny('regex: a(?=b)'), 'a(?=b)', 'regexp', 'RE2'],
  [deny('domain: https://a.com/x'), 'https://a.com/x', 'no scheme', 'did you mean `a.com`?'],
  [deny('tool: mcp__.*'), 'mcp__.*', 'not a regular expression', 'did you mean `mcp__*`?'],
  [deny('tool: a*b*c*d*e'), 'a*b*c*d*e', 'at most 3 wildcards', ''],
  [deny(`read: a${'{a,b}'.repeat(16)}`), `a${'{a,b}'.repeat(16)}`, 'more than 1000 alternatives', '`*`'],
  [deny('match: WebFetch(a.com)'), 'WebFetch(a.com)', 'names a domain', 'domain:'],
  [deny('command: a', 'approvers: 1'), 'approvers', 'asks nobody', 'ask-remote'],
  ['defaults: { timeout: soon }', 'soon', 'not a duration', '`1h30m`'],
  ['defaults: { timeout: 2d }', '2d', 'at most 24h', 'wait'],
  ['version: 2', '2', 'version `2`', 'upgrade'],
  ['extends: [afk:recomended]', 'afk:recomended', 'no preset', 'did you mean `afk:recommended`?'],
  ['extends: recommended', 'recommended', 'a preset or a YAML file', 'did you mean `afk:recommended`?'],
  ['extends: afk:guard', 'afk:guard', 'no preset', ''],
  ['extends: ./gone.yaml', './gone.yaml', 'no file', 'folder of this file'],
  ['extends: ./afk.policy.yaml', './afk.policy.yaml', 'extend each other', ''],
  ['rules:\n  action: deny', 'action: deny', 'must be a list', '`- `'],
  ['tests: [{ expect: allow }]', '{ expect: allow }', 'either `command`', ''],
  [rules('id: a, action: deny, read: x', 'id: a, action: deny, read: y'), 'a', 'used twice', 'line 2'],
])('%j is refused at %j', (text, underlined, message, help) => {
  const [{ span, ...diagnostic }] = policyOf(text).diagnostics;
  expect(diagnostic.message).toContain(message);
  expect(diagnostic.help ?? '').toContain(help);
  expect(span.excerpt.slice(span.column - 1, span.column - 1 + span.length)).toBe(underlined);
});

test('one run reports every fault, across files', () => {
  const text = `extends: base.yaml\n${rules('action: nope, read: a', 'action: deny, regex: "("', 'action: deny, x: 1')}`;
  const { diagnostics } = policyOf(text, { others: { 'base.yaml': 'defaults: { timeout: never }' } });
  expect(diagnostics.map(({ code, span }) => `${code} ${span.line}`)).toEqual([
    'bad-value 3',
    'bad-pattern 4',
    'unknown-key 5',
    'bad-value 1',
  ]);
});

test('a diagnostic shows the file, line, excerpt and help', () => {
  expect(formatDiagnostic(policyOf(deny('comand: rm *')).diagnostics[0], () => 'afk.policy.yaml')).toBe(
    [
      'error[unknown-key]: unknown key `comand`',
      ' --> afk.policy.yaml:3:5',
      '3 |     comand: rm *',
      '  |     ^^^^^^',
      '  = help: did you mean `command`?',
    ].join('\n'),
  );
});

test.each([
  ['an empty file', ''],
  ['only comments', '# nothing yet\n'],
  ['empty sections', 'version: 1\nextends:\ndefaults:\nrules:\ntests:\n'],
  ['a document marker', '---\nversion: 1.0\n'],
])('%s loads', (_, text) => expect(policyOf(text).diagnostics).toEqual([]));

test.each([
  ['action: Allow, command: kill *', 'allow'],
  ['action: ask, command: kill *', 'ask-remote'],
  ['action: ASK_REMOTE, command: kill *', 'ask-remote'],
  ['action: deny, command: kill *, flags: [-9, -0]', 'deny'],
  ['action: deny, tool: bash', 'deny'],
])('`%s` has its obvious meaning', (body, verdict) => {
  expect(judged(rules(`id: r, ${body}`), 'kill -0 1')).toMatchObject({ verdict, rules: ['r'] });
});

test.each([
  ['CR', '\n', '\r'],
  ['CRLF', '\n', '\r\n'],
  ['no-break spaces', ' ', '\u00a0'],
])('a file with %s means the same', (_, plain, saved) => {
  expect(judged(`# ours\n${deny('command: rm *')}`.replaceAll(plain, saved), 'rm a').verdict).toBe('deny');
});

test('anchors and merge keys work', () => {
  expect(judged('rules:\n  - &no { action: deny, command: a }\n  - { <<: *no, command: b }', 'b').verdict).toBe('deny');
});

test('an alias bomb is refused', () => {
  const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
  expect(policyOf(['a0: &a0 x', ...levels].join('\n')).diagnostics).toMatchObject([{ code: 'limit' }]);
});

test('braces that stand for too many patterns are refused, once', () => {
  const rule = `action: deny, command: "x${' {a,b,c,d,e,f,g,h,i,j}'.repeat(3)}"`;
  const { diagnostics } = policyOf(rules(...Array(2000).fill(rule)));
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining('more than 100,000 patterns')]);
});

test('only the first hundred faults of a file are listed', () => {
  expect(policyOf(Array.from({ length: 5000 }, (_, n) => `k${n}: 1`).join('\n')).diagnostics).toHaveLength(100);
});

test('nesting without end is refused', () => {
  expect(policyOf(`rules: ${'['.repeat(20_000)}`).diagnostics[0].message).toContain('nested too deeply');
});

test('a chain of files that is too deep is refused', () => {
  const others = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`${n}.yaml`, `extends: ${n + 1}.yaml`]));
  expect(policyOf('extends: 0.yaml', { others }).diagnostics[0].message).toContain('more than 16 files deep');
});
