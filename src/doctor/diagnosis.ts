import { isUserError, messageOf } from '../user-error.ts';

export type Topic = 'client' | 'settings' | 'hooks' | 'policy' | 'files' | 'export' | 'daemon' | 'telegram';

/** A `problem` means that calls go unchecked, are blocked, or that questions cannot reach the user. */
export type Diagnosis = { topic: Topic; message: string } & (
  | { level: 'ok' }
  | { level: 'warning' | 'problem'; fix: string }
);

export function ok(topic: Topic, message: string): Diagnosis {
  return { topic, level: 'ok', message };
}

export function warning(topic: Topic, message: string, fix: string): Diagnosis {
  return { topic, level: 'warning', message, fix };
}

export function problem(topic: Topic, message: string, fix: string): Diagnosis {
  return { topic, level: 'problem', message, fix };
}

/** `fix` stands in when the error brings no advice of its own. */
export function problemFrom(topic: Topic, error: unknown, fix: string): Diagnosis {
  return problem(topic, messageOf(error), (isUserError(error) && error.help) || fix);
}
