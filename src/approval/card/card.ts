import { basename } from 'node:path';
import { titlesOf } from '../../agents/agent.ts';
import { listApprovers } from '../../core/person.ts';
import type { TimeoutAction } from '../../core/verdict.ts';
import { flowed, visible } from '../../text/visible.ts';
import { isUnconfirmedDenial } from '../outcome.ts';
import type { Origin, Request, RequestOf, StateOf } from '../request.ts';
import { dueAt } from '../transition.ts';
import { type Block, plain, strong } from './blocks.ts';
import { type Face, faceOf } from './face.ts';
import { canResume, describeOutcome, howToResume, safeLine } from './wording.ts';

/** What a person sees of a request. Every channel shows the same one, each in its own markup. */
export interface Card extends Face {
  id: string;
  /** The project, its branch and the session. */
  source: string[];
  root: string;
  task?: string;
  time: number;
  /** The terms of the question, or how it ended. */
  footer: Block[];
  /** While it waits: what happens if nobody answers, and when. A follow-up just lapses. */
  timeout?: { action?: TimeoutAction; from: number; at: number };
  /** A `quiet` card makes no sound. */
  urgency: 'approval' | 'follow-up' | 'quiet';
  /** If set, only these people can approve. Unless `trusted`, they must also be allowed to answer in general. */
  approvers?: { ids: number[]; trusted: boolean };
}

export const AT_TIMEOUT: Record<TimeoutAction, string> = {
  deny: 'Denied',
  park: 'Parked',
  wait: 'Denied',
  allow: 'Allowed',
  ask: 'Left to the terminal',
};

export function cardOf(request: Request): Card {
  const { id, origin, state, createdAt, deadline, onTimeout } = request;
  const isFollowUp = request.kind === 'follow-up';
  const from = 'since' in state ? state.since : createdAt;
  const progress = 'progress' in state ? state.progress : {};
  const face = faceOf(request, progress);
  const card: Card = {
    id,
    source: sourceOf(origin),
    root: origin.root,
    task: origin.task && safeLine(flowed(origin.task), 160),
    time: createdAt,
    ...face,
    buttons: face.buttons.filter((row) => row.length > 0),
    footer: request.kind === 'call' ? termsOf(request) : [],
    timeout: { action: isFollowUp ? undefined : onTimeout, from, at: deadline },
    urgency: !isFollowUp ? 'approval' : request.after === 'start' ? 'quiet' : 'follow-up',
    approvers: approversOf(request),
  };
  if (progress.reply) return { ...card, ...replyChoice(progress.reply) };
  if (request.replaces) card.footer.unshift(plain(`What it would do has changed since request ${request.replaces}.`));
  if (state.kind === 'parked') return parkedCard(card, request);
  return state.kind === 'ended' ? { ...card, ...endingOf(request, state), timeout: undefined } : card;
}

export function approversOf(request: Request | undefined): Card['approvers'] {
  if (request?.kind !== 'call' || !request.approvers) return undefined;
  return { ids: request.approvers, trusted: request.approversTrusted === true };
}

/** A parked card makes no sound, since the person who did not answer may be asleep. */
function parkedCard(card: Card, request: Request): Card {
  const text = `Parked. ${titlesOf(request.origin.agent).model} goes on without it, and is told when you answer.`;
  const buttons = card.buttons.map((row) => row.filter(({ action }) => action !== 'hand-back'));
  return {
    ...card,
    footer: [strong(text), ...card.footer],
    timeout: { action: 'deny', from: card.timeout?.from ?? card.time, at: dueAt(request) },
    buttons: buttons.filter((row) => row.length > 0),
    urgency: 'quiet',
  };
}

export function sourceOf({ root, branch, sessionId }: Origin): string[] {
  const names = [basename(root) || root, ...(branch ? [branch] : [])];
  return [...names.map((name) => safeLine(name, 40)), `session ${shortSession(sessionId)}`];
}

export function shortSession(sessionId: string): string {
  return safeLine(sessionId.slice(0, 8), 16);
}

function termsOf({ approvers, approverNames, learning }: RequestOf<'call'>): Block[] {
  const whoMay = approvers?.length
    ? `Only these users can approve: ${safeLine(listApprovers(approvers, approverNames), 200)}`
    : approvers && 'Nobody can approve: the rules have no approver in common.';
  const noRule = 'refused' in learning && `No Allow All: ${safeLine(learning.refused.trim(), 200)}`;
  return [whoMay, noRule].flatMap((text) => (text ? plain(text) : []));
}

function replyChoice(reply: string): Pick<Card, 'footer' | 'buttons'> {
  return {
    footer: [strong(`You wrote: ${safeLine(reply, 400)}`)],
    buttons: [
      [{ label: 'Approve, and pass that on', action: 'approve-reply' }],
      [{ label: 'Deny, and pass that on', action: 'deny-reply' }],
    ],
  };
}

function endingOf(request: Request, state: StateOf<'ended'>): Pick<Card, 'footer' | 'buttons'> {
  const { outcome, ruleId, undoneBy } = state;
  const footer: Block[] = [strong(describeOutcome(request, outcome))];
  if (isUnconfirmedDenial(request)) footer.push(plain('Unless the keyboard said yes first. The card will show which.'));
  if (outcome.kind === 'answered' && outcome.learned) {
    footer.push({ kind: 'code', text: visible(outcome.learned).trimEnd(), language: 'yaml' });
  }
  if (undoneBy) footer.push(strong(`Rule removed by ${safeLine(undoneBy, 40)}`));
  const buttons = ruleId ? [[{ label: 'Undo', action: 'undo' }]] : [];
  if (state.session === 'resumed') footer.push(plain('The session was resumed.'));
  if (state.session === 'ended') {
    footer.push(plain(howToResume(request.origin)));
    if (canResume(request.origin)) buttons.push([{ label: 'Resume the session', action: 'resume' }]);
  }
  return { footer, buttons };
}
