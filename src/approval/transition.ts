import { APPROVERS_CHANNEL, isApprover, listApprovers, type Person } from '../core/person.ts';
import type { Mode } from '../state/modes.ts';
import { outcomeOf, resultOf } from './outcome.ts';
import type { Activity, Answer, CardProgress, Outcome, Receipt, Request, StateOf } from './request.ts';

/** What the channel can say about a request's card. */
export interface DeliveryReport {
  /** Why it cannot reach anyone, if it cannot. */
  problem?: string;
  /** Whether it has received every answer that was given between the delivery and the deadline. */
  heardAll: boolean;
}

export type RequestEvent =
  | { kind: 'answer'; answer: Answer; by: Person }
  | { kind: 'progress'; progress: CardProgress }
  | { kind: 'rule-saved'; ruleId: string; yaml: string }
  | { kind: 'rule-not-saved' }
  | { kind: 'rule-undone'; by: Person }
  /** There is no receipt if the channel was replaced. The card then counts as not sent. */
  | { kind: 'delivered'; receipt?: Receipt }
  | { kind: 'card-closed' }
  | { kind: 'mode'; mode: Mode }
  /** Time has passed. There is no `report` if no channel is set up. */
  | { kind: 'tick'; report?: DeliveryReport }
  /** Its hook has gone. */
  | { kind: 'hang-up' }
  | { kind: 'activity'; activity: Activity }
  | { kind: 'end'; outcome: Extract<Outcome, { kind: 'released' | 'told' | 'undeliverable' }> }
  | { kind: 'carried'; key: string }
  /** Another request was parked and nobody has shown up since, so one that would park need not wait. */
  | { kind: 'nobody-there' }
  | { kind: 'person-seen' }
  | { kind: 'session'; session: 'ended' | 'resumed' };

/** After the deadline, how long the channel gets to show that no answer is still on its way. */
const LAST_ANSWER_WITHIN = 10_000;
/** Closing the terminal ends the hook first, which looks like an answer, and the session a moment later. */
const HANG_UP_TO_SESSION_END = 3000;
/** How long a parked card stays open, and how long its late approval holds. */
export const PARKED_FOR = 24 * 3_600_000;
const SESSION_ENDED: Outcome = { kind: 'withdrawn', why: 'session-ended' };

const TAKES: Record<Request['kind'], Answer['kind'][]> = {
  call: ['approve', 'deny', 'hand-back', 'allow-all'],
  plan: ['approve', 'deny', 'hand-back'],
  question: ['choices', 'deny', 'hand-back'],
  'follow-up': ['instruction', 'hand-back'],
};

/** The whole life of a request. It is pure, and gives back the same object if the event changes nothing. */
export function transition(request: Request, event: RequestEvent, now: number): Request {
  const { state } = request;
  if (event.kind === 'delivered') return delivered(request, event.receipt, now);
  if (state.kind === 'ended') return afterTheEnd(request, state, event, now);
  if (state.kind === 'saving') return whileSaving(request, state, event, now);
  if (event.kind === 'answer') return state.kind === 'held' ? request : answered(request, state.since, event, now);
  if (event.kind === 'progress')
    return state.kind === 'held' ? request : { ...request, state: { ...state, progress: event.progress } };
  if (state.kind === 'parked') return whileParked(request, state, event, now);

  switch (event.kind) {
    case 'nobody-there':
      return state.kind === 'open' && request.onTimeout === 'park' ? parked(request, state.progress, now) : request;
    case 'mode':
      if (request.pinned) return request;
      if (state.kind === 'held') return event.mode === 'on' ? opened(request, now) : request;
      return event.mode === 'on' ? request : ended(request, { kind: 'withdrawn', why: 'switched-off' }, now);
    case 'tick': {
      if (now < dueAt(request)) return request;
      if (state.kind === 'held') return opened(request, now);
      if (request.onTimeout === 'park') return parked(request, state.progress, now);
      const outcome = timedOut(request, event.report, now);
      return outcome ? ended(request, outcome, now) : request;
    }
    case 'hang-up':
      return ended(request, abandoned(request), now);
    case 'activity':
      return afterActivity(request, event.activity, now);
    case 'end':
      return ended(request, event.outcome, now);
    default:
      return request;
  }
}

/** When time alone next changes a waiting request. */
export function dueAt({ state, deadline }: Request): number {
  if (state.kind === 'held') return state.until ?? Number.POSITIVE_INFINITY;
  if (state.kind === 'parked') return state.since + PARKED_FOR;
  return state.kind === 'open' ? deadline : Number.POSITIVE_INFINITY;
}

