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
