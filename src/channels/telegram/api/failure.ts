import { GrammyError, HttpError } from 'grammy';
import type { ResponseParameters } from 'grammy/types';
import { redact } from '../../../secrets/redact.ts';
import { visibleLine } from '../../../text/visible.ts';
import { UserError } from '../../../user-error.ts';

type Kind =
  /** The network or a server's fault: worth another try. */
  | 'passing'
  | 'flood'
  | 'token'
  | 'webhook'
  | 'conflict'
  | 'chat'
  /** The chat takes text, but no files. */
  | 'files'
  | 'moved'
  | 'thread'
  | 'markup'
  | 'unchanged'
  | 'refused';

/** A failed call. Unlike grammY's errors it holds neither the token nor the message that was being sent. */
export class Failure extends UserError {
  constructor(
    readonly kind: Kind,
    message: string,
    help?: string,
    readonly parameters: ResponseParameters = {},
  ) {
    super(message, help, 1);
  }

  /** Whether it is worth reporting, after this many failures in a row. */
  lasts(failures: number): boolean {
    if (this.kind === 'flood') return (this.parameters.retry_after ?? 0) > 60;
    return this.kind === 'passing'
      ? failures >= 3
      : ['token', 'webhook', 'conflict', 'chat', 'files'].includes(this.kind);
  }

  /** The condition and its fix, on one line. */
  get detail(): string {
    return this.help ? `${this.message}; ${this.help}` : this.message;
  }
}

export const REMOVED = new Failure(
  'chat',
  'the bot is blocked or was removed from the chat',
  'let it back in, or run `afk setup`',
);

/** Matched against `<code> <description>`; the first row wins. */
const REFUSALS: [pattern: RegExp, kind: Kind, message: string, help?: string][] = [
  [/^429/, 'flood', 'Telegram asks for fewer messages'],
  [/^40[14]/, 'token', 'Telegram does not accept the bot token', 'run `afk setup`'],
  [
    /^409.*webhook/i,
    'webhook',
    "a webhook takes this bot's updates",
    'run `afk setup` to remove it or use another bot',
  ],
  [/^409/, 'conflict', 'another program is polling this bot', 'give each machine a bot of its own'],
  [
    /^40[03].*(send documents|SEND_(DOCS|MEDIA)_FORBIDDEN)/,
    'files',
    'the bot may not send files, which a very long call needs',
    'change its permissions',
  ],
  [/^403/, 'chat', REMOVED.message, REMOVED.help],
  [/^400.*upgraded to a supergroup/, 'moved', 'the group has a new id'],
  [
    /^400.*(rights to send|CHAT_WRITE_FORBIDDEN)/,
    'chat',
    'the bot may not write in the chat',
    'change its permissions',
  ],
  [/^400.*chat not found/, 'chat', 'Telegram does not know the paired chat', 'run `afk setup`'],
  [/^400.*(thread not found|TOPIC_(CLOSED|DELETED))/, 'thread', 'the topic is closed or gone'],
  [/^400.*(parse entities|ENTITIES_TOO_LONG)/, 'markup', 'Telegram refused the formatting'],
  [/^400.*not modified/, 'unchanged', 'the message is unchanged'],
  [/^4(?!08)/, 'refused', 'Telegram refused the request'],
];

export function failureOf(error: unknown): Failure {
  if (error instanceof GrammyError) {
    const said = visibleLine(redact(`${error.error_code} ${error.description}`), 120);
    const [, kind = 'passing', message = 'Telegram has a fault', help] = REFUSALS.find(([row]) => row.test(said)) ?? [];
    return new Failure(kind, `${message} (${said})`, help, error.parameters);
  }
  const { code, type } = ((error instanceof HttpError && error.error) || {}) as { code?: string; type?: string };
  const cause = code ?? (type === 'invalid-json' ? 'the answer is not JSON' : 'no answer');
  const help = /CERT|SIGNATURE/.test(cause)
    ? 'if a proxy inspects TLS, name it in `telegram_proxy`'
    : 'check the network and any proxy';
  return new Failure('passing', `cannot reach Telegram (${cause})`, help);
}

/** Doubles from a quarter of a second, and stays far below the life of an unfetched tap. */
export function backoff(failures: number): number {
  return Math.min(15_000, 125 * 2 ** failures);
}