/** Why a request does not take this answer from this person. Anyone who may answer at all may deny. */
export function objectionTo(request: Request, answer: Answer, by: Person): string | undefined {
  if (!TAKES[request.kind].includes(answer.kind)) return `a ${request.kind} does not take this kind of answer`;
  const hasNoTerminal = request.parkedAt !== undefined || (request.kind === 'call' && request.terminal === 'none');
  if (answer.kind === 'hand-back' && hasNoTerminal) return 'this request has no terminal to go back to';
  if (request.kind === 'question' && answer.kind === 'choices') {
    const open = request.questions.find((_, at) => !answer.chosen[at]?.text && !answer.chosen[at]?.picked.length);
    return open && `\`${open.question}\` has no answer`;
  }
  if (request.kind !== 'call' || answer.kind === 'deny') return undefined;
  if (request.approvers && !isApprover(by, request.approvers)) {
    return `only its approvers can allow this, in ${APPROVERS_CHANNEL.title}: ${listApprovers(request.approvers, request.approverNames)}`;
  }
  if (answer.kind !== 'allow-all') return undefined;
  if ('refused' in request.learning) return request.learning.refused;
  return request.learning.rules[answer.scope] ? undefined : `no ${answer.scope} rule is on offer for this call`;
}

function answered(
  request: Request,
  since: number,
  { answer, by }: Extract<RequestEvent, { kind: 'answer' }>,
  now: number,
): Request {
  if (objectionTo(request, answer, by)) return request;
  if (answer.kind !== 'allow-all') return ended(request, { kind: 'answered', answer, by }, now);
  return { ...request, state: { kind: 'saving', since, scope: answer.scope, by } };
}

function parked(request: Request, progress: CardProgress, now: number): Request {
  const uncertain = request.terminal === 'showing';
  return {
    ...request,
    parkedAt: now,
    state: { kind: 'parked', since: now, progress, unseen: !request.wasRefused, uncertain },
  };
}

/** No hook waits for it any more, so it outlasts its session, `afk off` and a channel that is down. */
function whileParked(request: Request, state: StateOf<'parked'>, event: RequestEvent, now: number): Request {
  switch (event.kind) {
    case 'tick':
      return now < dueAt(request) ? request : ended(request, { kind: 'timed-out', action: 'deny' }, now);
    case 'person-seen':
      return state.unseen ? { ...request, state: { ...state, unseen: false } } : request;
    case 'end':
      return event.outcome.kind === 'released' ? ended(request, event.outcome, now) : request;
    case 'activity': {
      const { activity } = event;
      if (activity.sessionId !== request.origin.sessionId) return request;
      if (activity.kind === 'called-again') {
        return activity.digest === request.subject?.digest
          ? ended(request, { kind: 'withdrawn', why: 'superseded' }, now)
          : request;
      }
      const isOver = activity.kind === 'calls-done' && activity.callIds.includes(request.subject?.callId ?? '');
      if (isOver && activity.ran) return ended(request, { kind: 'keyboard', ran: true }, now);
      const saysAll = isOver || activity.kind !== 'calls-done';
      return state.uncertain && saysAll ? { ...request, state: { ...state, uncertain: false } } : request;
    }
    default:
      return request;
  }
}

/** Nothing else can end it now, so that a rule is never saved for a request that something else has won. */
function whileSaving(
  request: Request,
  { since, scope, by }: StateOf<'saving'>,
  event: RequestEvent,
  now: number,
): Request {
  if (event.kind === 'rule-not-saved')
    return { ...request, state: { kind: request.parkedAt === undefined ? 'open' : 'parked', since, progress: {} } };
  if (event.kind !== 'rule-saved') return request;
  const outcome: Outcome = { kind: 'answered', answer: { kind: 'allow-all', scope }, by, learned: event.yaml };
  return { ...request, state: { kind: 'ended', outcome, at: now, cardIsStale: true, ruleId: event.ruleId } };
}

/** The outcome stands, unless the session shows that the keyboard had answered first. */
function afterTheEnd(request: Request, state: StateOf<'ended'>, event: RequestEvent, now: number): Request {
  switch (event.kind) {
    case 'activity':
      return request.parkedAt === undefined ? afterActivity(request, event.activity, now) : request;
    case 'rule-undone':
      return { ...request, state: { ...state, ruleId: undefined, undoneBy: event.by.name, cardIsStale: true } };
    case 'card-closed':
      return { ...request, state: { ...state, cardIsStale: false } };
    case 'session':
      return { ...request, state: { ...state, session: event.session, cardIsStale: true } };
    case 'carried':
      return { ...request, state: { ...state, carriedTo: event.key } };
    default:
      return request;
  }
}

