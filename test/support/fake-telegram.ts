import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readAll } from 'node:stream/consumers';
import { FakeBot, type Params, type Sent, type Tap } from './fake-telegram-bot.ts';
import { Refusal, readMultipart } from './fake-telegram-markup.ts';
import { until } from './sandbox.ts';

export type { Sent };

export const OWNER = { id: 4242, is_bot: false, first_name: 'Owner' };
export const STRANGER = { id: 777, is_bot: false, first_name: 'Stranger' };

export type Fault =
  | { code: number; description?: string; parameters?: object }
  /** `lose-response` carries the request out and then resets the connection. */
  | 'reset'
  | 'hang'
  | 'not-json'
  | 'lose-response';

interface Speech {
  from?: { id: number; first_name: string };
  chat?: number;
  /** Milliseconds since it was sent. */
  age?: number;
  /** Further fields of the message. */
  extra?: object;
}

/** A strict Bot API on loopback, and the person at the other end. */
export class FakeTelegram extends FakeBot {
  get token(): string {
    return `${this.bot.id}:${'fake-Token_'.repeat(3)}00`;
  }
  /** Every request with the right token, in order. */
  readonly calls: { method: string; params: Params }[] = [];
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private readonly history: Params[] = [];
  private faults: { method: string; fault: Fault; times: number }[] = [];

  /** `chat` is the owner's private chat unless it is negative, which makes it a group. */
  static async start(chat: number = OWNER.id): Promise<FakeTelegram> {
    const fake = new FakeTelegram(chat);
    await once(fake.server.listen(0, '127.0.0.1'), 'listening');
    return fake;
  }

  private constructor(readonly chat: number) {
    super();
    this.chats.set(chat, {});
    this.server.keepAliveTimeout = 0;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The content of `~/.afk/config.json` that connects to this server. */
  get config() {
    return { telegram_bot_token: this.token, telegram_chat_id: this.chat, telegram_api_root: this.url };
  }

  /** Whether a long poll is open now. */
  get polling(): boolean {
    return this.poll !== undefined;
  }

  async stop(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  /** Waits for the newest message that holds `wanted`. */
  message(wanted: string | RegExp, milliseconds?: number): Promise<Sent> {
    return until(() => this.messages.findLast((message) => holds(message, wanted)), milliseconds);
  }

  /** Waits for the newest message that has buttons and holds `wanted`. */
  card(wanted: string | RegExp = '', milliseconds?: number): Promise<Sent> {
    return until(() => this.messages.findLast((sent) => sent.buttons.length > 0 && holds(sent, wanted)), milliseconds);
  }

  /** Waits until the card has been edited to hold `wanted`, as text or as a button's label. */
  async shows(card: Sent, wanted: string | RegExp): Promise<Sent> {
    await until(() => holds(card, wanted) || card.buttons.some(({ text }) => text === wanted));
    return card;
  }

  /** Presses a button. Pass a copy of the card (`{ ...card }`) to press one that has since been removed. */
  tap(card: Sent, label: string, from: Speech['from'] = OWNER): Tap {
    const button = card.buttons.find(({ text }) => text === label);
    if (!button) throw new Error(`no button "${label}" among: ${card.buttons.map(({ text }) => text).join(', ')}`);
    const tap = { id: `tap${this.taps.size + 1}` };
    this.taps.set(tap.id, tap);
    this.deliver('callback_query', { ...tap, from, message: this.wire(card), data: button.callback_data });
    return tap;
  }

  /** Waits for what the bot shows in return for a tap. */
  async toast(tap: Tap): Promise<string> {
    await until(() => tap.toast !== undefined);
    return tap.toast ?? '';
  }

  say(text: string | undefined, { from = OWNER, chat = this.chat, age = 0, extra }: Speech = {}): void {
    if (!this.chats.has(chat)) this.chats.set(chat, {});
    const date = Math.floor((Date.now() - age) / 1000);
    this.deliver('message', { message_id: ++this.lastId, date, chat: this.chatOf(chat), from, text, ...extra });
  }

  reply(to: Sent, text: string, speech: Speech = {}): void {
    const topic = to.thread && { message_thread_id: to.thread, is_topic_message: true };
    this.say(text, { chat: to.chat, ...speech, extra: { reply_to_message: this.wire(to), ...topic, ...speech.extra } });
  }

  /** Queues an update of any kind. */
  deliver(kind: string, content: object): void {
    this.history.push(this.push(kind, content));
  }

  /** Delivers every update so far again, as after a crash before they were confirmed. */
  replay(): void {
    this.queue = this.history.map((update) => ({ update, at: Date.now() }));
    this.poll?.wake();
  }

  /** Ages the updates that have not been fetched. Taps are dropped after 150 seconds. */
  age(milliseconds: number): void {
    for (const entry of this.queue) entry.at -= milliseconds;
  }

  /** Turns the group into a supergroup with a new id. */
  migrate(to: number): void {
    this.chats.set(this.chat, { movedTo: to }).set(to, {});
  }

  /** Fails the next calls of `method` (`*` for all), the open poll among them. Returns a function that ends the fault. */
  fail(method: string, fault: Fault, times = 1): () => void {
    const entry = { method, fault, times };
    this.faults.push(entry);
    if (this.poll && fault !== 'lose-response' && ['*', 'getUpdates'].includes(method)) {
      this.poll.fail(this.takeFault('getUpdates'));
    }
    return () => {
      entry.times = 0;
    };
  }

  private takeFault(method: string): Fault | undefined {
    this.faults = this.faults.filter(({ times }) => times > 0);
    const entry = this.faults.find((fault) => fault.method === method || fault.method === '*');
    if (entry) entry.times--;
    return entry?.fault;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const send = (status: number, body: object) => response.writeHead(status).end(JSON.stringify(body));
    try {
      const [, token, method = ''] = /^\/bot([^/]*)\/(\w+)/.exec(request.url ?? '') ?? [];
      const body = await readAll(request);
      if (token !== this.token) throw new Refusal(401, 'Unauthorized');
      const boundary = /boundary=(.+)/.exec(request.headers['content-type'] ?? '')?.[1];
      const params = boundary ? readMultipart(body, boundary) : JSON.parse(body || '{}');
      this.calls.push({ method, params });
      const fault = this.takeFault(method);
      if (fault && fault !== 'lose-response') throw fault;
      const handler = this.methods[method];
      if (!handler) throw new Refusal(404, 'Not Found');
      const result = await handler(params, gone.signal);
      if (fault) throw 'reset';
      send(200, { ok: true, result });
    } catch (thrown) {
      const fault = thrown as Fault | Refusal;
      if (fault === 'hang') return;
      if (fault === 'not-json') response.writeHead(502).end('<html>Bad Gateway</html>');
      else if (typeof fault === 'string' || typeof fault.code !== 'number') response.destroy();
      else {
        const description = fault instanceof Refusal ? fault.message : (fault.description ?? 'Injected fault');
        send(fault.code, { ok: false, error_code: fault.code, description, parameters: fault.parameters });
      }
    }
  }
}

function holds({ text }: Sent, wanted: string | RegExp): boolean {
  return typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text);
}
