import type { Totals } from './transcript-totals.ts';

type FailureCode =
  | 'tmux_failed'
  | 'claude_missing'
  | 'hooks_disabled'
  | 'untrusted_folder'
  | 'not_logged_in'
  | 'dialog'
  | 'client_exited'
  | 'no_answer'
  | 'api_error'
  | 'interrupted';

/** Why a run ended without an answer. It is reported in the run's JSON. */
export class RunFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

export interface Ending {
  exit_reason: 'stop' | 'timeout' | 'error';
  /** Claude's last message, or the cause of an error. */
  result: string;
  error?: FailureCode;
}

/** The shape of `claude -p --output-format json`, less what only the client knows. */
export interface RunResult extends Ending, Partial<Totals> {
  type: 'result';
  subtype: 'success' | 'error_during_execution';
  is_error: boolean;
  session_id: string;
  transcript_path?: string;
  duration_ms: number;
}
