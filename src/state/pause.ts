import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves after the time, or as soon as `signal` aborts. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<undefined> {
  return sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}

/** The result of `work`; undefined if the time runs out or `signal` aborts first. */
export function atMost<Result>(
  milliseconds: number,
  work: Promise<Result>,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const done = new AbortController();
  const timeUp = pause(milliseconds, signal ? AbortSignal.any([signal, done.signal]) : done.signal);
  return Promise.race([work, timeUp]).finally(() => done.abort());
}
