import { expect, test } from 'vitest';
import { ECOSYSTEMS, starterPolicy } from '../../src/policy/starter.ts';
import { rules } from '../support/judging.ts';
import { until } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

const POLICY = `${rules('id: no, action: deny, command: rm *', 'id: idle, action: allow, command: make *')}tests:
  - { command: rm a, expect: deny }
  - { command: "echo <&> 100%", expect: allow }
`;
const linesOf = (text) => text.trimEnd().split('\n');

test('init writes a policy whose tests pass, and a dry run shows each part with its rule', async () => {
  const box = sandbox({ 'package.json': {}, 'pnpm-lock.yaml': '' });
  expect((await box.afk(['policy', 'init'])).stdout).toContain('with tests for Node.');
  expect(await box.afk(['policy', 'test'])).toMatchObject({ code: 0, stdout: '5 passed, 0 failed\n' });
  const { code, stdout } = await box.afk(['policy', 'test', '--command', 'cd api && git push -f']);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^allow +run +cd api +\S+ +afk:\S+:\d+\ndeny +run +git push -f +no-force-push +afk.policy.yaml:13\n/,
  );
  expect(stdout).toContain('verdict: deny\nreason: Use --force-with-lease.');
});

test('init copies the schema only when asked to', async () => {
  const box = sandbox();
  await box.afk(['policy', 'init']);
  expect(box.exists('.claude')).toBe(false);
  expect((await box.afk(['policy', 'init', '--schema'])).stdout).toContain('# yaml-language-server: $schema=.claude/');
  expect(JSON.parse(box.read('.claude/afk.policy.schema.json')).properties).toHaveProperty('rules');
});

test("every ecosystem's starter tests pass", async () => {
  const box = sandbox({ 'afk.policy.yaml': starterPolicy(ECOSYSTEMS) });
  expect((await box.afk(['policy', 'test'])).stdout).toBe(`${3 + 2 * ECOSYSTEMS.length} passed, 0 failed\n`);
});

