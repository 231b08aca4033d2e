import type { Person } from '../core/person.ts';
import type { SessionWork } from '../state/audit/work.ts';
import type { Mode } from '../state/modes.ts';
import type { Card } from './card/card.ts';
import type { Feedback } from './card/responses.ts';
import type { Notice, Origin, Receipt, Request } from './request.ts';

export interface ChannelHealth {
  ok: boolean;
  /** `connected as @name`, or the lasting condition and its fix. It never holds a credential. */
  detail: string;
}

/** A way to reach a person who is away. */
export interface Channel {
  /**
   * Shows a card, retrying passing faults until `signal` aborts. Rejects, with a message that is safe to show, when
   * nobody who may answer it can be reached.
   */
  show(card: Card, signal: AbortSignal): Promise<Receipt>;
  /** Redraws a card. Updates of one card take effect in order. Never rejects. */
  update(receipt: Receipt, card: Card): Promise<void>;
  notify(notice: Notice): void;
  /** Whether every answer given between two times has been received. `on_timeout: allow` depends on it. */
  heardAll(from: number, until: number): boolean;
  health(): ChannelHealth;
  stop(): Promise<void>;
}

/** The channel, or why there is none although one is set up. With neither, only the terminal can answer. */
export interface ChannelLink {
  channel?: Channel;
  problem?: string;
}

export interface SessionSummary {
  origin: Origin;
  mode: Mode;
  lastSeen: number;
  /** `working` is also what a session counts as when nothing shows that it is idle. */
  activity: 'working' | 'asking' | 'idle' | 'paused';
}

export type SteeringCommand = 'pause' | 'resume' | 'stop';

/** What a channel may see and do on a person's behalf. It has already checked that the person may answer at all. */
export interface Inbox {
  /** Waiting requests and recently ended ones, oldest first. */
  requests(): Request[];
  /** `action` is that of one of the card's buttons. It comes back from the network, so it may be anything. */
  press(id: string, action: string, by: Person): Promise<Feedback>;
  /** Answers a card in words. */
  reply(id: string, text: string, by: Person): Promise<Feedback>;
  /** The most recently used comes first. */
  sessions(): SessionSummary[];
  /** Gives a session a message, whatever it is doing. */
  tell(session: SessionSummary, text: string): Feedback;
  /** Resolves with what became of the session, in a sentence. */
  steer(session: SessionSummary, command: SteeringCommand, by: Person): Promise<string>;
  /** The mode that holds everywhere. */
  mode(): Mode;
  /** When that mode ends, if it was set for a time. */
  modeEnds(): number | undefined;
  setMode(mode: Mode, until?: number): Promise<void>;
  /** What each session did since a time, the most recently active first. */
  work(since: number): Promise<SessionWork[]>;
  /** Someone who may answer has written, so they are awake. */
  personSeen(): void;
  /** The latest entries of the audit log, a line each, redacted. */
  recentLog(count: number): Promise<string[]>;
}
