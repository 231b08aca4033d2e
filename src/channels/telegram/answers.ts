import type { MaybeInaccessibleMessage, Message, User } from 'grammy/types';
import { approversOf, type Card, cardOf, shortSession } from '../../approval/card/card.ts';
import { type Feedback, refusal, UNKNOWN_REQUEST } from '../../approval/card/responses.ts';
import { yesOrNo } from '../../approval/card/yes-or-no.ts';
import type { Inbox } from '../../approval/inbox.ts';
import type { Request } from '../../approval/request.ts';
import type { Person } from '../../core/person.ts';
import { type Outbox, placeOf } from './api/outbox.ts';
import type { Cards } from './cards.ts';
import { buttonsOn, isQueueAction, sessionNamedIn } from './markup.ts';
import type { BotSettings } from './settings.ts';

/** What the handlers of taps, replies and commands work with. */
export interface Bot {
  home: string;
  inbox: Inbox;
  settings: BotSettings;
  outbox: Outbox;
  cards: Cards;
}

/** A tap on a button in the paired chat. `id` names the request, or whatever else the button is about. */
export interface Tap {
  id: string;
  action: string;
  from: User;
  message: MaybeInaccessibleMessage;
}

export const REPLY_TO_A_CARD = refusal('Reply to a card, or to a message from a session.');

export function notPermitted({ id }: User): Feedback {
  return refusal(`You may not answer here. Your id, ${id}, is not in telegram_user_ids.`);
}

export function personOf({ id, first_name, last_name, username }: User): Person {
  return { via: 'telegram', id, name: [first_name, last_name].filter(Boolean).join(' ') || username || String(id) };
}

/** A trusted rule's approvers may answer its requests without being listed for the rest. */
export function whoMayAnswer(settings: BotSettings, approvers: Card['approvers']): number[] {
  return [...settings.users(), ...(approvers?.trusted ? approvers.ids : [])];
}

export function mayAnswer({ settings }: Bot, { id }: User, request?: Request): boolean {
  return whoMayAnswer(settings, approversOf(request)).includes(id);
}

function isWaiting({ state }: Request): boolean {
  return state.kind !== 'ended';
}

export function requestById({ inbox }: Bot, id: string): Request | undefined {
  return inbox.requests().find((request) => request.id === id);
}

/** The request whose card this is. Its buttons name it too, which finds a copy whose receipt was lost. */
export function requestShownBy(bot: Bot, card: Message): Request | undefined {
  const [named] = buttonsOn(card);
  // A queue has buttons for many requests, and is the card of none.
  if (named) return isQueueAction(named.action) ? undefined : requestById(bot, named.id);
  return bot.inbox
    .requests()
    .find(({ delivery }) => delivery?.receipt.chat === card.chat.id && delivery.receipt.message === card.message_id);
}

/** The answer reaches the inbox before anything is sent, and nothing here waits for the network. */
export async function tapCard(bot: Bot, { id, action, from, message }: Tap): Promise<Feedback> {
  const request = requestById(bot, id);
  if (!mayAnswer(bot, from, request)) return notPermitted(from);
  if (!request) return UNKNOWN_REQUEST;
  // A card that still has buttons although its request is over has missed an update.
  if (isWaiting(request) || action === 'undo' || action === 'resume') bot.cards.addCopy(id, placeOf(message));
  else void bot.cards.redraw(cardOf(request), placeOf(message));
  return bot.inbox.press(request, action, personOf(from));
}

/** A plain yes or no is meant for a card. Sent to a session as a message, it could pass for consent to anything. */
function isBareAnswer(text: string): boolean {
  const said = yesOrNo(text);
  return said !== undefined && said !== 'yes-and-more' && !/^continue\b/i.test(text);
}

/** An idle session's card takes the text if there is one, so that it shows what became of it. */
async function instruct(inbox: Inbox, isSession: (id: string) => boolean, text: string, user: User): Promise<Feedback> {
  const followUp = inbox.waiting().findLast(({ kind, origin }) => kind === 'follow-up' && isSession(origin.sessionId));
  if (followUp) return inbox.reply(followUp, text, personOf(user));
  const session = inbox.sessions().find(({ origin }) => isSession(origin.sessionId));
  return session ? inbox.tell(session, text) : refusal('That session has ended, so nothing was sent.');
}

/** A reply to one of the bot's messages answers that card, or else goes to that message's session. */
export async function handleReply(bot: Bot, card: Message, text: string, user: User): Promise<Feedback> {
  const request = requestShownBy(bot, card);
  const named = sessionNamedIn(card);
  const isSession = (id: string): boolean => (request ? id === request.origin.sessionId : shortSession(id) === named);
  if (request && (isWaiting(request) || request.kind !== 'follow-up')) {
    bot.cards.addCopy(request.id, placeOf(card));
    const feedback = await bot.inbox.reply(request, text, personOf(user));
    // A rule's approver may answer its card, but not direct the session.
    if (isWaiting(request) || isBareAnswer(text) || !mayAnswer(bot, user)) return feedback;
    return refusal(`${feedback.text}. ${(await instruct(bot.inbox, isSession, text, user)).text}`);
  }
  if (!named) return REPLY_TO_A_CARD;
  if (!request && isBareAnswer(text)) return refusal('That message asks nothing now, so nothing was sent.');
  return instruct(bot.inbox, isSession, text, user);
}

/** A plain message instructs the session that wrote last. It never falls through to an older one. */
export async function handlePlain(
  { inbox, settings }: Bot,
  message: Message,
  text: string,
  user: User,
): Promise<Feedback> {
  const thread = message.is_topic_message ? message.message_thread_id : 0;
  const wasInSight = ({ delivery }: Request): boolean =>
    delivery !== undefined &&
    Number(delivery.receipt.date) <= message.date &&
    (!thread || delivery.receipt.thread === thread);
  const seen = inbox
    .requests()
    .filter(wasInSight)
    .sort((a, b) => Number(a.delivery?.receipt.message) - Number(b.delivery?.receipt.message));
  const waiting = seen.filter(isWaiting);
  const sessions = inbox.sessions();
  const only = sessions.length === 1 && !thread ? sessions[0] : undefined;
  const session = (seen.at(-1) ?? only)?.origin.sessionId;
  const meant =
    waiting.length === 1 && settings.read().answer_without_reply
      ? waiting[0]
      : waiting.findLast(({ kind, origin }) => kind === 'follow-up' && origin.sessionId === session);
  if (meant) return inbox.reply(meant, text, personOf(user));
  // While one of its cards waits, the text may be meant as the answer.
  const isAsking = inbox.requests().some((each) => each.state.kind === 'open' && each.origin.sessionId === session);
  const busy = !isAsking && !isBareAnswer(text) && sessions.find(({ origin }) => origin.sessionId === session);
  if (busy) return inbox.tell(busy, text);
  return refusal(
    waiting.length > 0
      ? 'Nothing was sent. To answer a card, use its buttons or reply to it (swipe it, or right-click and Reply).'
      : 'Nothing was sent. Reply to a message from the session that you mean.',
  );
}
