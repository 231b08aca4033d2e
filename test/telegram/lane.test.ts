import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Lane, type Priority } from '../../src/channels/telegram/api/lane.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test.each([
  ['a private chat', 1, 10, 10_000],
  ['a group', -1, 20, 60_000],
])('200 messages to %s keep to its rate', async (_, chat, count, window) => {
  const lane = new Lane(chat);
  const sends = Promise.all(Array.from({ length: 200 }, () => lane.run('approval', async () => Date.now())));
  await vi.runAllTimersAsync();
  const times = await sends;
  expect(Math.min(...times.slice(count).map((time, index) => time - times[index]))).toBe(window);
});

test('approvals overtake notices, and a withdrawn one is never sent', async () => {
  const lane = new Lane(1);
  const order: string[] = [];
  const send = (priority: Priority, name: string, signal?: AbortSignal) =>
    lane.run(priority, async () => order.push(name), signal);
  const controller = new AbortController();
  lane.hold(1000);
  const all = Promise.allSettled([
    send('notice', 'notice'),
    send('approval', 'first'),
    send('approval', 'withdrawn', controller.signal),
    send('approval', 'second'),
  ]);
  controller.abort();
  await vi.runAllTimersAsync();
  await all;
  expect(order).toEqual(['first', 'second', 'notice']);
});
