import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves after the time, or as soon as `signal` aborts. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => {});
}

/** Waits for `work`, but no longer than the time. */
export async function atMost(milliseconds: number, work: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work, pause(milliseconds, done.signal)]).finally(() => done.abort());
}

/** Doubles from a quarter of a second, and stays far below the life of an unfetched tap. */
export function backoff(failures: number): number {
  return Math.min(15_000, 125 * 2 ** failures);
}
