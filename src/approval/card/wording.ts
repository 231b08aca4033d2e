import { type Person, TERMINAL } from '../../core/person.ts';
import { redact } from '../../secrets/redact.ts';
import { visibleLine } from '../../text/visible.ts';
import type { Answer, Origin, Outcome, Request } from '../request.ts';

/** Untrusted text, redacted and on one line, so that it is safe to send off the machine. */
export function safeLine(text: string, width: number = Number.POSITIVE_INFINITY): string {
  // It is redacted before it is cut to width, so that a cut cannot leave half of a secret unrecognised.
  return visibleLine(redact(text.slice(0, width + 2000)), width);
}

const TIMED_OUT = { deny: 'denied', allow: 'allowed', ask: 'left to the terminal' };
const RULE_LASTS = { exact: ' saved', pattern: ' saved', session: ' for this session', hour: ' for an hour' };
const WITHDRAWN = {
  'switched-off': 'Withdrawn: afk was switched off, so this is left to the terminal',
  'session-ended': 'Closed: the session ended',
  interrupted: 'Closed: the call was interrupted at the keyboard, and did not run',
  superseded: 'Closed: the session has moved on',
};

function answered(request: Request, answer: Answer, by: Person): string {
  const who = safeLine(by.name, 40) + (by.via === TERMINAL ? ' on the command line' : '');
  switch (answer.kind) {
    case 'approve':
      return `Approved by ${who}${answer.acceptEdits ? ', with edits accepted' : ''}`;
    case 'deny':
      return `Denied by ${who}${answer.guidance ? `: ${safeLine(answer.guidance, 300)}` : ''}`;
    case 'hand-back':
      return request.kind === 'follow-up' ? `Closed by ${who}, with no instruction` : `Left to the terminal by ${who}`;
    case 'allow-all':
      return `Approved by ${who}, with a rule${RULE_LASTS[answer.scope]}`;
    case 'choices':
      return `Answered by ${who}`;
    case 'instruction':
      return `Instruction from ${who}: ${safeLine(answer.text, 300)}`;
  }
}

/** What happened and who decided, on one line. */
export function describeOutcome(request: Request, outcome: Outcome): string {
  switch (outcome.kind) {
    case 'answered':
      return answered(request, outcome.answer, outcome.by);
    case 'timed-out':
      if (request.kind === 'follow-up') return 'No instruction so far';
      return `Timed out: ${TIMED_OUT[outcome.action]}${outcome.note ? ` (${safeLine(outcome.note, 200)})` : ''}`;
    case 'released':
      return `Allowed by a rule just learned: ${safeLine(outcome.rule, 200)}`;
    case 'told':
      return 'Going on with your answers';
    case 'keyboard':
      return `Answered at the keyboard${outcome.ran === undefined ? '' : outcome.ran ? ': it ran' : ': it did not run'}`;
    case 'withdrawn':
      return WITHDRAWN[outcome.why];
    case 'undeliverable':
      return `Not delivered in time: ${safeLine(outcome.why, 200)}`;
  }
}

/** A session is resumed with `afk run`, which only drives Claude Code. */
export function canResume({ agent }: Origin): boolean {
  return agent === 'claude';
}

export function howToResume(origin: Origin): string {
  const how = canResume(origin) ? `run \`claude --resume ${safeLine(origin.sessionId, 60)}\`` : 'resume it';
  return `Its session has ended. To pass your answer on, ${how} in ${safeLine(origin.startDir, 120)}.`;
}
