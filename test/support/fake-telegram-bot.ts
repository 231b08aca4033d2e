import { type Button, badRequest, Refusal, readButtons, readText } from './fake-telegram-markup.ts';

// biome-ignore lint/suspicious/noExplicitAny: the parameters of a request are whatever the client sent
export type Params = Record<string, any>;

/** A message from the bot. Edits change it in place. */
export interface Sent {
  id: number;
  chat: number;
  thread?: number;
  replyTo?: number;
  /** As a person reads it. */
  text: string;
  /** As it was sent. */
  source: string;
  buttons: Button[];
  document?: { name: string; content: string };
  silent: boolean;
}

export interface Tap {
  id: string;
  /** What the bot showed in return; undefined while the spinner turns. */
  toast?: string;
}

interface Chat {
  /** Present in a forum. */
  topics?: Map<number, string>;
  movedTo?: number;
}

export const BOT = { id: 7000000001, is_bot: true, first_name: 'afk', username: 'afk_test_bot' };
const TAP_LIFE = 150_000;

/** The Bot API's methods and state, without the HTTP. */
export class FakeBot {
  bot = BOT;
  readonly messages: Sent[] = [];
  readonly chats = new Map<number, Chat>();
  readonly taps = new Map<string, Tap>();
  commands: { command: string }[] = [];
  webhook = '';
  /** Polls that were ended by a newer one. */
  conflicts = 0;
  /** Requests refused for coming too fast. */
  floods = 0;
  protected queue: { update: Params; at: number }[] = [];
  protected poll?: { wake(): void; fail(error: unknown): void };
  protected lastId = 0;
  private allowed?: string[];
  private lastUpdate = 1000;
  private readonly stamps = new Map<string, number[]>();

  protected push(kind: string, content: object): Params {
    const update = { update_id: ++this.lastUpdate, [kind]: content };
    if (this.allowed?.includes(kind) !== false) this.queue.push({ update, at: Date.now() });
    this.poll?.wake();
    return update;
  }

  protected chatOf(id: number) {
    return { id, type: id > 0 ? 'private' : 'supergroup', ...(this.chats.get(id)?.topics && { is_forum: true }) };
  }

  wire({ id, chat, text, thread, buttons }: Sent) {
    return {
      message_id: id,
      date: Math.floor(Date.now() / 1000),
      chat: this.chatOf(chat),
      from: this.bot,
      text,
      ...(thread && { message_thread_id: thread, is_topic_message: true }),
      ...(buttons.length > 0 && { reply_markup: { inline_keyboard: [buttons] } }),
    };
  }

  protected readonly methods: Record<string, (params: Params, gone: AbortSignal) => unknown> = {
    getMe: () => this.bot,
    getWebhookInfo: () => ({ url: this.webhook, pending_update_count: this.queue.length }),
    deleteWebhook: () => {
      this.webhook = '';
      return true;
    },
    setMyCommands: ({ commands }) => {
      this.commands = commands;
      return true;
    },
    getUpdates: (params, gone) => this.getUpdates(params, gone),
    sendMessage: (params) => this.send(params, this.body(params)),
    sendDocument: (params) => {
      if (!params.document?.content) throw badRequest('file must be non-empty');
      const source = params.caption ?? '';
      const text = readText(source, params.parse_mode, 1024);
      return this.send(params, { text, source, buttons: readButtons(params.reply_markup), document: params.document });
    },
    editMessageText: (params) => {
      this.admit(params, 'edit');
      const message = this.messages.find(({ id, chat }) => id === params.message_id && chat === Number(params.chat_id));
      if (!message) throw badRequest('message to edit not found');
      const body = this.body(params);
      if (body.source === message.source && JSON.stringify(body.buttons) === JSON.stringify(message.buttons)) {
        throw badRequest(
          'message is not modified: specified new message content and reply markup are exactly the same',
        );
      }
      return this.wire(Object.assign(message, body));
    },
    answerCallbackQuery: ({ callback_query_id: id, text = '' }) => {
      const tap = this.taps.get(id);
      if (!tap || tap.toast !== undefined) {
        throw badRequest('query is too old and response timeout expired or query ID is invalid');
      }
      if (text.length > 200) throw badRequest('MESSAGE_TOO_LONG');
      tap.toast = readText(text, undefined, 200);
      return true;
    },
    createForumTopic: (params) => {
      const { topics } = this.admit(params, 'send');
      if (!topics) throw badRequest('the chat is not a forum');
      if (!params.name || params.name.length > 128) throw badRequest('TOPIC_TITLE_INVALID');
      topics.set(++this.lastId, params.name);
      return { message_thread_id: this.lastId, name: params.name };
    },
  };

