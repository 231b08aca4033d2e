import { appendFileSync, watch } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { callDaemon } from '../../src/daemon/client.ts';
import { residentEndpoint } from '../../src/daemon/resident-endpoint.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { post } from '../support/resident.ts';
import { until } from '../support/sandbox.ts';
import { bash, daemonPid, HEADLESS, pending, readReply } from '../support/session.ts';
import { expectInvariants, SECRET } from './invariants.ts';

const LOCAL = 'afk.policy.local.yaml';

it('saves the rule once, and without the secret, when the daemon is killed while it writes', async () => {
  const { box, phone, headless } = await gatewayWithPhone();
  const reply = headless.gate(bash(`npm run build -- --token ${SECRET}`));
  const card = await phone.card();
  phone.tap(card, 'Allow All');
  const choosing = { ...(await phone.shows(card, 'Always')) };
  const pid = await until(() => daemonPid(box));
  const watcher = watch(box.project, () => {
    watcher.close();
    process.kill(pid, 'SIGKILL');
  });
  onTestFinished(() => watcher.close());
  phone.tap(choosing, 'Always');
  expect((await reply).verdict).toBe('allow');
  expect(box.read(LOCAL).match(/action: allow/g)).toHaveLength(1);
  await expectInvariants(box, phone, { build: 'allow' });
  expect((await headless.gate(bash('npm run build'))).verdict).toBe('allow');
});

it('loses no rule and no edit when twenty Allow Alls meet a person editing the file', async () => {
  const { box, headless } = await gateway('on', {
    [LOCAL]: 'version: 1\nrules:\n  - { action: deny, command: mine }\n',
  });
  await box.afk(['daemon', 'start']);
  const endpoint = await residentEndpoint(box.home);
  const scripts = Array.from({ length: 20 }, (_, index) => `npm run job-${String.fromCharCode(97 + index)}`);
  const replies = scripts.map((script) =>
    post(endpoint, headless.payload('PreToolUse', bash(script)), { env: HEADLESS }),
  );
  await until(async () => (await pending(box)).length === scripts.length);

  const edits: string[] = [];
  const answer = { kind: 'allow-all', scope: 'pattern' } as const;
  await Promise.all(
    (await pending(box)).map(async ({ id }) => {
      await callDaemon(box.home, { op: 'answer', id, answer, name: 'dev' }, { start: false });
      edits.push(`# a note on ${id}`);
      appendFileSync(box.path(LOCAL), `${edits.at(-1)}\n`);
    }),
  );
  expect(new Set((await Promise.all(replies)).map(({ body }) => readReply(body).verdict))).toEqual(new Set(['allow']));
  const text = box.read(LOCAL);
  expect([...scripts, ...edits, 'command: mine'].filter((part) => !text.includes(part))).toEqual([]);
});
