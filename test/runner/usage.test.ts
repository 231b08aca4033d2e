import { expect, test } from 'vitest';
import { RunCommand } from '../../src/cli/run-arguments.ts';
import { sandbox } from '../support/test-sandbox.ts';

// With an empty PATH, no mistake here can start a real client.
const env = { PATH: '' };

test.each([
  [[], 'there is no prompt'],
  [['  '], 'there is no prompt'],
  [['one', 'two'], 'too many arguments'],
  [['go', '--model', 'opus'], 'go after `--`'],
  [['go', '--timeout', 'soon'], 'Give seconds'],
  [['go', '--timeout', '0'], 'Give seconds'],
  [['go', '--session-prefix', 'a:b'], 'letters, digits'],
  [['go', '--output-format', 'stream-json'], 'json, text'],
  [['go', '--out', 'missing/out.json'], 'missing'],
  [['go', '--out', '.'], 'not a file'],
  [['go', '--', '--bare'], 'turns off the hooks'],
  [['go', '--', '--max-budget-usd=1'], '`--max-budget-usd` does not work'],
  [['go', '--', '--settings', 'missing.json'], 'names no file'],
])('%j is bad usage', async (args, cause) => {
  const run = await sandbox().afk(['run', ...args], { env });
  expect(run).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test('a prompt past the limit is refused', async () => {
  const { code, stderr } = await sandbox().afk(['run'], { env, stdin: 'x'.repeat(9 * 1024 * 1024) });
  expect([code, stderr]).toEqual([2, expect.stringContaining('over 8 MB')]);
});

test('a run whose hooks would be off does not start, and says so in --out too', async () => {
  const box = sandbox();
  const { code, stdout } = await box.afk(['run', 'go', '--out', 'out.json'], {
    env: { ...env, CLAUDE_CODE_SIMPLE: '1' },
  });
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { exit_reason: 'error', error: 'hooks_disabled' }]);
  expect(box.read('out.json')).toBe(stdout);
});

test.each([
  [['- first item'], ['- first item'], []],
  [['-p', '-print this'], ['-print this'], []],
  [['--', '-x y', '--verbose'], ['-x y'], ['--verbose']],
  [['--note', '- be brief', 'go', '--', '-c'], ['go'], ['-c']],
])('%j holds the prompt %j and the client flags %j', (args, operands, clientFlags) => {
  const command = new RunCommand().option('-p').option('--note <text>');
  expect([command.parseOptions(args), command.clientFlags]).toEqual([{ operands, unknown: [] }, clientFlags]);
});
