import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packageRoot } from '../../src/installation.ts';
import type { Fault } from '../support/fake-telegram.ts';
import { gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { bash, daemonPid } from '../support/session.ts';
import { expectInvariants, SECRET } from './invariants.ts';

const COMMAND = `npm publish --token ${SECRET}`;

it.for<[string, Fault]>([
  ['sendMessage', { code: 429, parameters: { retry_after: 1 } }],
  ['sendMessage', { code: 502 }],
  ['sendMessage', 'lose-response'],
  ['getUpdates', 'reset'],
  ['getUpdates', 'lose-response'],
])('carries a request through when %s meets %j', async ([method, fault]) => {
  const { box, phone, headless } = await gatewayWithPhone('on', { debug: true });
  phone.fail(method, fault);
  const reply = headless.gate(bash(COMMAND));
  phone.tap(await phone.card(), 'Approve');
  expect((await reply).verdict).toBe('allow');
  await expectInvariants(box, phone, { publish: 'allow' });
});

it.for<[string, string, Fault, RegExp]>([
  ['a revoked token', '*', { code: 401, description: 'Unauthorized' }, /token/],
  ['a blocked bot', 'sendMessage', { code: 403, description: 'Forbidden: bot was blocked by the user' }, /blocked/],
  [
    'a webhook',
    'getUpdates',
    { code: 409, description: "Conflict: can't use getUpdates method while webhook is active" },
    /webhook/,
  ],
])('allows nothing after %s, and `afk status` names it', async ([, method, fault, cause]) => {
  const { box, phone, terminal, headless } = await gatewayWithPhone('on', { debug: true });
  phone.fail(method, fault, Number.POSITIVE_INFINITY);
  const replies = await Promise.all([terminal.dialog(bash(COMMAND)), headless.gate(bash('soon allow'))]);
  expect(replies).toMatchObject([{ verdict: 'none' }, { verdict: 'deny', reason: expect.stringMatching(cause) }]);
  expect(JSON.parse((await box.afk(['status', '--json'])).stdout).problems).toEqual([expect.stringMatching(cause)]);
  await expectInvariants(box, phone, { publish: 'none', soon: 'deny' });
});

it('does not time out a prompt, either way, whose card never arrived', async () => {
  const { box, phone, terminal } = await gatewayWithPhone();
  phone.fail('sendMessage', { code: 500 }, Number.POSITIVE_INFINITY);
  const replies = await Promise.all(['soon allow', 'soon deny'].map((command) => terminal.dialog(bash(command))));
  expect(replies).toMatchObject([{ verdict: 'none' }, { verdict: 'none' }]);
  await expectInvariants(box, phone, { allow: 'none', deny: 'none' });
});

it.for<[string, Fault]>([
  ['a second poller', { code: 409, description: 'Conflict: terminated by other getUpdates request' }],
  ['a poll that hangs', 'hang'],
])('does not allow on timeout when %s may have swallowed a tap', async ([, fault]) => {
  const { box, phone, headless } = await gatewayWithPhone();
  const timeout = fault === 'hang' ? '7s' : '2s';
  box.write(
    '~/.afk/afk.policy.yaml',
    `rules: [{ action: ask-remote, command: npm publish *, timeout: ${timeout}, on_timeout: allow }]`,
  );
  const reply = headless.gate(bash(COMMAND));
  await phone.card();
  phone.fail('getUpdates', fault, Number.POSITIVE_INFINITY);
  expect(await reply).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('may have been lost') });
  await expectInvariants(box, phone, { publish: 'deny' });
});

it('follows a group that becomes a supergroup', async () => {
  const { box, phone, headless } = await gatewayWithPhone('on', { telegram_user_ids: [4242] }, -100);
  phone.migrate(-200);
  const reply = headless.gate(bash(COMMAND));
  phone.tap(await phone.card(), 'Approve');
  expect((await reply).verdict).toBe('allow');
  await expectInvariants(box, phone, { publish: 'allow' });
});

it.skipIf(process.platform === 'win32')('denies instead of allowing on a timeout that passed in sleep', async () => {
  const { box, phone, headless } = await gatewayWithPhone();
  box.write(
    '~/.afk/afk.policy.yaml',
    'rules: [{ action: ask-remote, command: npm publish *, timeout: 10m, on_timeout: allow }]',
  );
  // On waking, the clock has jumped and the timers have not.
  const sleeper = box.write(
    '~/sleeper.cjs',
    "const { now } = Date; process.on('SIGUSR2', () => { Date.now = () => now() + 30 * 60000; });",
  );
  const daemon = spawn(process.execPath, ['-r', sleeper, join(packageRoot, 'dist', 'daemon.cjs'), box.home], {
    env: box.env,
    stdio: 'ignore',
  });
  await until(() => daemonPid(box));
  const reply = headless.gate(bash(COMMAND));
  const { id } = await headless.waiting();
  await until(() => box.read(`~/.afk/run/requests/${id}.json`).includes('receipt'));
  daemon.kill('SIGUSR2');
  expect(await reply).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('may have been lost') });
  await expectInvariants(box, phone, { publish: 'deny' });
});