/** An outcome at a dialog is `uncertain` if the keyboard may have answered otherwise, which a later event will show. */
function ended(request: Request, outcome: Outcome, at: number): Request {
  const result = resultOf(outcome, request);
  const keyboardCouldDiffer =
    result === 'terminal' || (result === 'denied' && request.terminal === 'showing' && outcome.kind !== 'keyboard');
  const uncertain =
    request.stage === 'dialog' && request.parkedAt === undefined && outcome !== SESSION_ENDED && keyboardCouldDiffer;
  return { ...request, state: { kind: 'ended', outcome, at, uncertain, cardIsStale: true } };
}

/** Gives a request its whole timeout again, from now. If the cutoff shortens that, running out no longer allows. */
function restarted(request: Request, since: number, now: number): Request {
  const deadline = now + request.deadline - since;
  if (deadline <= request.cutoff) return { ...request, deadline };
  return {
    ...request,
    deadline: request.cutoff,
    onTimeout: request.onTimeout === 'allow' ? 'wait' : request.onTimeout,
  };
}

/** Opens a held request. The time in which the terminal had it alone does not count toward its timeout. */
function opened(request: Request, now: number): Request {
  return { ...restarted(request, request.createdAt, now), state: { kind: 'open', since: now, progress: {} } };
}

/** With `on_timeout: allow`, the timeout starts again at delivery: nobody can object before the card arrives. */
function delivered(request: Request, receipt: Receipt | undefined, now: number): Request {
  const { state } = request;
  const delivery = receipt && { at: now, receipt };
  if (!delivery || state.kind !== 'open' || request.onTimeout !== 'allow') return { ...request, delivery };
  return { ...restarted(request, state.since, now), delivery, state: { ...state, since: now } };
}

/** The outcome at the deadline. Undefined if the timeout would allow, but a Deny may still be on its way. */
function timedOut(request: Request, report: DeliveryReport | undefined, now: number): Outcome | undefined {
  const { onTimeout, delivery, deadline, cutoff } = request;
  if (report && !delivery)
    return { kind: 'undeliverable', why: report.problem ?? 'the card could not be sent in time' };
  if (onTimeout !== 'allow') return { kind: 'timed-out', action: onTimeout === 'ask' ? 'ask' : 'deny' };
  if (report?.heardAll) return { kind: 'timed-out', action: 'allow' };
  if (report && now < Math.min(cutoff, deadline + LAST_ANSWER_WITHIN)) return undefined;
  const note = `not allowed, since ${report ? 'an answer may have been lost' : 'no card was sent'}`;
  return { kind: 'timed-out', action: 'deny', note };
}

/** The outcome when the hook has gone. At a dialog, the agent ends the hook when the user presses No or Esc. */
function abandoned({ stage, terminal }: Request): Outcome {
  if (stage === 'idle') return SESSION_ENDED;
  return terminal === 'showing' ? { kind: 'keyboard' } : { kind: 'withdrawn', why: 'interrupted' };
}

function afterActivity(request: Request, activity: Activity, now: number): Request {
  const shown = request.origin.sessionId === activity.sessionId ? shownBy(activity, request, now) : undefined;
  if (!shown) return request;
  const next =
    shown === 'stands' ? request : ended(request, shown, activity.kind === 'calls-done' ? activity.time : now);
  // No later event will say more than this one.
  return next.state.kind === 'ended' && next.state.uncertain
    ? { ...next, state: { ...next.state, uncertain: false } }
    : next;
}

/** What a session's activity shows about its request: a new outcome, that the old one stands, or nothing. */
function shownBy(activity: Activity, request: Request, now: number): Outcome | 'stands' | undefined {
  const { state, stage } = request;
  const outcome = outcomeOf(request);
  switch (activity.kind) {
    case 'session-end': {
      const hungUp = outcome?.kind === 'keyboard' && outcome.ran === undefined;
      return state.kind !== 'ended' || (hungUp && now - state.at < HANG_UP_TO_SESSION_END) ? SESSION_ENDED : 'stands';
    }
    case 'called-again':
      return undefined;
    case 'calls-done': {
      if (stage !== 'dialog' || !activity.callIds.includes(request.subject?.callId ?? '')) return undefined;
      const known = outcome ? resultOf(outcome, request) : 'terminal';
      const isNews = activity.ran ? known !== 'allowed' : known === 'terminal';
      return isNews ? { kind: 'keyboard', ran: activity.ran } : 'stands';
    }
    default: {
      // These hooks run in the background, so they can arrive after a request of the turn that they began.
      const isOwnTurn = activity.kind === 'prompt' && activity.turn !== undefined && activity.turn === request.turn;
      if (request.createdAt >= activity.time || isOwnTurn || stage === 'gate' || request.origin.subagent)
        return undefined;
      if (outcome) return 'stands';
      const isSuperseded = stage === 'idle' && activity.kind === 'turn-end';
      return isSuperseded ? { kind: 'withdrawn', why: 'superseded' } : { kind: 'keyboard' };
    }
  }
}
