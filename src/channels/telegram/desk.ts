import type { User } from 'grammy/types';
import type { AnswerResult, Switchboard, Tracked } from '../../approval/channel.ts';
import type { Answer, Outcome, Person, Request } from '../../approval/request.ts';
import type { Outbox } from './api/outbox.ts';
import type { Cards } from './cards.ts';
import { describeOutcome } from './outcome.ts';
import type { Settings } from './settings.ts';

/** What the handlers of taps, replies and commands work with. */
export interface Desk {
  switchboard: Switchboard;
  settings: Settings;
  outbox: Outbox;
  cards: Cards;
}

/** What to tell the person, not yet escaped. A refusal has to be seen; the rest shows on the card anyway. */
export interface Feedback {
  text: string;
  isRefusal: boolean;
}

export const done = (text = ''): Feedback => ({ text, isRefusal: false });
export const refusal = (text: string): Feedback => ({ text, isRefusal: true });

export const UNKNOWN_REQUEST = refusal('This request has expired or belongs to another machine. Nothing was changed.');

export function notPermitted({ id }: User): Feedback {
  return refusal(`You may not answer here. Your id, ${id}, is not in telegram_user_ids.`);
}

export function tooLate(request: Request, outcome: Outcome): Feedback {
  const lead = outcome.kind === 'timed-out' ? 'Expired' : 'Already settled';
  return refusal(`${lead}. ${describeOutcome(request, outcome)}`);
}

export function personOf({ id, first_name, last_name, username }: User): Person {
  return { via: 'telegram', id, name: [first_name, last_name].filter(Boolean).join(' ') || username || String(id) };
}

export function trackedById({ switchboard }: Desk, id: string): Tracked | undefined {
  return switchboard.requests().find(({ request }) => request.id === id);
}

/** A trusted rule's approvers may answer its requests without being listed for the rest. */
export function admittedBy(request: Request | undefined): number[] {
  return (request?.kind === 'call' && request.approversTrusted && request.approvers) || [];
}

export function mayAnswer({ settings }: Desk, { id }: User, request?: Request): boolean {
  return settings.users().includes(id) || admittedBy(request).includes(id);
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

export async function submit({ switchboard }: Desk, request: Request, answer: Answer, user: User): Promise<Feedback> {
  const by = personOf(user);
  const result = await switchboard.answer(request.id, answer, by);
  return feedbackOn(result, request, describeOutcome(request, { kind: 'answered', answer, by }));
}
