import { statSync } from 'node:fs';
import type { AnswerResult, ChannelHealth } from '../approval/channel.ts';
import type { Answer, Notice, Outcome, Request } from '../approval/request.ts';
import type { Sighting, Ticket } from '../approval/ticket.ts';
import { executable } from '../installation.ts';
import type { ModeScope } from '../state/modes.ts';

// A connection carries three lines of JSON: the daemon's greeting, one message, and its response.

export const PROTOCOL_VERSION = 1;

export interface Greeting {
  protocol: number;
  pid: number;
  build: string;
  installedAt: number;
}

export interface DaemonStatus {
  pid: number;
  build: { version: string; id: string };
  startedAt: number;
  waiting: number;
  /** Absent when Telegram is not set up. */
  channel?: ChannelHealth;
  /** The port of the resident hook, while it listens. */
  residentPort?: number;
  /** Lasting conditions besides the channel's. */
  problems: string[];
}

interface Operations {
  status: { takes: object; gives: DaemonStatus };
  /** With `handOver`, waiting requests are kept for the next daemon. */
  stop: { takes: { handOver?: boolean }; gives: null };
  /** Responds when the request ends. Closing the connection withdraws it. */
  ask: { takes: { ticket: Ticket }; gives: Outcome };
  saw: { takes: { sighting: Sighting }; gives: null };
  notify: { takes: { notice: Notice }; gives: null };
  'mode-changed': { takes: { scope: ModeScope }; gives: { withdrawn: number } };
  pending: { takes: object; gives: Request[] };
  answer: { takes: { id: string; answer: Answer; name: string }; gives: AnswerResult };
  telegram: { takes: { message: unknown }; gives: unknown };
}

export type Op = keyof Operations;
export type Message<Name extends Op = Op> = { [Each in Name]: { op: Each } & Operations[Each]['takes'] }[Name];
export type Result<Name extends Op> = Operations[Name]['gives'];

export interface Envelope {
  message: Message;
  /** The sender's Telegram variables, which a daemon started without them needs. */
  env?: Record<string, string | undefined>;
}

export type Response = { result: unknown } | { error: string; help?: string; exitCode?: 1 | 2 };

/** Of two different builds, the one installed later runs the daemon, so they never take turns replacing each other. */
export function installedAt(): number {
  return statSync(executable, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}
