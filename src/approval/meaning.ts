import { scrubText } from '../secrets/scrub.ts';
import { appendAudit } from '../state/audit/log.ts';
import type { AuditAnswer } from '../state/audit/record.ts';
import { messageOf } from '../user-error.ts';
import type { Answer, Outcome } from './request.ts';
import type { Subject, Terms } from './ticket.ts';

const WITHDRAWN = {
  'switched-off': 'switched off before anyone answered',
  'session-ended': 'the session ended before anyone answered',
  superseded: 'the session moved on before anyone answered',
  interrupted: 'the call was interrupted before anyone answered',
};

/** The one place where an outcome becomes an allow: the hook's reply and the audit log both come from here. */
export function resultOf(outcome: Outcome, { terminal }: Pick<Terms, 'terminal'>): AuditAnswer['result'] {
  const fallback = terminal === 'none' ? 'denied' : 'terminal';
  switch (outcome.kind) {
    case 'answered':
      if (outcome.answer.kind === 'deny') return 'denied';
      return outcome.answer.kind === 'hand-back' ? fallback : 'allowed';
    case 'timed-out':
      return ({ allow: 'allowed', deny: 'denied', ask: fallback } as const)[outcome.action];
    case 'released':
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
    case 'keyboard':
      return `${outcome.ran === undefined ? 'answered' : outcome.ran ? 'approved' : 'denied'} at the keyboard`;
    case 'withdrawn':
      return WITHDRAWN[outcome.why];
    case 'undeliverable':
      return `nobody could be asked: ${outcome.why}`;
  }
}

/** Returns the cause if the log could not be written. */
export function recordOutcome(
  home: string,
  terms: Pick<Terms, 'terminal'> & { subject?: Pick<Subject, 'auditId'> },
  outcome: Outcome,
  waited: number,
  afterword = '',
): string | undefined {
  if (!terms.subject) return undefined;
  const answered = outcome.kind === 'answered' ? outcome : undefined;
  try {
    appendAudit(home, {
      type: 'answer',
      id: terms.subject.auditId,
      time: new Date().toISOString(),
      result: resultOf(outcome, terms),
      how: outcome.kind === 'answered' ? outcome.answer.kind : outcome.kind,
      by: answered?.by,
      waitedMs: Math.max(0, waited),
      summary: scrubText(summaryOf(outcome) + afterword, 1000),
      learned: answered?.learned && scrubText(answered.learned, 4000),
    });
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
