import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { Message, User } from 'grammy/types';
import { done, type Feedback } from '../../approval/card/responses.ts';
import type { ChannelHealth } from '../../approval/channel.ts';
import { updateConfig } from '../../state/config.ts';
import { atMost } from '../../state/pause.ts';
import { formatDuration } from '../../text/duration.ts';
import { UserError } from '../../user-error.ts';
import { type Bot, mayAnswer, notPermitted, personOf, type Tap } from './answers.ts';
import { placeOf } from './api/outbox.ts';
import { buttonData, line } from './markup.ts';
import { commandIn } from './messages.ts';

/** What `afk setup` and `afk telegram test` ask of the daemon's poller, and what each gives back. */
export interface Controls {
  invite: { message: { milliseconds: number }; result: { code: string } };
  /** Waits for the latest invitation to be taken up. */
  pair: { message: object; result: Paired };
  /** Sends a card, and waits for its button unless `milliseconds` is 0. */
  test: { message: { milliseconds: number }; result: { chat: number; health: ChannelHealth; tappedBy?: string } };
}

type Order = { [Action in keyof Controls]: { action: Action } & Controls[Action]['message'] }[keyof Controls];

/** `name` is the group's title, or the person's. */
type Paired = { chat: number; name: string };

/** Anyone can write to a bot, so a chat is paired only by a random code that works once and expires. */
interface Invitation {
  code?: string;
  expiresAt: number;
  paired: Promise<Paired>;
}

/** Pairs a chat, and sends test cards. */
export class Control {
  private invitation?: Invitation;
  private accept?: (result: Promise<Paired>) => void;
  private readonly tests = new Map<string, (name: string) => void>();

  constructor(
    private readonly bot: Bot,
    private readonly health: () => ChannelHealth,
  ) {}

  async handle(message: unknown, signal: AbortSignal): Promise<Controls[keyof Controls]['result']> {
    const order = message as Order | undefined;
    if (order?.action === 'invite') return this.invite(Number(order.milliseconds) || 0);
    if (order?.action === 'pair') return this.pair(signal);
    if (order?.action === 'test') return this.test(Number(order.milliseconds) || 0, signal);
    throw new UserError('the daemon does not know this Telegram request', 'run `afk daemon stop` and try again');
  }

  /** Whether this message carried the code of the invitation. */
  takesCode(message: Message): boolean {
    const { invitation } = this;
    const command = commandIn(message.text);
    if (!invitation || Date.now() > invitation.expiresAt) return false;
    if (command?.name !== 'start' || command.argument !== invitation.code) return false;
    if (message.from && !message.sender_chat) {
      invitation.code = undefined;
      this.accept?.(this.save(message, message.from));
    } else {
      this.bot.outbox.reply(message, 'afk cannot pair with an anonymous admin. Send the same line as yourself.');
    }
    return true;
  }

  tapTest({ id, from, message }: Tap): Feedback {
    if (!mayAnswer(this.bot, from)) return notPermitted(from);
    const { name } = personOf(from);
    this.tests.get(id)?.(name);
    const html = `<b>afk works.</b> The tap by ${line(name, 40)} reached ${line(hostname(), 60)}.`;
    void this.bot.outbox.edit(placeOf(message), { html }, 'reply');
    return done(`It works, ${name}.`);
  }

  private invite(milliseconds: number): { code: string } {
    const code = randomBytes(12).toString('hex');
    const paired = new Promise<Paired>((accept) => {
      this.accept = accept;
    });
    // A failure to save reaches whoever waits; nobody may be waiting any more.
    paired.catch(() => {});
    this.invitation = { code, expiresAt: Date.now() + milliseconds, paired };
    return { code };
  }

  private async pair(signal: AbortSignal): Promise<Paired> {
    const { invitation } = this;
    const paired =
      invitation && (await atMost(Math.max(0, invitation.expiresAt - Date.now()), invitation.paired, signal));
    if (invitation) invitation.code = undefined;
    if (!paired) throw new UserError('nobody opened the pairing link in time', 'run `afk setup` again', 1);
    return paired;
  }

  private async save(message: Message, user: User): Promise<Paired> {
    const { home, settings, outbox } = this.bot;
    const { chat } = message;
    const users = new Set(settings.read().telegram_user_ids).add(user.id);
    await updateConfig(home, { telegram_chat_id: chat.id, ...(chat.id < 0 && { telegram_user_ids: [...users] }) });
    outbox.reply(message, 'Paired with afk. /help shows how to answer.');
    return { chat: chat.id, name: chat.title ?? personOf(user).name };
  }

  private async test(milliseconds: number, signal: AbortSignal): Promise<Controls['test']['result']> {
    const id = randomBytes(6).toString('hex');
    const tapped = new Promise<string>((resolve) => this.tests.set(id, resolve));
    try {
      const html = `<b>A test from afk</b> on ${line(hostname(), 60)}\nTap the button to check the way back.`;
      const card = { html, buttons: [[{ text: 'It works', callback_data: buttonData(id, 'test') }]] };
      const { chat } = await this.bot.outbox.send(card, { priority: 'approval', signal, patience: 3000 });
      if (milliseconds === 0) return { chat, health: this.health() };
      const tappedBy = await atMost(milliseconds, tapped, signal);
      if (!tappedBy)
        throw new UserError(`the card was sent, but no tap came within ${formatDuration(milliseconds)}`, undefined, 1);
      return { chat, health: this.health(), tappedBy };
    } finally {
      this.tests.delete(id);
    }
  }
}
