import type { Message } from 'grammy/types';
import type { Feedback } from '../../approval/card/responses.ts';
import { refusal } from '../../approval/card/responses.ts';
import { safeLine } from '../../approval/card/wording.ts';
import { formatDuration } from '../../text/duration.ts';
import { messageOf } from '../../user-error.ts';
import type { Bot } from './answers.ts';
import {
  handlePlain,
  handleReply,
  mayAnswer,
  notPermitted,
  personOf,
  REPLY_TO_A_CARD,
  requestShownBy,
} from './answers.ts';
import { BOT_COMMANDS, help } from './bot-commands.ts';
import { prose, sessionNamedIn } from './markup.ts';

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
function quotedFrom(identity: BotIdentity, { reply_to_message: quoted }: Message): Message | undefined {
  return quoted?.from?.id === identity.id && !quoted.forum_topic_created ? (quoted as Message) : undefined;
}

function isReplyToBot({ reply_to_message: quoted }: Message): boolean {
  return quoted?.from?.is_bot === true && !quoted.forum_topic_created;
}

/** These change nothing, so every bot that hears one may answer it. */
const ONLY_LOOKS = ['summary', 'start', 'help', 'status', 'pending', 'sessions', 'log'];

/** Makes the handler of messages in the paired chat. */
export function messageHandler(bot: Bot, identity: BotIdentity): (message: Message) => Promise<void> {
  const toldAt = new Map<string, number>();

  /** A backlog of stale messages, or a stranger who keeps writing, gets one answer a minute. */
  function tellOnce(topic: string, message: Message, feedback: Feedback): void {
    if (Date.now() - (toldAt.get(topic) ?? 0) < 60_000) return;
    toldAt.set(topic, Date.now());
    tell(message, feedback);
  }

  function tell(message: Message, { text, isRefusal, isNews }: Feedback): void {
    if (isRefusal || isNews) bot.outbox.reply(message, prose(safeLine(text, 500)));
  }

  return async (message) => {
    const { from } = message;
    const text = message.text?.trim();
    const quoted = quotedFrom(identity, message);
    const command = commandIn(text);
    const isForOtherBot = command?.bot
      ? command.bot !== identity.username?.toLowerCase()
      : !quoted && isReplyToBot(message);
    const known = command && BOT_COMMANDS.get(command.name === 'start' ? 'help' : command.name);
    // What people in a group say to each other is not meant for the agent.
    const isAddressed = quoted || known || message.chat.type === 'private';
    if (!from || !isAddressed || isForOtherBot || message.pinned_message || message.forum_topic_created) return;

    // Every bot in a group may get a command that names none.
    const isForAny = message.chat.type !== 'private' && !quoted && !command?.bot;
    if (isForAny && !mayAnswer(bot, from)) return;

    if (message.sender_chat) return tellOnce('stranger', message, refusal('afk takes no anonymous answers.'));
    const shown = quoted && !known ? requestShownBy(bot, quoted) : undefined;
    if (!mayAnswer(bot, from, shown)) return tellOnce('stranger', message, notPermitted(from));
    const { stale_after } = bot.settings.read();
    const isEarlier = message.date < Number(shown?.delivery?.receipt.date);
    if (isEarlier || (stale_after > 0 && Date.now() - message.date * 1000 > stale_after + 1000)) {
      const why = isEarlier ? 'its request' : formatDuration(stale_after);
      return tellOnce(
        'stale',
        message,
        refusal(`Ignored: this message is older than ${why}. Send it again if it still holds.`),
      );
    }
    if (!text) return tell(message, refusal('afk reads only text.'));

    if (isForAny && command && !ONLY_LOOKS.includes(command.name) && bot.settings.users().length > 1) {
      return tell(message, refusal(`Say whose afk you mean. For this one, send /${command.name}@${identity.username}`));
    }

    bot.inbox.personSeen();
    try {
      const source = { by: personOf(from), session: sessionNamedIn(quoted?.text ?? quoted?.caption ?? '') };
      if (known) bot.outbox.reply(message, await known.run(bot.inbox, command.argument, source, bot));
      else if (quoted) tell(message, await handleReply(bot, quoted, text, from));
      else if (command) bot.outbox.reply(message, help());
      else if (message.reply_to_message && !message.reply_to_message.forum_topic_created)
        tell(message, REPLY_TO_A_CARD);
      else tell(message, await handlePlain(bot, message, text, from));
    } catch (error) {
      tell(message, refusal(`Not done: ${messageOf(error)}`));
    }
  };
}
