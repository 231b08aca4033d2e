import type { Question, Timeout, TimeoutAction } from '../core/verdict.ts';
import type { Ruling } from './judge-effect.ts';
import type { Policy } from './policy.ts';
import type { RuleTerms } from './rule.ts';

/** For a question about which no file says anything. */
export const FALLBACK_TIMEOUT: Timeout = { milliseconds: 5 * 60_000, action: 'park' };

/** Completes what a file does say: a `timeout` alone ends in a denial, and any action but `park` comes after an hour. */
export function completeTimeout({ milliseconds, action = 'deny' }: Partial<Timeout>): Timeout {
  return { milliseconds: milliseconds ?? (action === 'park' ? FALLBACK_TIMEOUT.milliseconds : 3_600_000), action };
}

export const SAFEST_FIRST: readonly TimeoutAction[] = ['deny', 'park', 'wait', 'ask', 'allow'];

/** Several asks in one call make one question. */
export function questionOf(policy: Policy, asks: Ruling[]): Question {
  const rules = asks.flatMap((ask) => ask.rules);
  const timeouts = rules.map((rule) => timeoutOf(rule, policy));
  if (asks.some(({ finding }) => finding.basis === 'unmatched')) timeouts.push(policy.timeout);
  const timeout = timeouts.reduce(safer);
  const mayAllow = policy.problems.length === 0 && !asks.some(({ finding }) => finding.basis === 'unknowable');

  const question: Question = {
    atDesk: asks.some(({ finding }) => finding.basis !== 'unmatched'),
    timeout: timeout.action === 'allow' && !mayAllow ? { ...timeout, action: 'deny' } : timeout,
  };
  for (const { approvers, approverNames, dormant } of rules) {
    if (!approvers) continue;
    question.approvers = approvers.filter((id) => question.approvers?.includes(id) ?? true);
    if (approverNames) question.approverNames = { ...approverNames, ...question.approverNames };
    question.approversTrusted ||= !dormant;
  }
  return question;
}

function timeoutOf({ label, timeout }: RuleTerms, policy: Policy): Timeout {
  // Only its own file can make a written rule allow on timeout, or shorten the wait before it does.
  if (timeout?.action === 'allow' && label.action === 'ask-remote') return completeTimeout(timeout);
  const written = { ...(policy.setsTimeout && policy.timeout), ...timeout };
  if (Object.keys(written).length === 0) return FALLBACK_TIMEOUT;
  const { milliseconds, action } = completeTimeout(written);
  const isPresetAsk = label.preset && label.action === 'ask-remote';
  return { milliseconds, action: action === 'allow' && !isPresetAsk ? 'deny' : action };
}

/** Between equal actions: the longer wait before an allow, and the shorter before anything else. */
export function safer(a: Timeout, b: Timeout): Timeout {
  if (a.action !== b.action) return SAFEST_FIRST.indexOf(a.action) < SAFEST_FIRST.indexOf(b.action) ? a : b;
  return a.milliseconds > b.milliseconds === (a.action === 'allow') ? a : b;
}
