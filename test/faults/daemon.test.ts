import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { callDaemon } from '../../src/daemon/client.ts';
import { daemonFile } from '../../src/daemon/connection.ts';
import { residentEndpoint } from '../../src/daemon/resident-endpoint.ts';
import { packageRoot } from '../../src/installation.ts';
import { setMode } from '../../src/state/modes.ts';
import { isAlive, processId } from '../../src/state/process.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { post } from '../support/resident.ts';
import { until } from '../support/sandbox.ts';
import { bash, daemonPid, HEADLESS, pending, Session } from '../support/session.ts';
import { expectInvariants, killDaemon, SECRET } from './invariants.ts';

const COMMAND = `npm publish --token ${SECRET}`;

describe('when the daemon is killed', () => {
  it('before the card, the card still goes out', async () => {
    const { box, phone, headless } = await gatewayWithPhone('on', { debug: true });
    phone.fail('sendMessage', 'hang');
    const reply = headless.gate(bash(COMMAND));
    await until(() => phone.calls.some(({ method }) => method === 'sendMessage'));
    await killDaemon(box);
    phone.tap(await phone.card(), 'Approve');
    expect((await reply).verdict).toBe('allow');
    await expectInvariants(box, phone, { publish: 'allow' });
  });

  it('before the hook that started it has connected, the hook starts another', async () => {
    const { box, phone, headless } = await gatewayWithPhone();
    await box.afk(['daemon', 'stop']);
    const file = daemonFile(box.home);
    rmSync(file, { force: true });
    const reply = headless.gate(bash(COMMAND));
    // The hook looks only every 10 ms, so this nearly always comes first.
    while (!existsSync(file)) await setImmediate();
    process.kill(JSON.parse(readFileSync(file, 'utf8')).pid, 'SIGKILL');
    phone.tap(await phone.card(), 'Approve');
    expect((await reply).verdict).toBe('allow');
  });

  it('while a request waits, its card still works and is not sent again', async () => {
    const { box, phone, headless } = await gatewayWithPhone();
    const reply = headless.gate(bash(COMMAND));
    const card = await phone.card();
    const { id } = await headless.waiting();
    await until(() => box.read(`~/.afk/run/requests/${id}.json`).includes('receipt'));
    await killDaemon(box);
    phone.reply(card, 'yes');
    expect((await reply).verdict).toBe('allow');
    await phone.shows(card, 'Approved');
    expect(phone.messages.filter(({ text }) => text.includes('npm publish'))).toHaveLength(1);
    await expectInvariants(box, phone, { publish: 'allow' });
  });

  it('after the tap, the next daemon closes the card, and a replayed tap changes nothing', async () => {
    const { box, phone, headless } = await gatewayWithPhone();
    const reply = headless.gate(bash(COMMAND));
    const card = await phone.card();
    phone.fail('editMessageText', 'hang');
    phone.tap(card, 'Deny');
    await reply;
    await until(() => phone.calls.some(({ method }) => method === 'editMessageText'));
    await killDaemon(box);
    phone.replay();
    await box.afk(['daemon', 'start']);
    await phone.shows(card, 'Denied');
    await expectInvariants(box, phone, { publish: 'deny' });
    expect(box.read('~/.afk/audit.jsonl').match(/"type":"answer"/g)).toHaveLength(1);
  });

  it.skipIf(process.platform === 'win32')(
    'before the hook has heard the answer, the hook gets it from the next',
    async () => {
      const { box, phone, headless } = await gatewayWithPhone();
      const reply = headless.gate(bash(COMMAND));
      const card = await phone.card();
      reply.child.kill('SIGSTOP');
      onTestFinished(() => void reply.child.kill('SIGCONT'));
      await killDaemon(box);
      await box.afk(['daemon', 'start']);
      expect(await phone.toast(phone.tap(card, 'Approve'))).toContain('Approved');
      reply.child.kill('SIGCONT');
      expect((await reply).verdict).toBe('allow');
      await expectInvariants(box, phone, { publish: 'allow' });
    },
  );
});

it('answers the other requests when one hook is killed', async () => {
  const { box, phone, headless } = await gatewayWithPhone();
  const [victim, survivor] = [headless.gate(bash('touch victim')), headless.gate(bash('touch survivor'))];
  const card = await phone.card('victim');
  const stale = { ...card };
  victim.child.kill('SIGKILL');
  await phone.shows(card, 'interrupted');
  phone.tap(stale, 'Approve');
  phone.tap(await phone.card('survivor'), 'Approve');
  expect((await survivor).verdict).toBe('allow');
  await expectInvariants(box, phone, { victim: 'deny', survivor: 'allow' });
});

it('withdraws a request when Claude Code dies without ending its hook', async () => {
  const { box } = await gateway();
  const claude = execFile(process.execPath, ['-e', 'setTimeout(() => {}, 60000)']);
  const session = new Session(box, { ...HEADLESS, CLAUDE_PID: `${claude.pid}` });
  const reply = session.gate(bash('touch x'));
  await session.waiting();
  claude.kill('SIGKILL');
  expect((await reply).verdict).toBe('deny');
  await until(async () => (await pending(box)).length === 0);
});

