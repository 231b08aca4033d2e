import { spawn } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { StayAwake } from '../../src/daemon/stay-awake.ts';
import { listenerOf } from '../../src/state/listener.ts';
import { modeOf } from '../../src/state/modes.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { bash, callTo, daemonPid, Session, TERMINAL } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';

const WAITS = ['--wait', '--lasting'];

/** A session with a process of its own, in the middle of a turn. */
async function working(config = {}) {
  const { box, phone } = await gatewayWithPhone('on', config);
  const client = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  onTestFinished(() => void client.kill());
  const session = new Session(box, { ...TERMINAL, CLAUDE_PID: String(client.pid) });
  await session.prompt('fix the build');
  await until(() => phone.calls.some(({ method }) => method === 'setMyCommands'));
  const showStatus = (status, statusUpdatedAt = Date.now()) =>
    box.write(`~/.claude/sessions/${client.pid}.json`, { sessionId: session.id, status, statusUpdatedAt });
  return { box, phone, session, client, showStatus };
}

describe('a reply reaches an idle session', () => {
  test.each([
    ['after Finish', {}, 'Closed by'],
    ['after its card has lapsed', { follow_up_timeout: '1s' }, 'No instruction'],
  ])('%s', async (_, config, ending) => {
    const { phone, session } = await working(config);
    const hook = session.send('Stop', { last_assistant_message: 'All done.' }, WAITS);
    const card = await phone.message('All done.');
    if (ending === 'Closed by') phone.tap(card, 'Finish');
    phone.reply(await phone.shows(card, ending), 'one more thing');
    expect(await hook).toMatchObject({ code: 2, stderr: expect.stringContaining('one more thing') });
    await phone.message('It wakes now');
  });

  test('after an API error', async () => {
    const { phone, session } = await working();
    const hook = session.send('StopFailure', { error: 'rate_limit' }, WAITS);
    phone.tap(await phone.card('stopped on an error: rate_limit'), 'Continue');
    expect(await hook).toMatchObject({ code: 2, stderr: expect.stringContaining('Continue.') });
  });

  test('that finished while afk was off, but only once afk is on', async () => {
    const { box, phone, session } = await working();
    await box.afk(['off']);
    const hook = session.send('Notification', { notification_type: 'idle_prompt' }, WAITS);
    await until(() => listenerOf(box.home, session.id));
    phone.say('too early');
    await phone.message('Send /on first');
    phone.say('/on');
    phone.say('now the docs');
    expect((await hook).stderr).toMatch(/task:\s+now the docs\s*$/);
  });

  test('until the keyboard gives it a prompt', async () => {
    const { box, session } = await working();
    const hook = session.send('Notification', { notification_type: 'idle_prompt' }, WAITS);
    await until(() => listenerOf(box.home, session.id));
    await session.prompt('typed');
    expect(await hook).toMatchObject({ code: 0, stderr: '' });
  });
});

describe('a busy session', () => {
  test('gets a message once, with its next call, but never a bare yes', async () => {
    const { phone, session } = await working();
    phone.say('ok');
    phone.say('skip the docs');
    phone.reply(await phone.message('with its next call'), 'and the tests');
    await until(() => phone.messages.filter(({ text }) => text.startsWith('Sent to')).length === 2);
    const contextOf = async () => (await session.gate(bash('npm test'))).output.hookSpecificOutput.additionalContext;
    expect(await contextOf()).toMatch(/away:\s+skip the docs\s+and the tests$/);
    expect(await contextOf()).toBeUndefined();
  });

  test.each([
    ['/resume', 'allow'],
    ['/off', 'allow'],
    ['/stop', 'deny'],
  ])('that is paused waits for %s, and no other session does', async (command, verdict) => {
    const { box, phone, session } = await working();
    const other = new Session(box);
    await other.prompt('something else');
    phone.say(`/pause ${session.id.slice(0, 6)}`);
    await phone.message('Paused');
    const held = session.gate(bash('npm test'));
    expect((await other.gate(bash('npm test'))).verdict).toBe('allow');
    expect(await Promise.race([held, sleep(1000, 'held')])).toBe('held');
    phone.say(command);
    expect((await held).verdict).toBe(verdict);
    expect((await session.gate(bash('npm test'))).verdict).toBe('allow');
  });

  test('that is stopped loses its card, its subagents and its turn', async () => {
    const { box, phone, session } = await working();
    const { reply } = await session.raise(bash('npm publish'));
    phone.reply(await phone.card('npm publish'), '/stop');
    expect((await reply).verdict).toBe('deny');
    for (const more of [{ agent_id: 'a1' }, {}]) {
      expect(await session.gate(bash('npm test', more))).toMatchObject({
        verdict: 'deny',
        output: { continue: false },
      });
    }
    const { stdout } = await box.afk(['log']);
    expect(stdout.match(/npm test .* denied: the user stopped this turn/g)).toHaveLength(2);
  });
});