  private body(params: Params) {
    const text = readText(params.text ?? '', params.parse_mode, 4096);
    if (!text) throw badRequest('message text is empty');
    // Stricter than Telegram, which would go and fetch the link.
    if (!params.link_preview_options?.is_disabled) throw badRequest('link previews are not disabled');
    return { text, source: params.text, buttons: readButtons(params.reply_markup) };
  }

  private send(params: Params, body: Pick<Sent, 'text' | 'source' | 'buttons' | 'document'>) {
    const { topics } = this.admit(params, 'send');
    const thread = params.message_thread_id;
    if (thread && !topics?.has(thread)) throw badRequest('message thread not found');
    const message = {
      ...body,
      id: ++this.lastId,
      chat: Number(params.chat_id),
      thread,
      replyTo: params.reply_parameters?.message_id,
      silent: params.disable_notification === true,
    };
    this.messages.push(message);
    return this.wire(message);
  }

  /** Checks the chat and the rate: one a second with bursts of ten, and twenty a minute in a group. */
  private admit({ chat_id }: Params, lane: 'send' | 'edit'): Chat {
    const chat = this.chats.get(Number(chat_id));
    if (!chat) throw badRequest('chat not found');
    if (chat.movedTo) {
      throw badRequest('group chat was upgraded to a supergroup chat', { migrate_to_chat_id: chat.movedTo });
    }
    const stamps = this.stamps.get(lane + chat_id) ?? [];
    const free = Math.max((stamps.at(-10) ?? 0) + 10_000, chat_id < 0 ? (stamps.at(-20) ?? 0) + 60_000 : 0);
    const retry_after = Math.ceil((free - Date.now()) / 1000);
    if (retry_after > 0) {
      this.floods++;
      throw new Refusal(429, `Too Many Requests: retry after ${retry_after}`, { retry_after });
    }
    this.stamps.set(lane + chat_id, [...stamps.slice(-19), Date.now()]);
    return chat;
  }

  private async getUpdates({ offset = 0, limit = 100, timeout = 0, allowed_updates }: Params, gone: AbortSignal) {
    if (this.webhook) throw new Refusal(409, "Conflict: can't use getUpdates method while webhook is active");
    if (this.poll) {
      this.conflicts++;
      this.poll.fail(new Refusal(409, 'Conflict: terminated by other getUpdates request'));
    }
    this.allowed = allowed_updates ?? this.allowed;
    this.queue = this.queue.filter(
      ({ update, at }) => update.update_id >= offset && !(update.callback_query && Date.now() - at > TAP_LIFE),
    );
    if (this.queue.length === 0 && timeout > 0 && !gone.aborted) await this.hold(Math.min(timeout, 50) * 1000, gone);
    return this.queue.slice(0, limit).map(({ update }) => update);
  }

  private hold(milliseconds: number, gone: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = (settle: () => void) => {
        clearTimeout(timer);
        if (this.poll === poll) this.poll = undefined;
        settle();
      };
      const poll = { wake: () => end(resolve), fail: (error: unknown) => end(() => reject(error)) };
      const timer = setTimeout(poll.wake, milliseconds);
      gone.addEventListener('abort', poll.wake);
      this.poll = poll;
    });
  }
}
