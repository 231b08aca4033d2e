import * as z from 'zod/mini';
import type { ChannelHealth } from '../approval/channel.ts';
import type { AnswerResult } from '../approval/outcome.ts';
import {
  activitySchema,
  answerSchema,
  type HookAnswer,
  noticeSchema,
  type Request,
  requestSchema,
} from '../approval/request.ts';
import type { Call } from '../core/action.ts';
import { isObject } from '../text/json.ts';
import { UserError } from '../user-error.ts';

const someText = z.optional(z.string());

const message = z.discriminatedUnion('op', [
  z.object({ op: z.literal('status') }),
  z.object({ op: z.literal('pending') }),
  /** With `handOver`, waiting requests are kept for the next daemon. */
  z.object({ op: z.literal('stop'), handOver: z.optional(z.boolean()) }),
  /** The response comes when the request ends. Closing the connection withdraws it. */
  z.object({ op: z.literal('ask'), request: requestSchema, call: z.optional(z.custom<Call>(isObject)) }),
  z.object({ op: z.literal('activity'), activity: activitySchema }),
  z.object({ op: z.literal('notify'), notice: noticeSchema }),
  z.object({ op: z.literal('mode-changed'), scope: z.object({ session: someText, project: someText }) }),
  /** From the terminal, by the user of that name. */
  z.object({ op: z.literal('answer'), id: z.string(), answer: answerSchema, name: z.string() }),
  /** For the channel itself, such as pairing. */
  z.object({ op: z.literal('channel'), message: z.unknown() }),
]);

/** `env` has the sender's credentials for the channel, which a daemon that was started without them needs. */
const envelope = z.object({ message, env: z.optional(z.record(z.string(), someText)) });

export type Envelope = z.infer<typeof envelope>;
export type Message = Envelope['message'];

export function parseEnvelope(value: unknown): Envelope {
  const parsed = envelope.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new UserError(`the daemon does not understand \`${parsed.error.issues[0]?.path.join('.') || 'this'}\``);
}

export interface DaemonStatus {
  pid: number;
  build: { version: string; id: string };
  startedAt: number;
  waiting: number;
  /** Absent when none is set up. */
  channel?: ChannelHealth;
  /** The port of the resident hook, while it listens. */
  residentPort?: number;
  /** Lasting conditions besides the channel's. */
  problems: string[];
}

/** What the daemon responds to each message. */
export interface Responses extends Record<Message['op'], unknown> {
  status: DaemonStatus;
  pending: Request[];
  ask: HookAnswer;
  'mode-changed': { withdrawn: number };
  answer: AnswerResult;
}
