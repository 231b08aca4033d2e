import { inScope, type ModeScope, modeOf } from '../state/modes.ts';
import { Cards, type Line } from './cards.ts';
import type { Entry } from './entry.ts';
import { Ledger } from './ledger.ts';
import { resultOf, summaryOf } from './meaning.ts';
import type { Outcome } from './request.ts';
import { inferFrom, inferFromHangUp } from './sightings.ts';
import type { Sighting, Ticket } from './ticket.ts';

/** Timers stand still while a laptop sleeps, so deadlines are compared with the clock at least this often. */
const TICK = 1000;
/** After a restart, how long a request waits for its hook to come back. */
const REJOIN_WITHIN = 15_000;
/** A dialog that Claude Code raises for a call it was just told to allow follows at once. */
const CARRY_WITHIN = 60_000;

type Waiter = (outcome: Outcome) => void;

/** The life of every request, from the hook that opens it to its one ending. */
export class Approvals {
  readonly ledger: Ledger;
  private readonly cards: Cards;
  private readonly waiters = new Map<Entry, Set<Waiter>>();
  private readonly startedAt = performance.now();
  private timer?: NodeJS.Timeout;
  private suspended = false;

  constructor(
    readonly home: string,
    private readonly log: (line: string) => void,
  ) {
    this.ledger = new Ledger(home);
    this.cards = new Cards(this.ledger, (entry, outcome) => this.end(entry, outcome));
    this.schedule();
  }

  use(line: Line): void {
    const replaced = this.cards.use(line);
    for (const entry of this.ledger.all()) {
      if (replaced) this.ledger.update(entry, { receipt: undefined, deliveredAt: undefined });
      if (entry.cardIsStale) this.cards.close(entry);
      else if (this.isAttended(entry)) this.cards.show(entry);
    }
  }

  /** Resolves when the request ends. `hangUp` says that the hook has gone. */
  ask(ticket: Ticket, hangUp: AbortSignal): Promise<Outcome> {
    const known = this.ledger.all().find(({ terms }) => terms.key === ticket.key) ?? this.approvedAtGate(ticket);
    if (known?.outcome) return Promise.resolve(known.outcome);
    const entry = known ?? this.ledger.add(ticket);
    // What was stored is abridged and redacted; the hook brings the real thing.
    entry.request = { ...ticket.draft, id: entry.request.id, deadline: entry.request.deadline };
    this.log(`request ${entry.request.id} ${known ? 'rejoined' : 'opened'}: ${entry.request.kind}`);

    const waiters = this.waiters.get(entry) ?? new Set();
    this.waiters.set(entry, waiters);
    return new Promise((waiter) => {
      waiters.add(waiter);
      hangUp.addEventListener('abort', () => {
        waiters.delete(waiter);
        if (waiters.size === 0 && !this.suspended) this.end(entry, inferFromHangUp(entry));
      });
      // The mode may have changed since the hook looked.
      if (ticket.holdFor === undefined) this.followMode(entry);
      this.cards.show(entry);
      this.schedule();
    });
  }

  /** Whether its hook is connected, and so whether `entry.request` is the real thing. */
  isAttended(entry: Entry): boolean {
    return this.waiters.has(entry);
  }

  /** Does nothing if it has ended already. */
  end(entry: Entry, outcome: Outcome): void {
    if (!entry.outcome) this.conclude(entry, outcome);
  }

  saw(sighting: Sighting): void {
    for (const entry of this.ledger.all()) {
      const inferred = inferFrom(sighting, entry);
      if (typeof inferred === 'object')
        this.conclude(entry, inferred, sighting.kind === 'calls-done' ? sighting.time : undefined);
      // After a turn or a prompt, no later event will say more.
      if (inferred && entry.uncertain) this.ledger.update(entry, { uncertain: false });
    }
  }

  /** Returns how many requests were withdrawn. */
  modeChanged(scope: ModeScope): number {
    const affected = this.ledger.open().filter(({ request }) => inScope(scope, request.origin));
    for (const entry of affected) this.followMode(entry);
    return affected.filter((entry) => entry.outcome).length;
  }

  /** Leaves waiting requests as they are, for the next daemon. */
  async suspend(): Promise<void> {
    this.suspended = true;
    clearTimeout(this.timer);
    // Cards are closed a turn after their requests end.
    await new Promise(setImmediate);
    await Promise.race([this.cards.allClosed(), new Promise((resume) => setTimeout(resume, 1000).unref())]);
    this.cards.use({});
  }

  private conclude(entry: Entry, outcome: Outcome, endedAt = Date.now()): void {
    const { request } = entry;
    this.ledger.record(entry, outcome, endedAt);
    for (const waiter of this.waiters.get(entry) ?? []) waiter(outcome);
    this.waiters.delete(entry);
    this.log(`request ${request.id} ended: ${summaryOf(outcome)}`);
    // The hook hears first.
    setImmediate(() => this.cards.close(entry, request));
  }

  /** One of Claude Code's own ask rules can prompt for a call that a person has just approved. One card is enough. */
  private approvedAtGate({ key, stage, subject, draft }: Ticket): Entry | undefined {
    if (stage !== 'dialog' || draft.kind !== 'call' || !subject?.toolUseId) return undefined;
    const approved = this.ledger
      .all()
      .findLast(
        ({ request, terms, outcome, endedAt = 0, carriedTo = key }) =>
          terms.stage === 'gate' &&
          request.origin.sessionId === draft.origin.sessionId &&
          terms.subject?.toolUseId === subject.toolUseId &&
          terms.subject?.digest === subject.digest &&
          outcome !== undefined &&
          resultOf(outcome, terms) === 'allowed' &&
          Date.now() - endedAt < CARRY_WITHIN &&
          carriedTo === key,
      );
    if (approved) this.ledger.update(approved, { carriedTo: key });
    return approved;
  }

  private followMode(entry: Entry): void {
    if (entry.terms.pinned) return;
    if (modeOf(this.home, entry.request.origin) === 'on') this.unhold(entry);
    else if (!entry.held) this.end(entry, { kind: 'withdrawn', why: 'switched-off' });
  }

  /** The timeout counts from when the phone is asked. */
  private unhold(entry: Entry): void {
    const { request, terms, held } = entry;
    if (!held) return;
    const deadline = Math.min(terms.cutoff, request.deadline + Date.now() - request.createdAt);
    this.ledger.update(entry, { held: false, request: { ...request, deadline } });
    if (this.isAttended(entry)) this.cards.show(entry);
  }

  private schedule(): void {
    clearTimeout(this.timer);
    const waits = this.ledger.open().map((entry) => dueAt(entry) - Date.now());
    if (waits.length > 0 && !this.suspended) this.timer = setTimeout(() => this.tick(), Math.min(TICK, ...waits));
  }

  private tick(): void {
    const rejoinIsOver = performance.now() - this.startedAt > REJOIN_WITHIN;
    for (const entry of this.ledger.open()) {
      if (rejoinIsOver && !this.isAttended(entry)) this.end(entry, inferFromHangUp(entry));
      else if (Date.now() < dueAt(entry)) continue;
      else if (entry.held) this.unhold(entry);
      else this.end(entry, this.cards.timeoutOf(entry));
    }
    this.cards.giveUpOnUnreachable();
    this.schedule();
  }
}

function dueAt({ request, terms, held }: Entry): number {
  return held ? Math.min(terms.cutoff, request.createdAt + (terms.holdFor ?? 0)) : request.deadline;
}
