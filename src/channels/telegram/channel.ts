import type { CallbackQuery, Update } from 'grammy/types';
import type { Card } from '../../approval/card/card.ts';
import { type Feedback, refusal } from '../../approval/card/responses.ts';
import { safeLine } from '../../approval/card/wording.ts';
import type { Channel, ChannelHealth } from '../../approval/channel.ts';
import type { Inbox } from '../../approval/inbox.ts';
import type { Origin } from '../../approval/request.ts';
import type { Environment } from '../../core/session.ts';
import { pause } from '../../state/pause.ts';
import { messageOf } from '../../user-error.ts';
import { type Bot, requestById, type Tap, tapCard, whoMayAnswer } from './answers.ts';
import { type Client, connect } from './api/client.ts';
import { Failure, REMOVED } from './api/failure.ts';
import { type MessagePlace, Outbox, UNPAIRED } from './api/outbox.ts';
import { Poller } from './api/poller.ts';
import { BOT_COMMANDS } from './bot-commands.ts';
import { Cards } from './cards.ts';
import { Control } from './control.ts';
import { isQueueAction, readButtonData } from './markup.ts';
import { type BotIdentity, commandIn, messageHandler } from './messages.ts';
import { noticeSender } from './notices.ts';
import { SUMMARY_SPAN, summaryContent, tapQueue } from './queue.ts';
import { BotSettings, whyOutOfReach } from './settings.ts';
import { pairedToken } from './token.ts';
import { Topics } from './topics.ts';
import { RESTORE, tapRestore } from './undo.ts';

// `afk setup` checks a token before it saves it, and finds grammY in this bundle.
export { connect };

export interface TelegramChannel extends Channel {
  /** Pairing and test cards, which have to go through the one poller. */
  control(message: unknown, signal: AbortSignal): Promise<unknown>;
}

export interface TelegramOptions {
  home: string;
  env: Environment;
  inbox: Inbox;
  log(line: string): void;
}

/** A summary waits this long, so that the card for the end of the turn, which is raised next, goes out before it. */
const SUMMARY_AFTER = 1500;

const NOBODY = new Failure(
  'chat',
  'nobody in the group may answer',
  'list ids in `telegram_user_ids`, or run `afk setup --group`',
);
const NOT_PAIRED = refusal('This chat is not paired with afk.');

