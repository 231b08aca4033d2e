import type { Message } from 'grammy/types';
import { type Feedback, refusal } from '../../approval/card/responses.ts';
import { safeLine } from '../../approval/card/wording.ts';
import { formatDuration } from '../../text/duration.ts';
import { messageOf } from '../../user-error.ts';
import {
  type Bot,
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
function repliedTo({ reply_to_message: earlier }: Message): Message | undefined {
  return earlier?.forum_topic_created ? undefined : (earlier as Message | undefined);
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
    const earlier = repliedTo(message);
    const quoted = earlier?.from?.id === identity.id ? earlier : undefined;
    const command = commandIn(text);
    const isForOtherBot = command?.bot
      ? command.bot !== identity.username?.toLowerCase()
      : !quoted && earlier?.from?.is_bot;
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
    const predatesCard = message.date < Number(shown?.delivery?.receipt.date);
    if (predatesCard || (stale_after > 0 && Date.now() - message.date * 1000 > stale_after + 1000)) {
      const why = predatesCard ? 'its request' : formatDuration(stale_after);
      const ignored = refusal(`Ignored: this message is older than ${why}. Send it again if it still holds.`);
      return tellOnce('stale', message, ignored);
    }
    if (!text) return tell(message, refusal('afk reads only text.'));

    if (isForAny && command && !ONLY_LOOKS.includes(command.name) && bot.settings.users().length > 1) {
      return tell(message, refusal(`Say whose afk you mean. For this one, send /${command.name}@${identity.username}`));
    }

    bot.inbox.personSeen();
    try {
      const use = { argument: command?.argument ?? '', by: personOf(from), session: sessionNamedIn(quoted) };
      if (known) bot.outbox.reply(message, await known.run(bot, use));
      else if (quoted) tell(message, await handleReply(bot, quoted, text, from));
      else if (command) bot.outbox.reply(message, help());
      else if (earlier) tell(message, REPLY_TO_A_CARD);
      else tell(message, await handlePlain(bot, message, text, from));
    } catch (error) {
      tell(message, refusal(`Not done: ${messageOf(error)}`));
    }
  };
}
