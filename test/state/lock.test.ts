import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { expect, it } from 'vitest';
import { pause, tryLock, withLock } from '../../src/state/lock.ts';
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

it.each([
  ['is alive', process.pid, 0, false],
  ['has died', 2 ** 22 + 1, 0, true],
  ['has had it for a minute', process.pid, 60, true],
])('with a holder that %s', (_, pid, age, isTaken) => {
  const path = sandbox().path('lock');
  mkdirSync(`${path}/${pid}-x`, { recursive: true });
  utimesSync(`${path}/${pid}-x`, 0, Date.now() / 1000 - age);
  expect(tryLock(path) !== undefined).toBe(isTaken);
});
