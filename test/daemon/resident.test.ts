import { expect, it } from 'vitest';
import { MAX_PAYLOAD_BYTES } from '../../src/agents/agent.ts';
import { forgetResident, residentEndpoint } from '../../src/daemon/resident-endpoint.ts';
import { LARGEST_HANDLED_IN_DAEMON } from '../../src/daemon/resident-server.ts';
import { liveSessions } from '../../src/state/sessions.ts';
import { gateway } from '../support/gateway.ts';
import { post } from '../support/resident.ts';
import { until } from '../support/sandbox.ts';
import { audit, bash, callTo, HEADLESS, pending, readReply, Session, TERMINAL } from '../support/session.ts';

const LARGE = '☃'.repeat(LARGEST_HANDLED_IN_DAEMON / 2);

async function resident(...options: Parameters<typeof gateway>) {
  const all = await gateway(...options);
  // Started by the built afk, so that it has the sandbox's environment.
  await all.box.afk(['daemon', 'start']);
  return { ...all, endpoint: await residentEndpoint(all.box.home) };
}

it.each([
  ['on', TERMINAL],
  ['off', HEADLESS],
] as const)('answers and logs as the command hook does, when %s under %o', async (mode, env) => {
  const { box, endpoint } = await resident(mode, { 'afk.policy.yaml': 'extends: [afk:recommended]' });
  await box.afk(['trust', '--yes']);
  const calls = [
    ...[
      'npm test | tail -3',
      'git push --force',
      'npm publish',
      'touch ../x',
      'eval "$X"',
      'cat .env',
      'afk off',
      'ls (',
    ].map((command) => bash(command)),
    callTo('Read', { file_path: box.path('a.txt') }),
    callTo('Write', { file_path: box.path('src/é.ts'), content: '☃'.repeat(100_000) }),
    callTo('Write', { file_path: box.path('src/large.ts'), content: LARGE }),
    callTo('Write', { file_path: box.path('~/.afk/config.json'), content: LARGE }),
    callTo('Edit', { file_path: box.path('afk.policy.yaml') }),
    callTo('WebFetch', { url: 'https://example.com/' }),
    callTo('mcp__db__run', { env: 'prod' }),
  ];
  const [byCommand, byHttp] = [new Session(box, env), new Session(box, env)];
  // The resident hook knows a session's variables from its start.
  await byHttp.send('SessionStart');
  const verdicts = new Set<string>();
  for (const call of calls) {
    const { output, verdict } = await byCommand.gate(call);
    expect(JSON.parse((await post(endpoint, byHttp.payload('PreToolUse', call), { env })).body)).toEqual(output);
    verdicts.add(verdict);
  }
  expect(verdicts.size).toBeGreaterThanOrEqual(3);
  const records = await audit(box);
  const logOf = ({ id }: Session) =>
    records.filter(({ session }) => session === id).map((record) => ({ ...record, id: '', time: '', session: '' }));
  expect(logOf(byHttp)).toEqual(logOf(byCommand));
});

it('judges nothing without the secret, for a browser, or in a payload that is not JSON', async () => {
  const { box, endpoint, terminal } = await resident();
  const payload = terminal.payload('PreToolUse', bash('npm test'));
  const refusals = [
    [{ authorization: '' }, payload, 401],
    [{ authorization: `Bearer ${'0'.repeat(64)}` }, payload, 401],
    [{ origin: 'https://example.com' }, payload, 403],
    [{ 'sec-fetch-site': 'cross-site' }, payload, 403],
    [{ host: 'rebound.example.com' }, payload, 403],
    [{}, 'allow', 400],
    [{}, LARGE, 400],
    [{ 'transfer-encoding': 'chunked' }, 'allow', 400],
    [{}, ' '.repeat(MAX_PAYLOAD_BYTES + 1), 413],
  ] as const;
  for (const [headers, body, status] of refusals)
    expect(await post(endpoint, body, { headers })).toMatchObject({ status });
  expect(await audit(box)).toEqual([]);
});

it('keeps the policy of the start folder after a `cd`, whether or not it saw the session start', async () => {
  const { box, endpoint, terminal } = await resident('off', {
    'afk.policy.yaml': 'rules: [{ action: deny, command: touch * }]',
    'vendor/.git/HEAD': '',
  });
  await terminal.send('SessionStart');
  const call = bash('touch x', { cwd: box.path('vendor') });
  const transcript_path = box.path(`~/.claude/projects/${box.project.replace(/[^a-z\d]/gi, '-')}/s.jsonl`);
  const payloads = [
    terminal.payload('PreToolUse', call),
    new Session(box).payload('PreToolUse', { ...call, transcript_path }),
  ];
  for (const payload of payloads) expect(readReply((await post(endpoint, payload)).body).verdict).toBe('deny');
});

it.each([
  ['a small call', ''],
  ['a large one', LARGE],
])('waits for an answer to %s when headless, and withdraws it if Claude Code hangs up', async (_, description) => {
  const { box, endpoint, headless } = await resident();
  const approved = post(endpoint, headless.payload('PreToolUse', callTo('Bash', { command: 'touch x', description })), {
    env: HEADLESS,
  });
  await box.afk(['approve', (await headless.waiting()).id]);
  expect(readReply((await approved).body).verdict).toBe('allow');

  const hangUp = new AbortController();
  post(endpoint, headless.payload('PreToolUse', callTo('Bash', { command: 'touch y', description })), {
    env: HEADLESS,
    signal: hangUp.signal,
  }).catch(() => {});
  await headless.waiting();
  hangUp.abort();
  await until(async () => (await pending(box)).length === 0);
});

it('is revived by a session start and by a prompt, until it is uninstalled', async () => {
  const { box, endpoint, terminal } = await resident();
  const ask = () =>
    post(endpoint, terminal.payload('PreToolUse', bash('npm test')), { headers: { connection: 'close' } });
  for (const revive of [() => terminal.send('SessionStart'), () => terminal.prompt('go')]) {
    await box.afk(['daemon', 'stop']);
    await expect(ask()).rejects.toThrow();
    await revive();
    expect((await ask()).status).toBe(200);
  }
  expect(await residentEndpoint(box.home)).toEqual(endpoint);
  forgetResident(box.home);
  await box.afk(['daemon', 'status']);
  await expect(ask()).rejects.toThrow();
});

it('keeps the policy of the start folder when a second process of the session ends, or was never seen to start', async () => {
  const { box } = await gateway('off', {
    'afk.policy.yaml': 'rules: [{ action: deny, command: touch denied }]',
    '../lib/a': '',
  });
  const endpoint = await residentEndpoint(box.home);
  const session = new Session(box, { ...TERMINAL, CLAUDE_PID: `${process.pid}` });
  const inLib = { ...bash('touch denied'), cwd: box.path('../lib') };
  await session.send('SessionStart');
  session.env.CLAUDE_PID = `${process.ppid}`;
  await session.send('SessionStart');
  await session.send('SessionEnd');
  expect(liveSessions(box.home)).toHaveLength(1);
  expect((await post(endpoint, session.payload('PreToolUse', inLib))).body).toContain('"deny"');

  const transcript_path = box.write(
    '~/.claude/projects/-elsewhere/s.jsonl',
    `${JSON.stringify({ cwd: box.project })}\n`,
  );
  expect((await post(endpoint, new Session(box).payload('PreToolUse', { ...inLib, transcript_path }))).body).toContain(
    '"deny"',
  );
});
