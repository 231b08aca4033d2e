import { randomInt } from 'node:crypto';
import { DAEMON_MARK, removeMark, setMark } from '../state/waiting.ts';
import { messageOf } from '../user-error.ts';
import type { Entry } from './entry.ts';
import { recordOutcome, resultOf } from './meaning.ts';
import type { Outcome } from './request.ts';
import { abridged, loadEntries, removeEntry, saveEntry } from './store.ts';
import type { Ticket } from './ticket.ts';

/** Ended requests are kept for late taps, Undo and corrections. */
const ENDED_KEPT = 300;
const ENDED_KEPT_FOR = 7 * 24 * 3_600_000;
const UNCERTAIN_FOR = 24 * 3_600_000;
/** No vowels, and nothing that looks like something else. */
const ID_LETTERS = 'bcdfghjkmnpqrstvwxz23456789';

function newId(): string {
  return Array.from({ length: 6 }, () => ID_LETTERS[randomInt(ID_LETTERS.length)]).join('');
}

/** Whether the keyboard could have done, or could still do, something else than the outcome says. */
function isUncertain({ terms }: Entry, outcome: Outcome): boolean {
  if (terms.stage !== 'dialog' || (outcome.kind === 'withdrawn' && outcome.why === 'session-ended')) return false;
  const result = resultOf(outcome, terms);
  return result === 'terminal' || (result === 'denied' && terms.terminal === 'showing' && outcome.kind !== 'keyboard');
}

/** The requests, in memory, on disk and in the audit log. A failing disk stops none of them from being answered. */
export class Ledger {
  private readonly entries = new Map<string, Entry>();
  private marked?: boolean;
  /** Why the latest write failed, if it did. */
  problem?: string;

  constructor(readonly home: string) {
    for (const entry of loadEntries(home)) {
      entry.uncertain &&= Date.now() - (entry.endedAt ?? 0) < UNCERTAIN_FOR;
      this.entries.set(entry.request.id, entry);
    }
    this.write(() => this.prune());
  }

  get(id: string): Entry | undefined {
    return this.entries.get(id);
  }

  /** Oldest first. */
  all(): Entry[] {
    return [...this.entries.values()];
  }

  open(): Entry[] {
    return this.all().filter((entry) => !entry.outcome);
  }

  add({ draft, ...terms }: Ticket): Entry {
    let id = newId();
    while (this.entries.has(id)) id = newId();
    const entry: Entry = { request: { ...draft, id }, terms, held: terms.holdFor !== undefined };
    this.entries.set(id, entry);
    this.update(entry, {});
    return entry;
  }

  update(entry: Entry, changes: Partial<Entry>): void {
    Object.assign(entry, changes);
    if (this.entries.has(entry.request.id)) this.write(() => saveEntry(this.home, entry));
  }

  /** The audit line comes first: after a crash in between, the request is answered again rather than never logged. */
  record(entry: Entry, outcome: Outcome, endedAt: number): void {
    const failure = recordOutcome(this.home, entry.terms, outcome, endedAt - entry.request.createdAt);
    this.update(entry, {
      request: abridged(entry.request),
      outcome,
      endedAt,
      uncertain: isUncertain(entry, outcome),
      cardIsStale: true,
    });
    this.write(() => this.prune());
    this.problem = failure ?? this.problem;
  }

  private prune(): void {
    const ended = this.all().filter((entry) => entry.outcome);
    ended.sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0));
    for (const [rank, entry] of ended.entries()) {
      if (rank < ENDED_KEPT && Date.now() - (entry.endedAt ?? 0) < ENDED_KEPT_FOR) continue;
      this.entries.delete(entry.request.id);
      removeEntry(this.home, entry);
    }
  }

  private write(change: () => void): void {
    try {
      change();
      const waits = this.all().some((entry) => !entry.outcome || entry.uncertain);
      if (waits !== this.marked) (waits ? setMark : removeMark)(this.home, DAEMON_MARK);
      this.marked = waits;
    } catch (error) {
      this.problem = messageOf(error);
    }
  }
}
