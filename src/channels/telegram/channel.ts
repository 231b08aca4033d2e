import type { Update } from 'grammy/types';
import type { Channel, ChannelHealth, Switchboard } from '../../approval/channel.ts';
import type { Request } from '../../approval/request.ts';
import type { Environment } from '../../core/session.ts';
import { messageOf } from '../../user-error.ts';
import { type Client, connect } from './api/client.ts';
import { Failure } from './api/failure.ts';
import { Outbox, type Place, UNPAIRED } from './api/outbox.ts';
import { Poller } from './api/poller.ts';
import { BOT_COMMANDS } from './bot-commands.ts';
import { readPress } from './buttons.ts';
import { Cards } from './cards.ts';
import { Control } from './control.ts';
import { admittedBy, type Desk } from './desk.ts';
import { type BotIdentity, messageHandler } from './messages.ts';
import { noticeSender } from './notices.ts';
import { Pairing } from './pairing.ts';
import { Settings } from './settings.ts';
import { handleTap } from './taps.ts';
import { pairedToken } from './token.ts';
import { Topics } from './topics.ts';

// `afk setup` checks a token before it saves it, and finds grammY in this bundle.
export { connect };

export interface TelegramChannel extends Channel {
  /** Pairing and test cards, which have to go through the one poller. */
  control(message: unknown, signal: AbortSignal): Promise<unknown>;
}

interface TelegramOptions {
  home: string;
  env: Environment;
  switchboard: Switchboard;
  log(line: string): void;
}

const NOBODY = new Failure(
  'chat',
  'nobody in the group may answer',
  'list ids in `telegram_user_ids`, or run `afk setup --group`',
);
const REMOVED = new Failure(
  'chat',
  'the bot is blocked or was removed from the chat',
  'let it back in, or run `afk setup`',
);

/** Starts polling. Undefined when no bot is set up. */
export function openTelegram({ home, env, switchboard, log }: TelegramOptions): TelegramChannel | undefined {
  const settings = new Settings(home, log);
  const token = pairedToken(settings.read(), env);
  if (!token) return undefined;

  const client = connect(token, settings.read(), env);
  const outbox = new Outbox(client, settings, log);
  const topics = new Topics(settings, outbox, log);
  const cards = new Cards(switchboard, settings, outbox, topics);
  const desk: Desk = { switchboard, settings, outbox, cards };
  const bot: BotIdentity = { id: Number.parseInt(token, 10) };
  const pairing = new Pairing(desk);
  const control = new Control(desk, pairing, health);
  const handleMessage = messageHandler(desk, bot);

  async function handle({ callback_query: tap, message, my_chat_member: membership }: Update): Promise<void> {
    if (tap) {
      const { verb, id } = readPress(tap.data ?? '');
      return verb === 'test' ? control.tapTest(tap, id) : handleTap(desk, tap);
    }
    if ((message && pairing.take(message)) || (message ?? membership)?.chat.id !== settings.chat()) return;
    if (membership)
      outbox.failure = ['left', 'kicked'].includes(membership.new_chat_member.status) ? REMOVED : undefined;
    else if (message?.migrate_to_chat_id) await settings.move(message.chat.id, message.migrate_to_chat_id);
    else if (message) await handleMessage(message);
  }

  const poller = new Poller({
    client,
    handle,
    log,
    onConnect: () => introduce(client, bot),
    isUrgent: () => switchboard.requests().some(({ request, outcome }) => !outcome && isAboutToAllow(request)),
  });
  const polling = poller.run();

  /** Throws if no answer could come back. */
  async function checkListening(): Promise<void> {
    await poller.check();
    if (poller.failure?.kind === 'token' || poller.failure?.kind === 'webhook') throw poller.failure;
  }

  function health(): ChannelHealth {
    const unpaired = settings.chat() ? settings.users().length === 0 && NOBODY : UNPAIRED;
    const failure = poller.condition() ?? (unpaired || outbox.condition());
    if (failure) return { ok: false, detail: failure.detail };
    return { ok: true, detail: bot.username ? `connected as @${bot.username}` : 'connecting' };
  }

  return {
    async show(request, signal) {
      try {
        if (settings.chat() && settings.users().length === 0 && admittedBy(request).length === 0) throw NOBODY;
        await checkListening();
        const place = await cards.show(request, signal);
        if (isAboutToAllow(request)) poller.hurry();
        return place;
      } catch (error) {
        throw error instanceof Failure ? new Error(error.detail) : error;
      }
    },
    async close(request, receipt, outcome) {
      try {
        cards.addCopy(request, receipt as Place);
        await cards.redraw(request, outcome);
      } catch (error) {
        log(`cannot close a card: ${messageOf(error)}`);
      }
    },
    notify: noticeSender(outbox, topics),
    heardAllSince: (time) => poller.heardAllSince(time),
    health,
    async control(message, signal) {
      await checkListening();
      return control.handle(message, signal);
    },
    async stop() {
      poller.stop();
      await Promise.all([polling, outbox.close()]);
      client.hangUp();
    },
  };
}

function isAboutToAllow({ onTimeout, deadline }: Request): boolean {
  return onTimeout === 'allow' && deadline - Date.now() < 60_000;
}

/** Learns the bot's name and fills its menu. A failure is made good after the next poll. */
async function introduce(client: Client, bot: BotIdentity): Promise<void> {
  if (bot.username) return;
  bot.username = (await client.call('getMe', {})).username;
  const commands = Array.from(BOT_COMMANDS, ([command, { description }]) => ({ command, description }));
  await client.call('setMyCommands', { commands });
}