/** Starts polling. Undefined when no bot is set up. */
export function openTelegram({ home, env, inbox, log }: TelegramOptions): TelegramChannel | undefined {
  const settings = new BotSettings(home, log);
  const token = pairedToken(settings.read(), env);
  if (!token) return undefined;

  const client = connect(token, settings.read(), env);
  const outbox = new Outbox(client, settings, log);
  const topics = new Topics(settings, outbox, log);
  const cards = new Cards(outbox, topics, settings);
  const bot: Bot = { home, inbox, settings, outbox, cards };
  const identity: BotIdentity = { id: Number.parseInt(token, 10) };
  const control = new Control(bot, health);
  const handleMessage = messageHandler(bot, identity);

  function routeTap(tap: Tap): Feedback | Promise<Feedback> {
    // A group gets a new id when it becomes a supergroup, and its old cards stay under the old one.
    const chats = [settings.chat(), requestById(bot, tap.id)?.delivery?.receipt.chat];
    if (!chats.includes(tap.message.chat.id)) return NOT_PAIRED;
    if (tap.action === RESTORE) return tapRestore(bot, tap);
    if (tap.action === 'test') return control.tapTest(tap);
    return isQueueAction(tap.action) ? tapQueue(bot, tap) : tapCard(bot, tap);
  }

  async function handleTap({ id, from, message, data = '' }: CallbackQuery): Promise<void> {
    const { text, isRefusal } = message ? await routeTap({ ...readButtonData(data), from, message }) : NOT_PAIRED;
    outbox.toast(id, safeLine(text, 200), isRefusal);
  }

  async function handle({ callback_query: tap, message, my_chat_member: membership }: Update): Promise<void> {
    if (tap) return handleTap(tap);
    if (message && control.takesCode(message)) return;
    if ((message ?? membership)?.chat.id !== settings.chat()) return;
    if (membership)
      outbox.failure = ['left', 'kicked'].includes(membership.new_chat_member.status) ? REMOVED : undefined;
    else if (message?.migrate_to_chat_id) await settings.move(message.chat.id, message.migrate_to_chat_id);
    else if (message) {
      // To tell its own commands from another bot's, this one has to know its name.
      if (message.chat.type !== 'private' || commandIn(message.text)?.bot)
        await introduce(client, identity).catch(() => {});
      await handleMessage(message);
    }
  }

  const poller = new Poller({
    client,
    handle,
    log,
    onConnect: () => introduce(client, identity),
    isUrgent: () =>
      inbox
        .waiting()
        .some(({ state, onTimeout, deadline }) => state.kind === 'open' && isAboutToAllow(onTimeout, deadline)),
  });
  const polling = poller.run();

  /** Throws if no answer could come back. */
  async function checkListening(): Promise<void> {
    await poller.check();
    if (poller.failure?.kind === 'token' || poller.failure?.kind === 'webhook') throw poller.failure;
  }

  const sendNotice = noticeSender(outbox, topics, settings);

  /** It goes out behind the session's cards, so that it is the last message that the person finds. */
  async function sendSummary({ root }: Origin): Promise<void> {
    await pause(SUMMARY_AFTER);
    await outbox.settled();
    const content = await summaryContent(bot, Date.now() - SUMMARY_SPAN);
    await outbox.send(content, { priority: 'notice', silent: true, patience: 600_000, ...(await topics.of(root)) });
  }

  function health(): ChannelHealth {
    const failure = poller.condition() ?? pairingFault(settings) ?? outbox.condition();
    if (failure) return { ok: false, detail: failure.detail };
    return { ok: true, detail: identity.username ? `connected as @${identity.username}` : 'connecting' };
  }

  return {
    async show(card, signal) {
      try {
        checkReachable(settings, card);
        await checkListening();
        const place = await cards.show(card, signal);
        if (card.timeout && isAboutToAllow(card.timeout.action, card.timeout.at)) poller.hurry();
        return place;
      } catch (error) {
        throw error instanceof Failure ? new Error(error.detail) : error;
      }
    },
    async update(receipt, card) {
      try {
        await cards.redraw(card, receipt as MessagePlace);
      } catch (error) {
        log(`cannot redraw a card: ${messageOf(error)}`);
      }
    },
    notify: (notice) =>
      notice.kind === 'summary' ? void sendSummary(notice.origin).catch(() => {}) : sendNotice(notice),
    heardAll: (from, until) => poller.heardAll(from, until),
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

function pairingFault(settings: BotSettings): Failure | undefined {
  if (!settings.chat()) return UNPAIRED;
  return settings.users().length === 0 ? NOBODY : undefined;
}

/** Throws if nobody in the paired chat could approve the card, which would otherwise wait out its whole timeout. */
function checkReachable(settings: BotSettings, { approvers }: Card): void {
  const chat = settings.chat();
  if (!chat) return;
  const permitted = whoMayAnswer(settings, approvers);
  if (permitted.length === 0) throw NOBODY;
  const able = approvers?.ids.filter((id) => permitted.includes(id));
  const why = able && whyOutOfReach(able, chat);
  if (why) throw new Error(`its approvers (${approvers?.ids.join(', ')}) cannot answer: ${why}`);
}

function isAboutToAllow(onTimeout: string | undefined, deadline: number): boolean {
  return onTimeout === 'allow' && deadline - Date.now() < 60_000;
}

/** Learns the bot's name and fills its menu. A failure is made good after the next poll. */
async function introduce(client: Client, identity: BotIdentity): Promise<void> {
  if (identity.username) return;
  identity.username = (await client.call('getMe', {})).username;
  const commands = Array.from(BOT_COMMANDS, ([command, { description }]) => ({ command, description }));
  await client.call('setMyCommands', { commands });
}
