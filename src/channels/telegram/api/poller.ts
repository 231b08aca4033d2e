import type { Update } from 'grammy/types';
import { atMost, pause } from '../../../state/pause.ts';
import { messageOf } from '../../../user-error.ts';
import type { Client } from './client.ts';
import { backoff, type Failure } from './failure.ts';

/** Telegram drops a tap that is not fetched within 150 seconds. */
const TAP_LIFE = 120_000;
/** A poll that has outlasted its timeout by this much is dead. */
const GRACE = 10_000;
/** Two pollers take turns, so one good poll does not show that the other has gone. */
const CONFLICT_MEMORY = 90_000;
const REMEMBERED_UPDATES = 1000;

interface PollerOptions {
  client: Client;
  /** Must not wait for the network: an update is confirmed to Telegram only after this settles. */
  handle(update: Update): Promise<void>;
  /** Called after each poll that succeeds. */
  onConnect(): Promise<void>;
  /** Whether `heardAll` will soon be asked. Polls are then kept short, since it counts only those that returned. */
  isUrgent(): boolean;
  log(line: string): void;
}

/** The one `getUpdates` loop of a bot, and what it knows about answers it may have missed. */
export class Poller {
  /** Why the latest poll failed. */
  failure?: Failure;
  private conflict?: { failure: Failure; at: number };
  private failures = 0;
  private isHurried = false;
  private offset?: number;
  private readonly seen = new Set<number>();
  private heardAt = 0;
  /** Taps made before this may have expired unfetched, or gone to another program. */
  private unbrokenSince = Date.now();
  /** Since the last good poll, updates may have gone to another poller or to a webhook. */
  private diverted = false;
  private dueAt = 0;
  /** Aborts the current poll, or the current rest. */
  private step = new AbortController();
  private resting = false;
  private stopped = false;
  private waiters: (() => void)[] = [];

  constructor(private readonly options: PollerOptions) {}

  async run(): Promise<void> {
    // Timers stand still while a laptop sleeps, so a poll's age is read from the wall clock.
    const watchdog = setInterval(() => {
      if (this.resting || Date.now() < this.dueAt + GRACE) return;
      this.step.abort();
      this.options.client.hangUp();
    }, 1000);
    while (!this.stopped) {
      await this.poll();
      for (const waiter of this.waiters.splice(0)) waiter();
      if (this.failure) await this.rest(delayAfter(this.failure, this.failures));
    }
    clearInterval(watchdog);
  }

  stop(): void {
    this.stopped = true;
    this.step.abort();
  }

  /** Unless polling is known to work, tries it again now and waits briefly for the result. */
  async check(): Promise<void> {
    if ((this.heardAt && !this.failure) || this.failure?.kind === 'conflict' || this.failure?.kind === 'flood') return;
    if (this.resting) this.step.abort();
    await atMost(3000, new Promise<void>((resolve) => this.waiters.push(resolve)));
  }

  /** Cuts a long poll short, for a request that will time out before it returns. */
  hurry(): void {
    if (this.resting || this.failure) return;
    this.isHurried = true;
    if (this.dueAt > Date.now()) this.step.abort();
  }

  /** What keeps answers from arriving. A fault that may pass at the next try is not one yet. */
  condition(): Failure | undefined {
    const { conflict, failure } = this;
    if (failure && (!this.heardAt || failure.lasts(this.failures))) return failure;
    return conflict && Date.now() - conflict.at < CONFLICT_MEMORY ? conflict.failure : undefined;
  }

  /** An open poll may be a dead one, so only a poll that returned after `until` shows that no tap is still waiting. */
  heardAll(from: number, until: number): boolean {
    return this.heardAt >= until && from >= this.unbrokenSince && !this.failure && !this.condition();
  }

  private async poll(): Promise<void> {
    const { client, isUrgent, log } = this.options;
    // The first poll, and the first after a fault, returns at once to show that the line works.
    const timeout = this.failure || !this.heardAt || this.isHurried ? 0 : isUrgent() ? 1 : 30;
    this.isHurried = false;
    const payload = {
      offset: this.offset,
      timeout,
      allowed_updates: ['message', 'callback_query', 'my_chat_member'] as const,
    };
    this.step = new AbortController();
    const startedAt = Date.now();
    this.dueAt = startedAt + timeout * 1000;
    let updates: Update[];
    try {
      updates = await client.call('getUpdates', payload, this.step.signal);
    } catch (error) {
      // The pause lets Telegram see the old poll end, so that the next is no conflict.
      if (this.isHurried) return this.rest(50);
      const failure = error as Failure;
      this.failures++;
      if (!this.stopped && failure.message !== this.failure?.message) log(`polling: ${failure.message}`);
      this.failure = failure;
      if (failure.kind === 'conflict') this.conflict = { failure, at: Date.now() };
      this.diverted ||= failure.kind === 'conflict' || failure.kind === 'webhook';
      return;
    }
    this.heard();
    this.options.onConnect().catch(() => {});
    // Once confirmed, old ids are forgotten: after a quiet week Telegram starts again from a random one.
    this.offset = undefined;
    for (const { update_id } of updates) this.offset = update_id + 1;
    await atMost(2000, Promise.all(updates.map((update) => this.dispatch(update))));
    // A server that does not hold polls open must not be hammered.
    if (timeout > 0 && updates.length === 0 && Date.now() - startedAt < 50) await this.rest(50);
  }

  private heard(): void {
    const now = Date.now();
    if (this.diverted) this.unbrokenSince = now;
    else if (now - this.heardAt > TAP_LIFE) this.unbrokenSince = Math.max(this.unbrokenSince, now - TAP_LIFE);
    this.heardAt = now;
    this.diverted = false;
    this.failure = undefined;
    this.failures = 0;
  }

  private async dispatch(update: Update): Promise<void> {
    if (this.seen.has(update.update_id)) return;
    this.seen.add(update.update_id);
    if (this.seen.size > REMEMBERED_UPDATES) this.seen.delete(this.seen.values().next().value ?? 0);
    await this.options.handle(update).catch((error) => this.options.log(`update failed: ${messageOf(error)}`));
  }

  private async rest(milliseconds: number): Promise<void> {
    if (this.stopped) return;
    this.step = new AbortController();
    this.resting = true;
    await pause(milliseconds, this.step.signal);
    this.resting = false;
  }
}

function delayAfter({ kind, parameters }: Failure, failures: number): number {
  if (kind === 'flood') return (parameters.retry_after ?? 1) * 1000;
  // A token does not mend itself; `check` tries it again when there is something to send.
  if (kind === 'token') return 600_000;
  return kind === 'conflict' ? backoff(failures + 4) : backoff(failures);
}
