import type { CallbackQuery, User } from 'grammy/types';
import type { Tracked } from '../../approval/channel.ts';
import type { Answer, CallRequest, QuestionRequest, Request } from '../../approval/request.ts';
import { type Place, placeOf } from './api/outbox.ts';
import { type Press, readPress, type Verb } from './buttons.ts';
import { offerOf } from './card.ts';
import {
  type Desk,
  done,
  type Feedback,
  feedbackOn,
  mayAnswer,
  notPermitted,
  personOf,
  refusal,
  submit,
  tooLate,
  trackedById,
  UNKNOWN_REQUEST,
} from './desk.ts';
import { plainLine } from './markup.ts';
import { completeQuestion } from './questions.ts';

const ANSWERS = new Map<Verb, Answer>([
  ['approve', { kind: 'approve' }],
  ['approve-edits', { kind: 'approve', acceptEdits: true }],
  ['deny', { kind: 'deny' }],
  ['hand-back', { kind: 'hand-back' }],
  ['continue', { kind: 'instruction', text: 'Continue.' }],
]);
const NO_SUCH_BUTTON = refusal('That button does not belong to this request.');

/** The answer reaches the switchboard before anything is sent, and nothing here waits for the network. */
export async function handleTap(desk: Desk, { id, from, message, data = '' }: CallbackQuery): Promise<void> {
  const press = readPress(data);
  const tracked = trackedById(desk, press.id);
  const tell = ({ text, isRefusal }: Feedback): void => desk.outbox.toast(id, plainLine(text, 200), isRefusal);
  if (!message || message.chat.id !== desk.settings.chat()) return tell(refusal('This chat is not paired with afk.'));
  if (!mayAnswer(desk, from, tracked?.request)) return tell(notPermitted(from));
  if (!tracked) return tell(UNKNOWN_REQUEST);
  tell(await act(desk, tracked, press, from));
  for (const place of [tracked.receipt as Place | undefined, placeOf(message)]) {
    if (place) desk.cards.addCopy(tracked.request, place);
  }
  void desk.cards.redraw(tracked.request, trackedById(desk, press.id)?.outcome);
}

async function act(desk: Desk, { request, outcome }: Tracked, press: Press, user: User): Promise<Feedback> {
  if (press.verb === 'undo') return undo(desk, request, user);
  if (outcome) return tooLate(request, outcome);
  const answer = ANSWERS.get(press.verb);
  if (answer) return submit(desk, request, answer, user);
  if (request.kind === 'call') return learn(desk, request, press.verb, user);
  return request.kind === 'question' ? choose(desk, request, press, user) : NO_SUCH_BUTTON;
}

async function undo(desk: Desk, request: Request, user: User): Promise<Feedback> {
  const view = desk.cards.viewOf(request);
  if (view.undoneBy) return refusal(`Already removed by ${view.undoneBy}.`);
  const by = personOf(user);
  const result = await desk.switchboard.undo(request.id, by);
  if (result.status === 'accepted') view.undoneBy = by.name;
  return feedbackOn(result, request, 'Rule removed');
}

async function learn(desk: Desk, request: CallRequest, verb: Verb, user: User): Promise<Feedback> {
  const offer = offerOf(request, desk.settings.read().allow_all_tools);
  if ('refused' in offer) return refusal(`No Allow All: ${offer.refused}`);
  if (verb === 'scopes' || verb === 'back') {
    desk.cards.viewOf(request).choosingScope = verb === 'scopes';
    return done();
  }
  const [scope] = offer.rules.find(([offered]) => offered === verb) ?? [];
  return scope ? submit(desk, request, { kind: 'allow-all', scope }, user) : NO_SUCH_BUTTON;
}

async function choose(
  desk: Desk,
  request: QuestionRequest,
  { verb, question, option }: Press,
  user: User,
): Promise<Feedback> {
  const { progress } = desk.cards.viewOf(request);
  const current = request.questions[question];
  if (!current || question !== progress.answers.length) return refusal('That is not the current question.');
  if (verb !== 'done') {
    if (!current.options[option] || (verb !== 'pick' && verb !== 'drop')) return NO_SUCH_BUTTON;
    if (!current.multiSelect) progress.picked.clear();
    progress.picked[verb === 'pick' ? 'add' : 'delete'](option);
    if (current.multiSelect) return done();
  }
  if (progress.picked.size === 0) return refusal('Tick at least one, or reply with your own answer.');
  const answer = completeQuestion(request, progress);
  if (!current.multiSelect) progress.picked.clear();
  return answer ? submit(desk, request, answer, user) : done();
}
