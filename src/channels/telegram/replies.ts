import type { Message, User } from 'grammy/types';
import type { Tracked } from '../../approval/channel.ts';
import type { Answer, CallRequest, Request } from '../../approval/request.ts';
import { type Place, placeOf } from './api/outbox.ts';
import { readPress } from './buttons.ts';
import { offerOf } from './card.ts';
import { type Desk, done, type Feedback, refusal, submit, tooLate, trackedById } from './desk.ts';
import { sessionNamedIn, shortSession } from './markup.ts';
import { completeQuestion } from './questions.ts';

const NOT_LISTENING = refusal('That session is not waiting for an instruction, so nothing was sent.');
const WORDS = new Map<string, Answer>([
  ['yes', { kind: 'approve' }],
  ['y', { kind: 'approve' }],
  ['no', { kind: 'deny' }],
  ['n', { kind: 'deny' }],
]);

/** The request whose card this is. Its buttons name it too, which finds a copy whose receipt was lost. */
export function requestShownBy(desk: Desk, card: Message): Tracked | undefined {
  const [first] = card.reply_markup?.inline_keyboard.flat() ?? [];
  if (first && 'callback_data' in first) return trackedById(desk, readPress(first.callback_data).id);
  return desk.switchboard
    .requests()
    .find(({ receipt }) => receipt?.chat === card.chat.id && receipt.message === card.message_id);
}

function waitingFollowUp({ switchboard }: Desk, isSession: (id: string) => boolean): Tracked | undefined {
  return switchboard
    .requests()
    .findLast(
      ({ request, outcome }) => !outcome && request.kind === 'follow-up' && isSession(request.origin.sessionId),
    );
}

/** A reply to one of the bot's messages answers that card, or else instructs that message's session. */
export async function handleReply(desk: Desk, card: Message, text: string, user: User): Promise<Feedback> {
  const tracked = requestShownBy(desk, card);
  if (tracked && !tracked.outcome) {
    desk.cards.addCopy(tracked.request, placeOf(card));
    return answerWith(desk, tracked, text, user);
  }
  if (tracked?.outcome && tracked.request.kind !== 'follow-up') return tooLate(tracked.request, tracked.outcome);
  const named = sessionNamedIn(card.text ?? card.caption ?? '');
  if (!named) return refusal('Reply to a card, or to a message from a session.');
  // A late `yes` to a card that afk has forgotten is no instruction.
  if (!tracked && WORDS.has(wordOf(text))) return refusal('That message asks nothing now, so nothing was sent.');
  const followUp = waitingFollowUp(desk, (id) =>
    tracked ? id === tracked.request.origin.sessionId : shortSession(id) === named,
  );
  return followUp ? answerWith(desk, followUp, text, user) : NOT_LISTENING;
}

/** A plain message instructs the session that wrote last. It never falls through to an older one. */
export async function handlePlain(desk: Desk, message: Message, text: string, user: User): Promise<Feedback> {
  const thread = message.is_topic_message ? message.message_thread_id : 0;
  const seen = desk.switchboard
    .requests()
    .filter(
      ({ receipt }) => receipt && !(Number(receipt.date) > message.date) && (!thread || receipt.thread === thread),
    )
    .sort((a, b) => Number(a.receipt?.message) - Number(b.receipt?.message));
  const waiting = seen.filter(({ outcome }) => !outcome);
  const [only] = waiting;
  if (only && waiting.length === 1 && desk.settings.read().answer_without_reply)
    return answerWith(desk, only, text, user);
  const session = seen.at(-1)?.request.origin.sessionId;
  const followUp = waiting.findLast(
    ({ request }) => request.kind === 'follow-up' && request.origin.sessionId === session,
  );
  if (followUp) return answerWith(desk, followUp, text, user);
  return refusal(
    waiting.length > 0
      ? 'Nothing was sent. To answer a card, use its buttons or reply to it (swipe it, or right-click and Reply).'
      : 'No session is waiting for an instruction, so nothing was sent.',
  );
}

function wordOf(text: string): string {
  return text.toLowerCase().replace(/[.!]$/, '');
}

async function answerWith(desk: Desk, { request, receipt }: Tracked, text: string, user: User): Promise<Feedback> {
  if (receipt) desk.cards.addCopy(request, receipt as Place);
  const feedback = await interpret(desk, request, text, user);
  void desk.cards.redraw(request, trackedById(desk, request.id)?.outcome);
  return feedback;
}

async function interpret(desk: Desk, request: Request, text: string, user: User): Promise<Feedback> {
  if (request.kind === 'follow-up') return submit(desk, request, { kind: 'instruction', text }, user);
  if (request.kind === 'question') {
    const answer = completeQuestion(request, desk.cards.viewOf(request).progress, text);
    return answer ? submit(desk, request, answer, user) : done();
  }
  const word = wordOf(text);
  if (word !== 'all') return submit(desk, request, WORDS.get(word) ?? { kind: 'deny', guidance: text }, user);
  return request.kind === 'call' ? allowAll(desk, request, user) : refusal('A plan takes yes, no, or what to change.');
}

/** `all` lasts for the session: a rule that is kept has to be seen first. */
async function allowAll(desk: Desk, request: CallRequest, user: User): Promise<Feedback> {
  const offer = offerOf(request, desk.settings.read().allow_all_tools);
  if ('refused' in offer) return refusal(`No Allow All: ${offer.refused}. The request still waits.`);
  if (offer.rules.some(([scope]) => scope === 'session'))
    return submit(desk, request, { kind: 'allow-all', scope: 'session' }, user);
  desk.cards.viewOf(request).choosingScope = true;
  return refusal('The card now shows the rule. Tap its button to save it.');
}
