import { statSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { callDaemon } from '../../src/daemon/client.ts';
import { readLine, socketPath } from '../../src/daemon/connection.ts';
import { gateway } from '../support/gateway.ts';
import { origin, bash as requestFor } from '../support/requests.ts';
import { until } from '../support/sandbox.ts';
import { bash, daemonPid, pending } from '../support/session.ts';

const WELL_FORMED = [
  { op: 'ask', request: requestFor('touch y') },
  { op: 'activity', activity: { kind: 'calls-done', sessionId: 'session', callIds: ['toolu_1'], ran: true, time: 0 } },
  { op: 'notify', notice: { kind: 'start', origin: origin() } },
  { op: 'answer', id: 'bcdfgh', answer: { kind: 'choices', chosen: [{ picked: [0], text: 'b' }] }, name: 'n' },
  { op: 'mode-changed', scope: { session: 's' } },
  { op: 'channel', message: {} },
];

/** Replaces the value that `steps` lead to. */
function mutate(value: unknown, [step, ...steps]: number[], replacement: unknown): unknown {
  const keys = typeof value === 'object' && value ? Object.keys(value) : [];
  const key = keys[(step ?? Number.NaN) % keys.length];
  if (key === undefined) return replacement;
  return Object.assign(structuredClone(value as object), { [key]: mutate(Object(value)[key], steps, replacement) });
}

const line = fc.oneof(
  fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  fc.json(),
  {
    weight: 6,
    arbitrary: fc
      .tuple(fc.constantFrom(...WELL_FORMED), fc.array(fc.nat(), { minLength: 1, maxLength: 5 }), fc.jsonValue())
      .map(([message, steps, replacement]) => JSON.stringify({ message: mutate(message, steps, replacement) })),
  },
);

it('survives any message, and none of them answers a waiting request', async () => {
  const { box, headless } = await gateway();
  void headless.gate(bash('touch x'));
  const { id } = await headless.waiting();
  const [pid, path] = await Promise.all([daemonPid(box), socketPath(box.home)]);
  await fc.assert(
    fc.asyncProperty(line, async (text) => {
      const socket = connect(path).on('error', () => {});
      expect(await readLine(socket)).toMatchObject({ pid });
      socket.write(Buffer.concat([Buffer.from(text), Buffer.from('\n')]));
      // A request that is well formed by chance waits for an answer.
      await Promise.race([readLine(socket), sleep(50)]);
      socket.destroy();
    }),
    { seed: 7, numRuns: 400 },
  );
  await until(async () => (await pending(box)).length === 1);
  expect((await box.afk(['pending'])).stdout).toContain(id);
  expect(await daemonPid(box)).toBe(pid);
});

it('names the part of a message that it does not understand', async () => {
  const { box } = await gateway();
  const message = { op: 'ask', request: { ...requestFor('x'), stage: 'later' } } as never;
  await expect(callDaemon(box.home, message, { start: true })).rejects.toThrow('`message.request.stage`');
});

it.skipIf(process.platform === 'win32')('listens where only this user can connect', async () => {
  const { box } = await gateway();
  await box.afk(['daemon', 'start']);
  const modes = ['~/.afk/run', await socketPath(box.home)].map((path) => statSync(box.path(path)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);
});
