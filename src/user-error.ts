/** A failure that the user can mend. It is printed without a stack trace. */
export class UserError extends Error {
  override readonly name = 'UserError';

  constructor(
    message: string,
    /** What to do about it. */
    readonly help?: string,
    /** 1 when a check failed, 2 for bad usage or input. */
    readonly exitCode: 1 | 2 = 2,
  ) {
    super(message);
  }
}

/** Each bundle has its own copy of the class, so `instanceof` would miss some. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
