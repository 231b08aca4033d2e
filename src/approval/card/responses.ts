import type { AnswerResult } from '../outcome.ts';
import type { Answer, CardProgress, Outcome, Request, RequestOf } from '../request.ts';
import { offeredRules } from './rule-menu.ts';
import { describeOutcome } from './wording.ts';
import { yesOrNo } from './yes-or-no.ts';

/** What to tell the person. A refusal has to be seen, while the rest shows on the card anyway. */
export interface Feedback {
  text: string;
  isRefusal: boolean;
  /** No card shows it, so it has to be seen too. */
  isNews?: boolean;
}

/** What a button or a reply means on an open card: an answer, a further step on the card, or neither. */
export type Intent =
  /** `message` is for the agent, once the answer has been accepted. */
  { answer: Answer; message?: string } | { progress?: CardProgress; feedback?: Feedback };

export const done = (text = ''): Feedback => ({ text, isRefusal: false });
export const news = (text: string): Feedback => ({ text, isRefusal: false, isNews: true });
export const refusal = (text: string): Feedback => ({ text, isRefusal: true });

export const UNKNOWN_REQUEST = refusal('This request has expired or belongs to another machine. Nothing was changed.');
const WHICH_WAS_MEANT = refusal('Not decided yet, since that says more than yes. Choose on the card.');
const NO_SUCH_BUTTON: Intent = { feedback: refusal('That button does not belong to this request.') };

const BUTTONS = new Map<string, Answer>([
  ['approve', { kind: 'approve' }],
  ['approve-edits', { kind: 'approve', acceptEdits: true }],
  ['deny', { kind: 'deny' }],
  ['hand-back', { kind: 'hand-back' }],
  ['continue', { kind: 'instruction', text: 'Continue.' }],
]);

export function intentOfPress(request: Request, progress: CardProgress, action: string): Intent {
  const answer = BUTTONS.get(action);
  if (answer) return { answer };
  if (progress.reply && action === 'approve-reply') return { answer: { kind: 'approve' }, message: progress.reply };
  if (progress.reply && action === 'deny-reply') return { answer: { kind: 'deny', guidance: progress.reply } };
  if (request.kind === 'question') return optionPressed(request, progress, action);
  if (request.kind !== 'call') return NO_SUCH_BUTTON;
  if ('refused' in request.learning) return { feedback: refusal(`No Allow All: ${request.learning.refused}`) };
  if (action === 'rules' || action === 'back') return { progress: { choosingRule: action === 'rules' } };
  const offered = offeredRules(request).find(({ scope }) => scope === action);
  return offered ? { answer: { kind: 'allow-all', scope: offered.scope } } : NO_SUCH_BUTTON;
}

export function intentOfReply(request: Request, progress: CardProgress, text: string): Intent {
  if (request.kind === 'follow-up') return { answer: { kind: 'instruction', text } };
  if (request.kind === 'question') return questionAnswered(request, progress, text);
  const said = yesOrNo(text);
  if (said === 'yes-and-more') return { progress: { reply: text }, feedback: WHICH_WAS_MEANT };
  if (!said) return { answer: { kind: 'deny', guidance: text } };
  if (said !== 'all') return { answer: { kind: said === 'yes' ? 'approve' : 'deny' } };
  if (request.kind === 'plan') return { feedback: refusal('A plan takes yes, no, or what to change.') };
  if ('refused' in request.learning) {
    return { feedback: refusal(`No Allow All: ${request.learning.refused}. The request still waits.`) };
  }
  // `all` lasts only for the session, since a rule that is kept has to be seen first.
  if (request.learning.rules.session) return { answer: { kind: 'allow-all', scope: 'session' } };
  return {
    progress: { choosingRule: true },
    feedback: refusal('The card now shows the rule. Tap its button to save it.'),
  };
}

function optionPressed(request: RequestOf<'question'>, progress: CardProgress, action: string): Intent {
  const { chosen = [], ticked = [] } = progress;
  const [verb, question, place] = action.split(' ');
  const current = request.questions[chosen.length];
  if (!current || Number(question) !== chosen.length) return { feedback: refusal('That is not the current question.') };
  if (verb === 'done') {
    if (ticked.length > 0) return questionAnswered(request, progress);
    return { feedback: refusal('Tick at least one, or reply with your own answer.') };
  }
  const option = Number(place);
  if (!current.options[option] || (verb !== 'pick' && verb !== 'drop')) return NO_SUCH_BUTTON;
  if (!current.multiSelect) return questionAnswered(request, { chosen, ticked: [option] });
  const others = ticked.filter((each) => each !== option);
  return { progress: { chosen, ticked: verb === 'pick' ? [...others, option].sort((a, b) => a - b) : others } };
}

/** The current question gets the ticked options and any text. After the last, the request has its answer. */
function questionAnswered({ questions }: RequestOf<'question'>, progress: CardProgress, text?: string): Intent {
  const chosen = [...(progress.chosen ?? []), { picked: progress.ticked ?? [], text }];
  return chosen.length < questions.length ? { progress: { chosen } } : { answer: { kind: 'choices', chosen } };
}

export function tooLate(request: Request, outcome: Outcome): Feedback {
  return refusal(
    `${outcome.kind === 'timed-out' ? 'Expired' : 'Already settled'}. ${describeOutcome(request, outcome)}`,
  );
}

export function feedbackOn(result: AnswerResult, request: Request, accepted: string): Feedback {
  switch (result.status) {
    case 'accepted':
      return done(accepted);
    case 'ended':
      return tooLate(request, result.outcome);
    case 'refused':
      return refusal(`Not done: ${result.why}`);
    case 'unknown':
      return UNKNOWN_REQUEST;
  }
}
