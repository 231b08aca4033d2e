import type { Mode } from '../state/modes.ts';
import type { Answer, Notice, Origin, Outcome, Person, Request } from './request.ts';

/** What a channel needs to find a card again after a restart. Plain JSON, stored with the request. */
export type Receipt = Record<string, string | number>;

export interface ChannelHealth {
  ok: boolean;
  /** `connected as @name`, or the lasting condition and its fix. Never holds the token. */
  detail: string;
}

/** A way to reach a person. */
export interface Channel {
  /**
   * Shows a request, retrying passing faults until `signal` aborts. Rejects, with a message that is safe to show,
   * when the person cannot be reached.
   */
  show(request: Request, signal: AbortSignal): Promise<Receipt>;
  /** Rewrites the card with how it ended. A later call corrects an earlier one. Never rejects. */
  close(request: Request, receipt: Receipt, outcome: Outcome): Promise<void>;
  notify(notice: Notice): void;
  /** Whether every answer given since `time` has been received. `on_timeout: allow` depends on it. */
  heardAllSince(time: number): boolean;
  health(): ChannelHealth;
  stop(): Promise<void>;
}

export interface Tracked {
  request: Request;
  receipt?: Receipt;
  /** Absent while it waits. */
  outcome?: Outcome;
}

export type AnswerResult =
  /** `learned` is the rule that Allow All saved, as YAML. */
  | { status: 'accepted'; learned?: string }
  | { status: 'ended'; outcome: Outcome }
  /** The request still waits: not an approver, an answer of the wrong kind, or the rule could not be saved. */
  | { status: 'refused'; why: string }
  | { status: 'unknown' };

export type { Mode };

export interface SessionSummary {
  origin: Origin;
  mode: Mode;
  lastSeen: number;
}

/** What a channel may do on a person's behalf. */
export interface Switchboard {
  /** Waiting requests and recently ended ones, oldest first. */
  requests(): Tracked[];
  /** Checks `approvers`. The channel has already checked that the person may answer at all. */
  answer(id: string, answer: Answer, by: Person): Promise<AnswerResult>;
  /** Removes the rule that Allow All saved for this request. */
  undo(id: string, by: Person): Promise<AnswerResult>;
  sessions(): SessionSummary[];
  /** The mode that holds everywhere. */
  mode(): Mode;
  setMode(mode: Mode): Promise<void>;
  /** The latest entries of the audit log, a line each, redacted. */
  recentLog(count: number): Promise<string[]>;
}
