import type { Message } from 'grammy/types';
import { formatDuration } from '../../text/duration.ts';
import { messageOf } from '../../user-error.ts';
import { BOT_COMMANDS, help } from './bot-commands.ts';
import { type Desk, type Feedback, mayAnswer, notPermitted, refusal } from './desk.ts';
import { prose } from './markup.ts';
import { handlePlain, handleReply, requestShownBy } from './replies.ts';

export interface BotIdentity {
  id: number;
  /** Known once Telegram has been reached. */
  username?: string;
}

export function commandIn(text = ''): { name: string; bot?: string; argument: string } | undefined {
  const [, name, bot, argument = ''] = /^\/(\w+)(?:@(\w+))?(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  return name ? { name: name.toLowerCase(), bot: bot?.toLowerCase(), argument } : undefined;
}

/** In a topic, every message counts as a reply to the one that opened it. */
function quotedFrom(bot: BotIdentity, { reply_to_message: quoted }: Message): Message | undefined {
  return quoted?.from?.id === bot.id && !quoted.forum_topic_created ? (quoted as Message) : undefined;
}

/** Makes the handler of messages in the paired chat. */
export function messageHandler(desk: Desk, bot: BotIdentity): (message: Message) => Promise<void> {
  const toldAt = new Map<string, number>();

  /** A backlog of stale messages, or a stranger who keeps writing, gets one answer a minute. */
  function tellOnce(topic: string, message: Message, feedback: Feedback): void {
    if (Date.now() - (toldAt.get(topic) ?? 0) < 60_000) return;
    toldAt.set(topic, Date.now());
    tell(message, feedback);
  }

  function tell(message: Message, { text, isRefusal }: Feedback): void {
    if (isRefusal) desk.outbox.reply(message, prose(text, 500));
  }

  return async (message) => {
    const { from } = message;
    const text = message.text?.trim();
    const quoted = quotedFrom(bot, message);
    const command = commandIn(text);
    const isForOtherBot = command?.bot && bot.username && command.bot !== bot.username.toLowerCase();
    const known = command && BOT_COMMANDS.get(command.name === 'start' ? 'help' : command.name);
    // What people in a group say to each other is not meant for Claude.
    const isAddressed = quoted || known || message.chat.type === 'private';
    if (!from || !isAddressed || isForOtherBot || message.pinned_message || message.forum_topic_created) return;

    if (message.sender_chat) return tellOnce('stranger', message, refusal('afk takes no anonymous answers.'));
    const shown = quoted && !known ? requestShownBy(desk, quoted) : undefined;
    if (!mayAnswer(desk, from, shown?.request)) return tellOnce('stranger', message, notPermitted(from));
    const { stale_after } = desk.settings.read();
    const isEarlier = message.date < Number(shown?.receipt?.date);
    if (isEarlier || (stale_after > 0 && Date.now() - message.date * 1000 > stale_after + 1000)) {
      const why = isEarlier ? 'its request' : formatDuration(stale_after);
      return tellOnce(
        'stale',
        message,
        refusal(`Ignored: this message is older than ${why}. Send it again if it still holds.`),
      );
    }
    if (!text) return tell(message, refusal('afk reads only text.'));

    try {
      if (known) desk.outbox.reply(message, await known.run(desk.switchboard, command.argument));
      else if (quoted) tell(message, await handleReply(desk, quoted, text, from));
      else if (command) desk.outbox.reply(message, help());
      else if (message.reply_to_message && !message.reply_to_message.forum_topic_created)
        tell(message, refusal('Reply to a card, or to a message from a session.'));
      else tell(message, await handlePlain(desk, message, text, from));
    } catch (error) {
      tell(message, refusal(`Not done: ${messageOf(error)}`));
    }
  };
}
