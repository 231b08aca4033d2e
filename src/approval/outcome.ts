import { acceptPolicyEdits } from '../policy/cache/session-policy.ts';
import { scrubText } from '../secrets/scrub.ts';
import { appendAudit } from '../state/audit/log.ts';
import type { AuditAnswer } from '../state/audit/record.ts';
import { messageOf } from '../user-error.ts';
import type { Answer, Outcome, Request } from './request.ts';

export type AnswerResult =
  /** `learned` is the rule that Allow All saved, as YAML. */
  | { status: 'accepted'; learned?: string }
  | { status: 'ended'; outcome: Outcome }
  /** The request still waits: not an approver, an answer of the wrong kind, or the rule could not be saved. */
  | { status: 'refused'; why: string }
  | { status: 'unknown' };

export function outcomeOf({ state }: Request): Outcome | undefined {
  return state.kind === 'ended' ? state.outcome : undefined;
}

/** A person denied it beside an open dialog, and nothing has shown yet that the keyboard had not said yes before. */
export function isUnconfirmedDenial({ state }: Request): boolean {
  if (state.kind !== 'ended' || !state.uncertain) return false;
  return state.outcome.kind === 'answered' && state.outcome.answer.kind === 'deny';
}

const WITHDRAWN = {
  'switched-off': 'switched off before anyone answered',
  'session-ended': 'the session ended before anyone answered',
  superseded: 'the session moved on before anyone answered',
  interrupted: 'the call was interrupted before anyone answered',
};

/** The one place where an outcome becomes an allow: the hook's reply and the audit log both come from here. */
export function resultOf(
  outcome: Outcome,
  { terminal, parkedAt }: Pick<Request, 'terminal' | 'parkedAt'>,
): AuditAnswer['result'] {
  const fallback = terminal === 'none' || parkedAt !== undefined ? 'denied' : 'terminal';
  switch (outcome.kind) {
    case 'answered':
      if (outcome.answer.kind === 'deny') return 'denied';
      return outcome.answer.kind === 'hand-back' ? fallback : 'allowed';
    case 'timed-out':
      return ({ allow: 'allowed', deny: 'denied', ask: fallback } as const)[outcome.action];
    case 'released':
    case 'told':
      return 'allowed';
    case 'keyboard':
      if (outcome.ran === undefined) return 'terminal';
      return outcome.ran ? 'allowed' : 'denied';
    case 'withdrawn':
    case 'undeliverable':
      return fallback;
  }
}

function answerSummary(answer: Answer, name: string): string {
  switch (answer.kind) {
    case 'approve':
      return `approved by ${name}`;
    case 'allow-all':
      return `approved by ${name}, with a new ${answer.scope} rule`;
    case 'deny':
      return answer.guidance ? `denied by ${name}, who says: ${answer.guidance}` : `denied by ${name}`;
    case 'hand-back':
      return `left to the terminal by ${name}`;
    case 'choices':
    case 'instruction':
      return `answered by ${name}`;
  }
}

export function summaryOf(outcome: Outcome): string {
  switch (outcome.kind) {
    case 'answered':
      return answerSummary(outcome.answer, outcome.by.name);
    case 'timed-out':
      return `timed out with no answer${outcome.note ? ` (${outcome.note})` : ''}`;
    case 'released':
      return `allowed by the new rule ${outcome.rule}`;
    case 'told':
      return 'the session was given its messages';
    case 'keyboard':
      return `${outcome.ran === undefined ? 'answered' : outcome.ran ? 'approved' : 'denied'} at the keyboard`;
    case 'withdrawn':
      return WITHDRAWN[outcome.why];
    case 'undeliverable':
      return `nobody could be asked: ${outcome.why}`;
  }
}

/** Returns the cause if the line could not be written. */
export function recordAnswer(home: string, auditId: string, answer: Omit<AuditAnswer, 'time'>): string | undefined {
  try {
    appendAudit(home, { type: 'answer', id: auditId, time: new Date().toISOString(), ...answer });
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Logs that a request has ended or is parked. Returns the cause if that could not be written. */
export function recordOutcome(request: Request): string | undefined {
  const { id, subject, state, origin, createdAt, parkedAt } = request;
  // The wait that counts is the agent's.
  const waitedMs = Math.max(0, (parkedAt ?? (state.kind === 'ended' ? state.at : 0)) - createdAt);
  if (subject && state.kind === 'parked') {
    const summary = `parked as request ${id}`;
    return recordAnswer(origin.home, subject.auditId, { result: 'parked', how: 'parked', waitedMs, summary });
  }
  if (!subject || state.kind !== 'ended') return undefined;
  const { outcome, undoneBy } = state;
  const answered = outcome.kind === 'answered' ? outcome : undefined;
  const result = resultOf(outcome, request);
  // A person who approves an edit of a policy accepts that the session loses what the edit takes out.
  const isByPerson = answered !== undefined || outcome.kind === 'keyboard';
  if (result === 'allowed' && isByPerson && parkedAt === undefined)
    acceptPolicyEdits(origin, subject.guarded, createdAt);
  return recordAnswer(origin.home, subject.auditId, {
    result,
    how: outcome.kind === 'answered' ? outcome.answer.kind : outcome.kind,
    by: answered?.by,
    waitedMs,
    summary: scrubText(summaryOf(outcome) + (undoneBy ? `; ${undoneBy} removed the rule again` : ''), 1000),
    learned: answered?.learned && scrubText(answered.learned, 4000),
  });
}
