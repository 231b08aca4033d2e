import { setImmediate } from 'node:timers/promises';
import { InputFile } from 'grammy';
import type { InlineKeyboardButton, Message, Opts } from 'grammy/types';
import { atMost, pause } from '../../../state/pause.ts';
import type { BotSettings } from '../settings.ts';
import type { Client } from './client.ts';
import { backoff, Failure } from './failure.ts';
import { withoutMarkup } from './html.ts';
import { Lane, type Priority } from './lane.ts';

/** No piece ends between the halves of a surrogate pair. */
export function* piecesOf(text: string, length: number): Iterable<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + length - Number((text.codePointAt(start + length - 1) ?? 0) > 0xffff);
    yield text.slice(start, end);
  }
}

/** A piece at each turn of the event loop, so that a large edit neither holds up the daemon nor is in memory twice. */
async function* bytesOf(paragraphs: string[]): AsyncIterable<Buffer> {
  for (const [index, text] of paragraphs.entries()) {
    if (index > 0) yield Buffer.from('\n\n');
    for (const piece of piecesOf(text, 32_768)) yield setImmediate(Buffer.from(piece));
  }
}

export interface Content {
  html: string;
  buttons?: InlineKeyboardButton[][];
}

export interface Attachment {
  name: string;
  /** A file has an empty line between them. They stay apart until then, since one may be very long. */
  paragraphs: string[];
}

/** Where a message stands, and when Telegram took it, in seconds by Telegram's clock. */
export type MessagePlace = { chat: number; message: number; thread: number; date: number };

export interface SendOptions {
  priority: Priority;
  /** The paired chat, unless given. */
  chat?: number;
  thread?: number;
  replyTo?: number;
  silent?: boolean;
  /** Passing faults are retried until it aborts, or for `patience` milliseconds. */
  signal?: AbortSignal;
  patience?: number;
  onThreadGone?(): void;
}

/** What may change between one try and the next. */
interface Attempt {
  chat: number;
  thread?: number;
  plain: boolean;
}

export const UNPAIRED = new Failure('chat', 'no Telegram chat is paired', 'run `afk setup`');
const CLOSED = new Failure('refused', 'the Telegram channel was closed');

export function placeOf(message: Pick<Message, 'chat' | 'message_id' | 'message_thread_id' | 'date'>): MessagePlace {
  return {
    chat: message.chat.id,
    message: message.message_id,
    thread: message.message_thread_id ?? 0,
    date: message.date,
  };
}

function textOf(
  { html, buttons = [] }: Content,
  plain: boolean,
): Pick<Opts<'editMessageText'>, 'link_preview_options' | 'reply_markup'> & { text: string } {
  return {
    ...(plain ? { text: withoutMarkup(html) } : { text: html, parse_mode: 'HTML' as const }),
    // Otherwise Telegram would fetch a URL from a command that nobody has approved.
    link_preview_options: { is_disabled: true },
    ...(buttons.length > 0 && { reply_markup: { inline_keyboard: buttons } }),
  };
}

function addressOf({ chat, thread }: Attempt, { replyTo, silent }: SendOptions): Omit<Opts<'sendMessage'>, 'text'> {
  return {
    chat_id: chat,
    message_thread_id: thread || undefined,
    disable_notification: silent,
    reply_parameters: replyTo ? { message_id: replyTo, allow_sending_without_reply: true } : undefined,
  };
}

/** Everything that the bot says, queued by chat, with a remedy for each way that it can fail. */
export class Outbox {
  /** The latest lasting fault in writing to the paired chat, until a message gets through. */
  failure?: Failure;
  private failures = 0;
  private readonly lanes = new Map<number, Record<'send' | 'edit', Lane>>();
  private readonly underway = new Set<Promise<unknown>>();
  private readonly naps = new Set<AbortController>();
  private closed = false;

  constructor(
    private readonly client: Client,
    private readonly settings: BotSettings,
    private readonly log: (line: string) => void,
  ) {}

  async send(content: Content, options: SendOptions): Promise<MessagePlace> {
    const sent = await this.deliver('send', options, (attempt) =>
      this.client.call('sendMessage', { ...addressOf(attempt, options), ...textOf(content, attempt.plain) }),
    );
    return placeOf(sent);
  }

  async upload({ name, paragraphs }: Attachment, caption: string, options: SendOptions): Promise<void> {
    await this.deliver('send', options, (attempt) => {
      const document = new InputFile(bytesOf(paragraphs), name);
      return this.client.call('sendDocument', { ...addressOf(attempt, options), document, caption });
    });
  }

  /** Resolves with whether the message now has this content. */
  edit({ chat, message }: MessagePlace, content: Content, priority: Priority): Promise<boolean> {
    const edited = this.deliver('edit', { priority, chat, patience: 3_600_000 }, ({ plain }) =>
      this.client.call('editMessageText', { chat_id: chat, message_id: message, ...textOf(content, plain) }),
    );
    return edited.then(
      () => true,
      (failure: Failure) => failure.kind === 'unchanged',
    );
  }