test('init leaves an existing policy alone', async () => {
  const box = sandbox({ 'afk.policy.yml': '# mine' });
  expect(await box.afk(['policy', 'init'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect(box.exists('afk.policy.yaml')).toBe(false);
});

test("init offers Claude Code's rules, and imports them when told to", async () => {
  const files = { '.claude/settings.json': { permissions: { deny: ['Bash(frobnicate:*)'] } } };
  expect((await sandbox(files).afk(['policy', 'init'])).stdout).toContain('afk policy import --write');
  const box = sandbox(files);
  await box.afk(['policy', 'init', '--import']);
  expect(box.read('afk.policy.yaml')).toContain('frobnicate *');
});

test('a failing test exits 1 and is reported in every format', async () => {
  const box = sandbox({ 'afk.policy.yaml': POLICY });
  const report = (...args) => box.afk(['policy', 'test', '--coverage', ...args]);
  const { code, stdout } = await report();
  expect(code).toBe(1);
  expect(stdout).toMatch(/^FAIL afk.policy.yaml:6 .*\n {2}expected allow, got ask-remote/);
  expect(stdout).toContain('untested: idle  afk.policy.yaml:3\n1 passed, 1 failed');
  expect(linesOf((await report('--format', 'github')).stdout).slice(0, 2)).toEqual([
    '::error file=afk.policy.yaml,line=6::echo <&> 100%25%0Aexpected allow, got ask-remote',
    '::warning file=afk.policy.yaml,line=3::no test decides the rule idle',
  ]);
  expect((await report('--format', 'junit')).stdout).toMatch(/name="echo &#60;&#38;&#62; 100%".*<failure /);
  expect(JSON.parse((await report('--json')).stdout)).toMatchObject({
    passed: 1,
    failed: 1,
    untested: [{ id: 'idle' }],
  });
});

test('nested and extended files are tested, each with only what it extends', async () => {
  const box = sandbox({
    'afk.policy.yaml': `extends: base.yaml\n${rules('action: deny, command: a')}`,
    'base.yaml': 'tests: [{ command: a, expect: ask-remote }]',
    'api/afk.policy.yaml': `${rules('action: deny, read: x/y')}tests: [{ command: cat x/y, expect: deny }]`,
  });
  expect((await box.afk(['policy', 'test'])).stdout).toBe('2 passed, 0 failed\n');
});

test('--watch runs again after an edit', async () => {
  const box = sandbox({ 'afk.policy.yaml': POLICY });
  const { child, done } = box.start(['policy', 'test', '--watch']);
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  await until(() => output.includes('1 failed'));
  await until(
    () => box.write('afk.policy.yaml', POLICY.replace('expect: allow', 'expect: ask')) && output.includes('2 passed'),
  );
  child.kill();
  await done;
});

test('--calls gives a line for each line, from a file with a BOM and CRLF', async () => {
  const payload = {
    hook_event_name: 'PreToolUse',
    cwd: '/elsewhere',
    tool_name: 'Read',
    tool_input: { file_path: 'a' },
  };
  const calls = ['{"command":"rm a"}', '', '{"command":"x"}', '{"comm', JSON.stringify(payload), '{"command":"make"}'];
  const box = sandbox({ 'p.yaml': `\ufeff${POLICY.replaceAll('\n', '\r\n')}`, calls: `\ufeff${calls.join('\r\n')}` });
  const { code, stdout, stderr } = await box.afk([
    'policy',
    'test',
    '--calls',
    'calls',
    '--json',
    '--policy',
    'p.yaml',
  ]);
  expect(linesOf(stdout).map((line) => JSON.parse(line))).toMatchObject([
    { verdict: 'deny', rules: ['no'] },
    { verdict: 'ask-remote', rules: [] },
    { error: 'the line is not JSON', line: 4 },
    { verdict: 'pass', rules: [] },
    { verdict: 'allow', rules: ['idle'] },
  ]);
  expect([code, stderr]).toEqual([2, 'error: calls:4: the line is not JSON\n']);
});

test.each([
  [['--policy', 'gone.yaml', '--command', 'ls'], 'no such file'],
  [['--policy', 'afk:recomended', '--command', 'ls'], 'did you mean `afk:recommended`?'],
  [['--calls', 'gone'], 'ENOENT'],
  [['--tool', 'Read', '--input', '{'], 'not JSON'],
  [['--command', 'git', 'push'], 'in quotes'],
  [['--command', 'a', '--calls', 'b'], 'cannot be used with'],
  [[], 'afk policy init'],
])('policy test %j exits 2 with the cause', async (args, cause) => {
  expect(await sandbox().afk(['policy', 'test', ...args])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

test('control characters in a command do not reach the terminal', async () => {
  const { stdout } = await sandbox().afk(['policy', 'test', '--command', 'x \u001b[2J\u202e']);
  expect(stdout).toContain('\\u{1b}[2J\\u{202e}');
});

test('trust shows what is new, and show says what is not in force', async () => {
  const box = sandbox({ 'afk.policy.yaml': POLICY });
  expect((await box.afk(['policy', 'show'])).stdout).toMatch(/allow +idle +command: make \* \(not in force\)/);
  expect(await box.afk(['trust'])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('afk.policy.yaml:3  allow command: make *'),
  });
  expect((await box.afk(['trust', '--yes'])).stdout).toContain('Trusted 1 change.');
  expect((await box.afk(['trust'])).stdout).toBe('Nothing waits for trust.\n');
  const shown = JSON.parse((await box.afk(['policy', 'show', '--json'])).stdout);
  expect(shown.rules.find(({ id }) => id === 'idle')).toMatchObject({ in_force: true, layer: 'project', line: 3 });
  await box.afk(['trust', '--revoke']);
  expect((await box.afk(['policy', 'test', '--command', 'make'])).stdout).toContain('once you run `afk trust`');
});
