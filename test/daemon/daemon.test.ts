import { rmSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { Daemon } from '../../src/daemon/daemon.ts';
import { residentEndpoint } from '../../src/daemon/resident-endpoint.ts';
import { modeOf } from '../../src/state/modes.ts';
import { isAlive } from '../../src/state/process.ts';
import { checkIn, endSession } from '../../src/state/sessions.ts';
import { FakeTelegram } from '../support/fake-telegram.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { bash, daemonPid } from '../support/session.ts';

it('stays up while a session needs the resident hook, and exits when idle', async ({ onTestFinished }) => {
  const { box } = await gateway();
  vi.useFakeTimers({ toFake: ['setInterval', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const onStopped = vi.fn();
  await Daemon.start({ home: box.home, env: {}, handleHook: async () => ({}), onStopped });
  await residentEndpoint(box.home);
  const session = { agent: 'claude', home: box.home, sessionId: 's', startDir: '/', cwd: '/', pid: process.pid };
  checkIn(session, { root: '/' });
  await vi.advanceTimersByTimeAsync(15 * 60_000);
  expect(await daemonPid(box)).toBe(process.pid);

  endSession(session);
  await vi.advanceTimersByTimeAsync(15 * 60_000);
  await until(() => onStopped.mock.calls.length > 0);
  expect(await daemonPid(box)).toBeUndefined();
});

it.skipIf(process.platform === 'win32')('exits when ~/.afk is removed, and does not bring it back', async () => {
  const { box } = await gateway();
  const { pid } = JSON.parse((await box.afk(['daemon', 'start', '--json'])).stdout);
  rmSync(box.path('~/.afk'), { recursive: true });
  await until(() => !isAlive(pid));
  expect(box.exists('~/.afk')).toBe(false);
});

it('moves a waiting request to the phone that is set up meanwhile', async ({ onTestFinished }) => {
  const { box, headless } = await gateway();
  const reply = headless.gate(bash('touch x'));
  await headless.waiting();
  const phone = await FakeTelegram.start();
  onTestFinished(() => phone.stop());
  box.write('~/.afk/config.json', phone.config);
  phone.tap(await phone.card('touch x'), 'Approve');
  expect((await reply).verdict).toBe('allow');
});

it("lets the bot's commands list sessions, read the log and switch off", async () => {
  const { box, phone, terminal } = await gatewayWithPhone();
  await terminal.send('SessionStart');
  await terminal.gate(bash('npm test'));
  const { reply } = await terminal.raise(bash('touch x'));
  phone.say('/log');
  await phone.message('allowed npm test (checks)');
  phone.say('/off');
  expect((await reply).verdict).toBe('none');
  expect(modeOf(box.home)).toBe('off');
  const sent = phone.messages.length;
  phone.say('/sessions');
  await until(() => phone.messages.slice(sent).some(({ text }) => text.includes(terminal.id.slice(0, 4))));
});
