import { describe, expect, it } from 'vitest';
import { MAX_PAYLOAD_BYTES } from '../../src/agents/agent.ts';
import { gateway } from '../support/gateway.ts';
import { audit, bash, callTo, HEADLESS, readReply, Session, TERMINAL } from '../support/session.ts';

describe.each([
  ['off', 'terminal', TERMINAL, { 'npm publish': 'ask', 'touch x': 'none' }],
  ['readonly', 'terminal', TERMINAL, { 'npm publish': 'ask', 'touch x': 'none' }],
  ['on', 'terminal', TERMINAL, { 'npm publish': 'ask', 'touch x': 'ask' }],
  ['off', 'headless', HEADLESS, { 'npm publish': 'deny', 'touch x': 'none' }],
  ['off', 'SDK', { CLAUDE_CODE_ENTRYPOINT: 'sdk-ts' }, { 'npm publish': 'ask' }],
] as const)('%s, in a %s session', (mode, _, env, asks) => {
  it('answers at once, with no daemon', async () => {
    const { box } = await gateway(mode);
    const expected = { 'npm test': 'allow', 'git push --force': 'deny', ...asks };
    const session = new Session(box, env);
    const replies = await Promise.all(Object.keys(expected).map((command) => session.gate(bash(command))));
    expect(replies.map(({ verdict }) => verdict)).toEqual(Object.values(expected));
    expect(box.exists('~/.afk/run')).toBe(false);
  });
});

it('gives the model the reason of the rule that denies', async () => {
  const { terminal } = await gateway();
  expect((await terminal.gate(bash('cd api && git push --force'))).reason).toContain('Use --force-with-lease.');
});

it('has no opinion on a tool that changes nothing, and asks about one that it does not know', async () => {
  const { terminal } = await gateway();
  expect(await terminal.gate(callTo('TodoWrite', {}))).toMatchObject({ code: 0, stdout: '' });
  expect(await terminal.gate(callTo('BrandNew', {}))).toMatchObject({ verdict: 'ask' });
});

it('logs the verdict with its rule, file and line, and without secrets', async () => {
  const { box, terminal } = await gateway();
  await terminal.gate(bash('npm test -- --token hunter2hunter2'));
  expect(await audit(box)).toMatchObject([
    {
      session: terminal.id,
      tool: 'Bash',
      input: { command: 'npm test -- --token [redacted]' },
      verdict: 'allow',
      rules: [{ id: 'checks', file: expect.stringContaining('afk.policy.yaml'), line: 3 }],
    },
  ]);
});

it('keeps the policy of the start folder after a `cd`', async () => {
  const { box, terminal } = await gateway('off', {
    'afk.policy.yaml': 'rules: [{ action: deny, command: touch * }]',
    'vendor/.git/HEAD': '',
  });
  expect((await terminal.gate(bash('touch x', { cwd: box.path('vendor') }))).verdict).toBe('deny');
});

it('logs a call once when it is installed twice, and both hooks answer', async () => {
  const { box, terminal } = await gateway();
  const call = bash('git push --force');
  const replies = await Promise.all(['settings', 'plugin'].map((via) => terminal.gate(call, ['--via', via])));
  expect(replies.map(({ verdict }) => verdict)).toEqual(['deny', 'deny']);
  expect(await audit(box)).toHaveLength(1);
});

it('logs a payload that is sent again later as a call of its own', async () => {
  const { box, terminal } = await gateway();
  const call = bash('npm test');
  await terminal.gate(call);
  await terminal.gate(call);
  expect(await audit(box)).toHaveLength(2);
});

it('answers a probe as at the desk, and records nothing', async () => {
  const { box } = await gateway();
  expect((await new Session(box, { ...HEADLESS, AFK_PROBE: '1' }).gate(bash('npm publish'))).verdict).toBe('deny');
  expect(await audit(box)).toEqual([]);
});

it('takes no real call for a probe', async () => {
  const { box } = await gateway();
  await new Session(box, { AFK_PROBE: '1' }).send('PreToolUse', { ...bash('npm test'), transcript_path: '/t.jsonl' });
  expect(await audit(box)).toHaveLength(1);
});

describe('bad input', () => {
  const common = '"hook_event_name":"PreToolUse","session_id":"s","cwd":"/"';
  it.each([
    ['nothing', '', 'not JSON'],
    ['text', 'PASSWORD=hunter2', 'not JSON'],
    ['a cut payload', `{${common}`, 'not JSON'],
    ['a list', '[]', 'not a JSON object'],
    ['no event', '{}', 'no `hook_event_name`'],
    ['no tool', `{${common},"tool_input":{}}`, 'no `tool_name`'],
    ['no input', `{${common},"tool_name":"Bash","tool_input":"ls"}`, 'no `tool_input`'],
    ['too much', ' '.repeat(MAX_PAYLOAD_BYTES + 1), 'larger than 64 MiB'],
  ])('blocks on %s', async (_, stdin, cause) => {
    const { box } = await gateway();
    const run = await box.afk(['hook'], { stdin });
    expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect(run.stderr).not.toContain('hunter2');
  });

  it.each([
    ['an unknown event', '{"hook_event_name":"Later"}', '`Later`'],
    ['a broken Stop, which exit code 2 would restart', '{"hook_event_name":"Stop"}', 'no `session_id`'],
  ])('only remarks on %s', async (_, stdin, cause) => {
    const { box } = await gateway();
    expect(await box.afk(['hook'], { stdin })).toEqual({ code: 0, stdout: '', stderr: expect.stringContaining(cause) });
  });

  it.each([
    ['npm test', TERMINAL, 'ask'],
    ['npm test', HEADLESS, 'deny'],
    ['git push --force', TERMINAL, 'deny'],
    ['deploy web', TERMINAL, 'deny'],
  ])('answers its own failure on `%s` under %o with %s', async (command, env, verdict) => {
    const { box, terminal } = await gateway();
    // Too deep to be turned back into text.
    const nested = `${'['.repeat(200_000)}${']'.repeat(200_000)}`;
    const stdin = terminal.payload('PreToolUse', callTo('Bash', { command, deep: 0 })).replace(':0', `:${nested}`);
    expect(readReply((await box.afk(['hook'], { stdin, env })).stdout).verdict).toBe(verdict);
  });
});