  async openTopic(name: string): Promise<number> {
    const topic = await this.deliver('send', { priority: 'approval', patience: 0 }, ({ chat }) =>
      this.client.call('createForumTopic', { chat_id: chat, name }),
    );
    return topic.message_thread_id;
  }

  /** Answers a person's message. Nothing depends on it arriving. */
  reply(to: Message, content: string | Content): void {
    const { chat, message, thread } = placeOf(to);
    const options = { chat, replyTo: message, thread: to.is_topic_message ? thread : 0, patience: 60_000 };
    this.send(typeof content === 'string' ? { html: content } : content, { priority: 'reply', ...options }).catch(
      () => {},
    );
  }

  /** Stops a button's spinner. Telegram refuses this after a few seconds, so it is tried once. */
  toast(callback: string, text: string, isAlert: boolean): void {
    const payload = { callback_query_id: callback, text, show_alert: isAlert };
    this.track(this.client.call('answerCallbackQuery', payload)).catch(() => {});
  }

  /** A fault of the network is news only while something is still being tried. */
  condition(): Failure | undefined {
    const isIdle = this.underway.size === 0 && this.naps.size === 0;
    return isIdle && (this.failure?.kind === 'passing' || this.failure?.kind === 'flood') ? undefined : this.failure;
  }

  /** Gives what is under way a moment to finish, and fails the rest. */
  async close(): Promise<void> {
    await atMost(2000, this.settled());
    this.closed = true;
    for (const nap of this.naps) nap.abort();
    for (const { send, edit } of this.lanes.values()) for (const lane of [send, edit]) lane.flush();
  }

  /** Resolves once nothing is under way. */
  async settled(): Promise<void> {
    do {
      await Promise.allSettled(this.underway);
      // One edit can be followed by another that waited for it.
      await pause(0);
    } while (this.underway.size > 0);
  }

  private track<Result>(work: Promise<Result>): Promise<Result> {
    this.underway.add(work);
    return work.finally(() => this.underway.delete(work));
  }

  private lanesOf(chat: number): Record<'send' | 'edit', Lane> {
    const lanes = this.lanes.get(chat) ?? { send: new Lane(chat), edit: new Lane(chat) };
    this.lanes.set(chat, lanes);
    return lanes;
  }

  private async deliver<Result>(
    lane: 'send' | 'edit',
    options: SendOptions,
    call: (attempt: Attempt) => Promise<Result>,
  ): Promise<Result> {
    const { priority, signal, patience = Number.POSITIVE_INFINITY, chat = this.settings.chat() } = options;
    if (!chat) throw UNPAIRED;
    const attempt: Attempt = { chat, thread: options.thread, plain: false };
    const giveUpAt = Date.now() + patience;
    const work = (): Promise<Result> =>
      this.closed ? Promise.reject(CLOSED) : this.observe(attempt.chat, call(attempt));
    for (let failures = 1; !this.closed; failures++) {
      try {
        return await this.track(this.lanesOf(attempt.chat)[lane].run(priority, work, signal));
      } catch (failure) {
        if (!(failure instanceof Failure))
          throw this.failure ?? new Failure('passing', 'the message was not sent in time');
        const { kind, parameters } = failure;
        if (kind === 'markup' && !attempt.plain) attempt.plain = true;
        else if (kind === 'thread' && attempt.thread) {
          attempt.thread = undefined;
          options.onThreadGone?.();
        } else if (parameters.migrate_to_chat_id && parameters.migrate_to_chat_id !== attempt.chat && lane === 'send') {
          await this.settings.move(attempt.chat, parameters.migrate_to_chat_id);
          attempt.chat = parameters.migrate_to_chat_id;
        } else if (kind === 'passing' && Date.now() < giveUpAt) await this.nap(backoff(failures), signal);
        else if (kind !== 'flood') throw failure;
      }
    }
    throw CLOSED;
  }

  /** Notes what a call's result says about the chat, before the lane starts its next job. */
  private async observe<Result>(chat: number, call: Promise<Result>): Promise<Result> {
    try {
      const result = await call;
      this.failure = undefined;
      this.failures = 0;
      return result;
    } catch (error) {
      const failure = error as Failure;
      if (failure.kind !== 'unchanged') this.log(`sending: ${failure.message}`);
      if (failure.lasts(++this.failures) && chat === this.settings.chat()) this.failure = failure;
      if (failure.kind === 'flood') {
        for (const lane of Object.values(this.lanesOf(chat))) lane.hold((failure.parameters.retry_after || 1) * 1000);
      }
      throw failure;
    }
  }

  private async nap(milliseconds: number, signal?: AbortSignal): Promise<void> {
    if (this.closed || signal?.aborted) return;
    const nap = new AbortController();
    const end = (): void => nap.abort();
    this.naps.add(nap);
    signal?.addEventListener('abort', end);
    await pause(milliseconds, nap.signal);
    signal?.removeEventListener('abort', end);
    this.naps.delete(nap);
  }
}
