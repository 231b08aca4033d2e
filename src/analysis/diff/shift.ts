import type { Decision } from '../../core/verdict.ts';
import { STRICTEST_FIRST } from '../../decide/judge.ts';
import { SAFEST_FIRST } from '../../decide/question.ts';
import { formatDuration } from '../../text/duration.ts';

/** How the outcome of one call has moved. */
export interface Shift {
  direction: 'loosened' | 'tightened';
  before: string;
  after: string;
}

/** The terms of a question, each with its words and whether it lets through something that `other` would not. */
function termsOf({ question }: Decision, { question: other }: Decision): [text: string, isLooser: boolean][] {
  if (!question || !other) return [];
  const { atDesk, approvers, timeout } = question;
  const laxity = SAFEST_FIRST.indexOf(timeout.action) - SAFEST_FIRST.indexOf(other.timeout.action);
  const allows = timeout.action === 'allow';
  return [
    [atDesk ? 'by a rule' : 'only when away', !atDesk],
    [
      `on timeout ${timeout.action}${allows ? ` after ${formatDuration(timeout.milliseconds)}` : ''}`,
      // `wait` ends in a deny too.
      (laxity > 0 && timeout.action !== 'wait') || (allows && timeout.milliseconds < other.timeout.milliseconds),
    ],
    [
      approvers ? `approvers ${approvers.toSorted().join(' ')}` : 'any approver',
      !!other.approvers && (!approvers || approvers.some((id) => !other.approvers?.includes(id))),
    ],
  ];
}

/** Undefined if nothing has. A question loosens when any of its terms does. */
export function shiftOf(before: Decision, after: Decision): Shift | undefined {
  const [was, is] = [termsOf(before, after), termsOf(after, before)];
  const differs = (index: number): boolean => was[index]?.[0] !== is[index]?.[0];
  const outcome = ({ verdict }: Decision, terms: typeof was): string => {
    const changed = terms.flatMap(([text], index) => (differs(index) ? text : []));
    return changed.length > 0 ? `${verdict} (${changed.join(', ')})` : verdict;
  };
  const shift = { before: outcome(before, was), after: outcome(after, is) };
  if (shift.before === shift.after) return undefined;
  const isLooser =
    STRICTEST_FIRST.indexOf(after.verdict) > STRICTEST_FIRST.indexOf(before.verdict) ||
    is.some(([, looser], index) => looser && differs(index));
  return { direction: isLooser ? 'loosened' : 'tightened', ...shift };
}
