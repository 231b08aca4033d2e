import type { Verdict } from '../core/verdict.ts';
import type { Request } from './request.ts';

type WithoutId<Each> = Each extends unknown ? Omit<Each, 'id'> : never;

export type Draft = WithoutId<Request>;

/** The tool call that a request is about. */
export interface Subject {
  /** The id of its line in the audit log. */
  auditId: string;
  toolUseId?: string;
  /** Of the whole call, so that an approval can never pass to a different one. */
  digest: string;
  verdict: Verdict;
  permissionMode?: string;
}

/** How a request is to be asked. */
export interface Terms {
  /** The same for a hook that reconnects and for the twin of a hook that is installed twice. */
  key: string;
  /** Absent for a follow-up. */
  subject?: Subject;
  promptId?: string;
  /** `gate` is PreToolUse, before any dialog; `dialog` is PermissionRequest; `idle` is between turns. */
  stage: 'gate' | 'dialog' | 'idle';
  /** Whether there is a terminal, and if so whether it shows the question now or only once the hook gives it up. */
  terminal: 'showing' | 'later' | 'none';
  /** It is asked in every mode. */
  pinned: boolean;
  /** At the desk, how long the terminal has it alone (`away_after`). */
  holdFor?: number;
  /** When the hook has to answer, whatever the request's own deadline. */
  cutoff: number;
}

/** What a waiting hook hands in. */
export interface Ticket extends Terms {
  draft: Draft;
}

/**
 * A later event, which shows what became of a session's requests. `time` is when the calls began to run or were
 * refused; for a prompt or the end of a turn, no dialog from before it is still open.
 */
export type Sighting = { sessionId: string } & (
  | { kind: 'calls-done'; toolUseIds: string[]; ran: boolean; time: number }
  | { kind: 'prompt' | 'stop'; time: number; promptId?: string }
  | { kind: 'session-end' }
);
