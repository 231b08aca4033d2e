import type { RunSession, Totals } from './transcript-totals.ts';

export type FailureCode =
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

/** Rethrows whatever is not a way for a run to end. */
export function endingFor(error: unknown): Ending {
  if (error instanceof RunFailure) return { exit_reason: 'error', result: error.message, error: error.code };
  if (error instanceof Error && error.name === 'TimeoutError') return { exit_reason: 'timeout', result: '' };
  throw error;
}

export function resultOf(ending: Ending, startedAt: number, session?: RunSession, totals?: Totals): RunResult {
  const isAnswered = ending.exit_reason === 'stop';
  return {
    type: 'result',
    subtype: isAnswered ? 'success' : 'error_during_execution',
    is_error: !isAnswered,
    ...ending,
    session_id: session?.id ?? '',
    transcript_path: session?.transcript,
    ...totals,
    duration_ms: Date.now() - startedAt,
  };
}
