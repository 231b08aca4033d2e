import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { CallbackQuery } from 'grammy/types';
import { safeLine } from '../../approval/card/wording.ts';
import type { ChannelHealth } from '../../approval/channel.ts';
import { atMost } from '../../state/pause.ts';
import { formatDuration } from '../../text/duration.ts';
import { UserError } from '../../user-error.ts';
import { type Bot, mayAnswer, notPermitted, personOf } from './answers.ts';
import { placeOf } from './api/outbox.ts';
import { buttonData, line } from './markup.ts';
import type { Invitation, Paired, Pairing } from './pairing.ts';

/** What `afk setup` and `afk telegram test` ask of the daemon's poller, and what each gives back. */
export interface Controls {
  invite: { message: { milliseconds: number }; result: { code: string } };
  /** Waits for the latest invitation to be taken up. */
  pair: { message: object; result: Paired };
  /** Sends a card, and waits for its button unless `milliseconds` is 0. */
  test: { message: { milliseconds: number }; result: { chat: number; health: ChannelHealth; tappedBy?: string } };
}

type Message = { [Action in keyof Controls]: { action: Action } & Controls[Action]['message'] }[keyof Controls];

export class Control {
  private invitation?: Invitation;
  private readonly tests = new Map<string, (name: string) => void>();

  constructor(
    private readonly bot: Bot,
    private readonly pairing: Pairing,
    private readonly health: () => ChannelHealth,
  ) {}

  async handle(message: unknown, signal: AbortSignal): Promise<Controls[keyof Controls]['result']> {
    const request = message as Message | undefined;
    switch (request?.action) {
      case 'invite':
        this.invitation = this.pairing.invite(Number(request.milliseconds) || 0);
        return { code: this.invitation.code };
      case 'pair':
        return this.pair(signal);
      case 'test':
        return this.test(Number(request.milliseconds) || 0, signal);
      default:
        throw new UserError('the daemon does not know this Telegram request', 'run `afk daemon stop` and try again');
    }
  }

  tapTest({ id, from, message }: CallbackQuery, test: string): void {
    const { outbox, settings } = this.bot;
    if (!message || message.chat.id !== settings.chat() || !mayAnswer(this.bot, from)) {
      outbox.toast(id, notPermitted(from).text, true);
      return;
    }
    const { name } = personOf(from);
    this.tests.get(test)?.(name);
    outbox.toast(id, safeLine(`It works, ${name}.`, 200));
    const html = `<b>afk works.</b> The tap by ${line(name, 40)} reached ${line(hostname(), 60)}.`;
    void outbox.edit(placeOf(message), { html }, 'reply');
  }

  private async pair(signal: AbortSignal): Promise<Paired> {
    const { invitation } = this;
    const paired =
      invitation && (await atMost(Math.max(0, invitation.expiresAt - Date.now()), invitation.paired, signal));
    if (invitation) this.pairing.withdraw(invitation.code);
    if (!paired) throw new UserError('nobody opened the pairing link in time', 'run `afk setup` again', 1);
    return paired;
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
