import { messageOf } from '../user-error.ts';
import type { Channel } from './channel.ts';
import type { Entry } from './entry.ts';
import type { Ledger } from './ledger.ts';
import type { Outcome, Request } from './request.ts';

/** How long a request with no dialog behind it waits for a channel that is down. */
const UNREACHABLE_AFTER = 30_000;

/** The channel, or why there is none although one is set up. With neither, only `afk approve` can answer. */
export interface Line {
  channel?: Channel;
  problem?: string;
}

/** Keeps each request's card in step with the request. */
export class Cards {
  private line: Line = {};
  private readonly sending = new Map<Entry, { since: number; controller: AbortController }>();
  private readonly closing = new Set<Promise<void>>();

  constructor(
    private readonly ledger: Ledger,
    private readonly end: (entry: Entry, outcome: Outcome) => void,
  ) {}

  /** Drops what is being sent. Returns whether another channel was in use, whose cards this one cannot hear. */
  use(line: Line): boolean {
    const replaces = this.line.channel !== undefined;
    for (const entry of this.sending.keys()) this.cancel(entry);
    this.line = line;
    return replaces;
  }

  show(entry: Entry): void {
    if (entry.outcome || entry.held || entry.receipt || this.sending.has(entry)) return;
    const { channel, problem } = this.line;
    const why = obstacleTo(entry.request, this.line) ?? (channel ? undefined : problem);
    if (why) this.end(entry, { kind: 'undeliverable', why });
    else if (channel) void this.send(entry, channel);
  }

  /** `request` is the unabridged one, while it is at hand. */
  close(entry: Entry, request: Request = entry.request): void {
    this.cancel(entry);
    const { receipt, outcome } = entry;
    if (!receipt || !outcome || !this.line.channel) return;
    const closed = this.line.channel.close(request, receipt, outcome).then(() => {
      this.closing.delete(closed);
      if (entry.outcome === outcome && this.line.channel) this.ledger.update(entry, { cardIsStale: false });
    });
    this.closing.add(closed);
  }

  async allClosed(): Promise<void> {
    await Promise.all(this.closing);
  }

  /** While a dialog is open there is nothing to gain by giving up, so those keep trying. */
  giveUpOnUnreachable(): void {
    for (const [entry, { since }] of this.sending) {
      if (entry.terms.terminal === 'showing' || Date.now() - since < UNREACHABLE_AFTER) continue;
      const health = this.line.channel?.health();
      if (health?.ok === false) this.end(entry, { kind: 'undeliverable', why: health.detail });
    }
  }

  /** How a request ends at its deadline. */
  timeoutOf({ request, deliveredAt }: Entry): Outcome {
    const { channel } = this.line;
    if (channel && deliveredAt === undefined) {
      const { ok, detail } = channel.health();
      return { kind: 'undeliverable', why: ok ? 'the card could not be sent in time' : detail };
    }
    if (request.onTimeout !== 'allow')
      return { kind: 'timed-out', action: request.onTimeout === 'ask' ? 'ask' : 'deny' };
    if (deliveredAt !== undefined && channel?.heardAllSince(deliveredAt)) return { kind: 'timed-out', action: 'allow' };
    const note = `not allowed, since ${channel ? 'an answer may have been lost' : 'no card was sent'}`;
    return { kind: 'timed-out', action: 'deny', note };
  }

  private cancel(entry: Entry): void {
    this.sending.get(entry)?.controller.abort();
    this.sending.delete(entry);
  }

  private async send(entry: Entry, channel: Channel): Promise<void> {
    const controller = new AbortController();
    const { request } = entry;
    this.sending.set(entry, { since: Date.now(), controller });
    try {
      const receipt = await channel.show(request, controller.signal);
      if (channel !== this.line.channel) return;
      this.sending.delete(entry);
      this.ledger.update(entry, { receipt, deliveredAt: Date.now() });
      // It may have ended while the card was on its way.
      this.close(entry, request);
    } catch (error) {
      if (!controller.signal.aborted) this.end(entry, { kind: 'undeliverable', why: messageOf(error) });
    }
  }
}

function obstacleTo(request: Request, { channel, problem }: Line): string | undefined {
  if (request.kind !== 'call' || !request.approvers) return undefined;
  if (request.approvers.length === 0) return 'the rules that ask have no approver in common';
  return channel ? undefined : (problem ?? 'only its approvers can allow it, and Telegram is not set up');
}