test('a call that auto mode refused can be allowed once, and parks no other request', async () => {
  const { box, phone, session } = await working();
  const other = new Session(box);
  await other.raise(bash('npm publish'));
  const call = () => callTo('Read', { file_path: '/srv/notes.txt' });
  const refused = call();
  expect((await session.gate(refused)).verdict).toBe('none');
  expect(await session.send('PermissionDenied', { ...refused, reason: 'Not asked for' })).toMatchObject({
    code: 0,
    stdout: '',
  });
  const card = await phone.shows(await phone.card('Auto mode refused it: Not asked for'), 'Parked.');
  expect((await other.waiting()).state.kind).toBe('open');
  phone.tap(card, 'Approve');
  await phone.shows(card, 'Approved by');
  const again = await session.gate(call());
  expect([again.verdict, again.output.hookSpecificOutput.additionalContext]).toEqual([
    'allow',
    expect.stringContaining('approved'),
  ]);
  expect((await session.gate(call())).verdict).toBe('none');
});

test('a dialog that afk did not raise, and then a death, send one notice each', async () => {
  const { phone, client, showStatus } = await working();
  showStatus('waiting', Date.now() - 60_000);
  await phone.message('waits at a dialog');
  await sleep(2500);
  client.kill('SIGKILL');
  await phone.message('Claude Code has gone');
  await sleep(2500);
  expect(phone.messages).toHaveLength(2);
});

test('a Deny after a Yes at the keyboard is told that it came too late', async () => {
  const { phone, session, showStatus } = await working();
  const { reply } = await session.raise(callTo('Bash', { command: 'npm publish', dangerouslyDisableSandbox: true }));
  const card = { ...(await phone.card('run a command outside the sandbox')) };
  showStatus('busy');
  expect(await phone.toast(phone.tap(card, 'Deny'))).toBe('Already settled. Answered at the keyboard');
  expect((await reply).verdict).toBe('none');
});

test.each([
  ['PostToolUse', /Answered at the keyboard: it ran$/],
  ['PostToolBatch', /Denied by Owner$/],
])('without a status file, a Deny is shown as unsure until %s', async (event, ending) => {
  const { phone, session } = await working();
  const call = bash('npm publish');
  await session.raise(call);
  const card = await phone.card('npm publish');
  phone.tap(card, 'Deny');
  await phone.shows(card, 'Unless the keyboard said yes first');
  await session.send(event, { ...call, tool_calls: [call] });
  await phone.shows(card, ending);
});

describe('a mode for a time', () => {
  test('ends by itself, and withdraws the cards', async () => {
    const { box, phone, session } = await working();
    const { reply } = await session.raise(bash('npm publish'));
    phone.say('/on 8');
    await phone.message('give a time with its unit');
    phone.say('/on 3s');
    await phone.message(/afk is on until/);
    expect((await reply).verdict).toBe('none');
    expect(modeOf(box.home)).toBe('off');
  });

  test('is set by `afk on --for`, which warns of rules that wait for trust', async () => {
    const box = sandbox({ 'afk.policy.yaml': 'rules:\n  - { action: allow, command: make }\n' });
    expect((await box.afk(['on', '--for', '8h'])).stdout).toMatch(
      /on everywhere until .*\d\d:\d\d.*1 rule .*afk trust/s,
    );
    expect((await box.afk(['on', '--for', 'ever'])).code).toBe(2);
  });
});

describe.skipIf(process.platform === 'win32')('staying awake', () => {
  function standIns(box) {
    const script = `#!/bin/sh\necho "$*" > ${box.path('~/awake')}\nfor last; do :; done\n"$last"\nrm ${box.path('~/awake')}\n`;
    for (const name of ['caffeinate', 'systemd-inhibit']) chmodSync(box.write(`~/bin/${name}`, script), 0o755);
    box.env.PATH = `${box.path('~/bin')}:${box.env.PATH}`;
  }

  test.each([
    ['afk off', (box) => box.afk(['off'])],
    ['the setting', (box) => box.write('~/.afk/config.json', { stay_awake: false })],
    ['the session', (_, session) => session.send('SessionEnd')],
    ['a daemon that is killed', async (box) => process.kill(await daemonPid(box), 'SIGKILL')],
  ])('ends with %s', async (_, end) => {
    const { box, terminal } = await gateway();
    standIns(box);
    await terminal.prompt('go');
    await until(() => box.exists('~/awake'));
    await end(box, terminal);
    await until(() => !box.exists('~/awake'));
  });

  test('uses caffeinate on macOS, and survives its absence', async () => {
    const box = sandbox();
    const logged = [];
    new StayAwake({ PATH: box.home }, (line) => logged.push(line), 'darwin').set(true);
    expect(await until(() => logged[0])).toContain('caffeinate ENOENT');
    standIns(box);
    const awake = new StayAwake(box.env, () => {}, 'darwin');
    awake.set(true);
    expect(await until(() => box.exists('~/awake') && box.read('~/awake'))).toBe('-i cat\n');
    awake.set(false);
    await until(() => !box.exists('~/awake'));
  });
});
