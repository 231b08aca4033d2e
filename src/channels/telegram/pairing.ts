import { randomBytes } from 'node:crypto';
import type { Message } from 'grammy/types';
import { updateConfig } from '../../state/config.ts';
import type { Bot } from './answers.ts';
import { personOf } from './answers.ts';
import { commandIn } from './messages.ts';

export interface Paired {
  chat: number;
  /** The group's title, or the person's name. */
  name: string;
}

export interface Invitation {
  code: string;
  expiresAt: number;
  paired: Promise<Paired>;
}

/** Anyone can write to a bot, so a chat is paired only by a random code that works once and expires. */
export class Pairing {
  private open?: Invitation & { accept(result: Promise<Paired>): void };

  constructor(private readonly bot: Bot) {}

  invite(milliseconds: number): Invitation {
    let accept: (result: Promise<Paired>) => void = () => {};
    const paired = new Promise<Paired>((resolve) => {
      accept = resolve;
    });
    // A failure to save reaches whoever waits; nobody may be waiting any more.
    paired.catch(() => {});
    this.open = { code: randomBytes(12).toString('hex'), expiresAt: Date.now() + milliseconds, paired, accept };
    return this.open;
  }

  withdraw(code: string): void {
    if (this.open?.code === code) this.open = undefined;
  }

  /** Whether this message carried the code. */
  take(message: Message): boolean {
    const { open } = this;
    const command = commandIn(message.text);
    if (!open || command?.name !== 'start' || command.argument !== open.code || Date.now() > open.expiresAt)
      return false;
    if (!message.from || message.sender_chat) {
      this.bot.outbox.reply(message, 'afk cannot pair with an anonymous admin. Send the same line as yourself.');
      return true;
    }
    this.open = undefined;
    open.accept(this.save(message, message.from));
    return true;
  }

  private async save(message: Message, user: NonNullable<Message['from']>): Promise<Paired> {
    const { settings, outbox } = this.bot;
    const { chat } = message;
    const users = new Set(settings.read().telegram_user_ids).add(user.id);
    await updateConfig(settings.home, {
      telegram_chat_id: chat.id,
      ...(chat.id < 0 && { telegram_user_ids: [...users] }),
    });
    outbox.reply(message, 'Paired with afk. /help shows how to answer.');
    return { chat: chat.id, name: chat.title ?? personOf(user).name };
  }
}