it('starts over a stale socket, stale locks and a damaged request', async () => {
  const { box, headless } = await gateway();
  await box.afk(['daemon', 'start']);
  const pid = await killDaemon(box);
  await until(() => !isAlive(pid));
  mkdirSync(box.path(`~/.afk/run/start.lock/${pid}-${processId(pid).namespace}-x`), { recursive: true });
  box.write('~/.afk/run/daemon.lock', 'not a lock');
  box.write('~/.afk/run/requests/bcdfgh.json', '{"version":1,"requ');
  void headless.gate(bash('touch x'));
  expect((await headless.waiting()).kind).toBe('call');
});

it('starts one daemon, and one poller, for many hooks at once', async () => {
  const { box, phone } = await gatewayWithPhone('on', { debug: true });
  const replies = Array.from({ length: 12 }, (_, index) => new Session(box, HEADLESS).gate(bash(`touch f${index}`)));
  await until(async () => (await pending(box)).length === replies.length);
  expect(new Set(box.read('~/.afk/debug.log').match(/\[\d+\]/g)).size).toBe(1);
  expect(phone.conflicts).toBe(0);
  await box.afk(['daemon', 'stop']);
  expect(new Set((await Promise.all(replies)).map(({ verdict }) => verdict))).toEqual(new Set(['deny']));
});

it('hands waiting requests to a newer build, which an older one does not replace', async () => {
  const { box, phone, headless } = await gatewayWithPhone();
  const reply = headless.gate(bash(COMMAND));
  const card = await phone.card();
  const before = await callDaemon(box.home, { op: 'status' }, { start: false });

  const newer = join(box.folder, 'newer', 'dist');
  cpSync(join(packageRoot, 'dist'), newer, { recursive: true });
  for (const name of readdirSync(newer).filter((each) => each.endsWith('.cjs'))) {
    writeFileSync(
      join(newer, name),
      readFileSync(join(newer, name), 'utf8').replaceAll(`${before?.build.id}`, 'newer'),
    );
  }
  await promisify(execFile)(process.execPath, [join(newer, 'afk.cjs'), 'daemon', 'start'], { env: box.env });

  expect(JSON.parse((await box.afk(['daemon', 'start', '--json'])).stdout).build.id).toBe('newer');
  phone.tap(card, 'Approve');
  expect((await reply).verdict).toBe('allow');
  expect(phone.conflicts).toBe(0);
  await expectInvariants(box, phone, { publish: 'allow' });
});

it('works in a HOME too long for a socket path', async () => {
  const { box } = await gateway();
  const home = box.path(`~/${'long-'.repeat(30)}`);
  const env = { HOME: home, USERPROFILE: home };
  onTestFinished(async () => void (await box.afk(['daemon', 'stop'], { env })));
  await setMode(home, 'on');
  const reply = new Session(box, { ...HEADLESS, ...env }).gate(bash('touch x'));
  const { id } = await until(async () => JSON.parse((await box.afk(['pending', '--json'], { env })).stdout)[0]);
  expect(await daemonPid(box)).toBeUndefined();
  await box.afk(['approve', id], { env });
  expect((await reply).verdict).toBe('allow');
});

it('falls to the terminal, or denies, when no daemon can start', async () => {
  const { box, terminal, headless } = await gateway('on', { '~/.afk/run/requests': 'a file in the way' });
  const replies = await Promise.all([terminal.dialog(bash('touch x')), headless.gate(bash('touch y'))]);
  expect(replies).toMatchObject([
    { verdict: 'none' },
    { verdict: 'deny', reason: expect.stringContaining('did not start') },
  ]);
  expect(box.read('~/.afk/debug.log')).toContain('ENOTDIR');
});

describe.skipIf(process.platform === 'win32')('a daemon that is frozen', () => {
  async function freeze(box) {
    const pid = await until(() => daemonPid(box));
    process.kill(pid, 'SIGSTOP');
    onTestFinished(() => void (isAlive(pid) && process.kill(pid, 'SIGKILL')));
    return pid;
  }

  it('is replaced by `afk off`, which frees the hook that waits', async () => {
    const { box, headless } = await gateway();
    const reply = headless.gate(bash('touch x'));
    await headless.waiting();
    await freeze(box);
    await box.afk(['off']);
    expect(await reply).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('switched off') });
  });

  it('is ended by `afk daemon stop`, which names it', async () => {
    const { box } = await gateway();
    await box.afk(['daemon', 'start']);
    const pid = await freeze(box);
    expect(await box.afk(['daemon', 'stop'])).toMatchObject({ code: 0, stdout: expect.stringContaining(`pid ${pid}`) });
  });

  it('does not hold a resident call: that one is blocked, and the next is answered', async () => {
    const { box, headless } = await gateway();
    const endpoint = await residentEndpoint(box.home);
    const payload = headless.payload('PreToolUse', bash('npm test'));
    await freeze(box);
    await expect(post(endpoint, payload)).rejects.toThrow();
    expect((await until(() => post(endpoint, payload).catch(() => undefined))).body).toContain('"allow"');
  });
});

it.runIf(process.platform === 'linux')("gives the daemon none of a session's keys and switches", async () => {
  const { box } = await gateway();
  const env = {
    NODE_OPTIONS: '--no-warnings',
    ANTHROPIC_API_KEY: 'k',
    CLAUDE_CONFIG_DIR: box.path('~/work'),
    KEPT: '1',
  };
  await box.afk(['daemon', 'start'], { env });
  const names = readFileSync(`/proc/${await daemonPid(box)}/environ`, 'utf8')
    .split('\0')
    .map((each) => each.split('=')[0]);
  expect(Object.keys(env).filter((name) => names.includes(name))).toEqual(['KEPT']);
});
