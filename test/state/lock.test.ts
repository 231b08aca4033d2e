import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { expect, it } from 'vitest';
import { tryLock, withLock } from '../../src/state/lock.ts';
import { pause } from '../../src/state/pause.ts';
import { processId } from '../../src/state/process.ts';
import { sandbox } from '../support/test-sandbox.ts';

it('lets one holder in at a time, and leaves nothing behind', async () => {
  const box = sandbox();
  let count = 0;
  const increment = async () => {
    const before = count;
    await pause(2);
    count = before + 1;
  };
  await Promise.all(Array.from({ length: 20 }, () => withLock(box.path('locks/a'), increment)));
  expect(count).toBe(20);
  expect(readdirSync(box.path('locks'))).toEqual([]);
});

it('is released when the work fails', async () => {
  const path = sandbox().path('lock');
  await expect(withLock(path, () => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect(tryLock(path)).toBeDefined();
});

const here = processId(process.pid).namespace;
const UNUSED_PID = 2 ** 22 + 1;

it.each([
  ['is alive', `${process.pid}-${here}`, 0, false],
  ['has died', `${UNUSED_PID}-${here}`, 0, true],
  ['has had it for a minute', `${process.pid}-${here}`, 60, true],
  ['is in another pid namespace', `${UNUSED_PID}-container`, 0, false],
  ['has had it for a minute in another pid namespace', `${process.pid}-container`, 60, true],
])('with a holder that %s', (_, holder, age, isTaken) => {
  const path = sandbox().path('lock');
  mkdirSync(`${path}/${holder}-x`, { recursive: true });
  utimesSync(`${path}/${holder}-x`, 0, Date.now() / 1000 - age);
  expect(tryLock(path) !== undefined).toBe(isTaken);
});
