import type { Call } from '../core/action.ts';
import { decide } from '../decide/decide.ts';
import { sessionPolicy } from '../policy/cache/session-policy.ts';
import type { Learned } from '../policy/learn/learn.ts';
import { recordedVariables, sessionRules, setSessionRules } from '../state/sessions.ts';
import { UserError } from '../user-error.ts';
import type { Request } from './request.ts';

const SESSION_RULE = 'session-';

/** Saves the rule that was chosen for a request. Throws a UserError that says why it cannot. */
export async function saveRule(request: Request): Promise<Learned> {
  const { state, origin } = request;
  if (request.kind !== 'call' || state.kind !== 'saving' || 'refused' in request.learning) {
    throw new UserError('no rule was chosen');
  }
  const { scope, by } = state;
  const { learn } = await import('../policy/learn/learn.ts');
  const learned = await learn(origin, {
    yaml: request.learning.rules[scope] ?? '',
    scope,
    by: by.name.trim() || String(by.id ?? by.via),
    call: request.summary,
  });
  if (scope === 'session') setSessionRules(origin.home, origin.sessionId, request.id, learned.sessionRules);
  return learned;
}

export async function removeRule({ id, origin }: Request, ruleId: string): Promise<void> {
  if (ruleId.startsWith(SESSION_RULE)) setSessionRules(origin.home, origin.sessionId, id, []);
  else await (await import('../policy/learn/learn.ts')).unlearn(origin, ruleId);
}

/** Whether a rule that was just learned lets another waiting call through, as that call's own session would judge it. */
export async function isAllowedBy(ruleId: string, request: Request, call: Call): Promise<boolean> {
  // If the policy already allowed the call, the question is the agent's own, and a new rule does not answer it.
  if (request.kind !== 'call' || request.approvers || request.subject?.verdict === 'allow') return false;
  const { home, sessionId, cwd, permissionMode, agent, subagent } = request.origin;
  try {
    const policy = await sessionPolicy(request.origin);
    const env = recordedVariables(request.origin, [...policy.variables, 'KUBECONFIG']);
    const context = { cwd, permissionMode, agent, subagent, env, sessionRules: sessionRules(home, sessionId) };
    const { verdict, rules } = decide(policy, call, context);
    return verdict === 'allow' && rules.some((id) => id === ruleId || id.startsWith(`${ruleId}.`));
  } catch {
    // It keeps waiting for an answer of its own.
    return false;
  }
}
