import type { LearningOffer, LearningScope } from '../../approval/request.ts';
import type { Call } from '../../core/action.ts';
import { type CallContext, decide } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Rule } from '../../decide/rule.ts';
import { compileRule } from '../syntax/compile-rule.ts';
import { type Grant, generalise, mergeGrants, type Refusal } from './generalise.ts';
import { listYaml, ruleEntry } from './rule-yaml.ts';

const MOST_PATTERNS = 20;

export interface Candidate {
  /** One for each rule. */
  grants: Grant[];
  rules: Rule[];
}

/** The grant as a rule that stands in no file; undefined if the policy language cannot say it. */
export function compileGrant(grant: Grant, id: string): Rule | undefined {
  // Loading trims each value, and refuses an empty one.
  const values = [grant.read, grant.write, grant.delete, ...Object.values(grant.input ?? {})].flat();
  let isSound = values.every((value) => value === undefined || (value !== '' && value === value.trim()));
  const rule = compileRule(
    { ...grant, id, action: 'allow', reason: undefined },
    { file: 'afk', layer: 'session', folder: '', line: 0, report: () => (isSound = false) },
  );
  return isSound ? rule : undefined;
}

/** The rules that Allow All would add, once the evaluator has shown that they allow the call. */
export function candidateFor(
  policy: Policy,
  call: Call,
  context: CallContext,
  scope: LearningScope,
): Candidate | Refusal {
  const found = generalise(policy, decide(policy, call, context), scope === 'exact' ? 'exact' : 'pattern');
  if ('refused' in found) return found;
  if (found.length > MOST_PATTERNS) return { refused: `it has more than ${MOST_PATTERNS} parts that ask` };
  const grants = mergeGrants(found);
  const rules = grants.flatMap((grant) => compileGrant(grant, 'candidate') ?? []);
  const sessionRules = [...(context.sessionRules ?? []), ...rules];
  if (rules.length === grants.length && decide(policy, call, { ...context, sessionRules }).verdict === 'allow') {
    return { grants, rules };
  }
  if (policy.unmatched === 'deny') return { refused: 'the policy sets `unmatched: deny`, so only it can allow this' };
  return { refused: 'no narrow rule would allow it' };
}

/** What Allow All would save for this call, or why it is not on offer. */
export function offerLearning(policy: Policy, call: Call, context: CallContext): LearningOffer {
  const [exact, pattern] = (['exact', 'pattern'] as const).map((scope) => {
    const candidate = candidateFor(policy, call, context, scope);
    if ('refused' in candidate) return candidate;
    return listYaml(candidate.grants.map((grant) => ruleEntry({ action: 'allow', ...grant })));
  });
  if (typeof pattern === 'object' && typeof exact === 'object') return pattern;
  return {
    rules: {
      ...(typeof exact === 'string' && { exact }),
      ...(typeof pattern === 'string' && { pattern, session: pattern }),
    },
  };
}
