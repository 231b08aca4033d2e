import type { Call } from '../../core/action.ts';
import { type CallContext, decide } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Rule } from '../../decide/rule.ts';
import { compileRule } from '../syntax/compile-rule.ts';
import { type Breadth, generalise } from './generalise.ts';
import { coverageOf, type Grant, mergeGrants, type Refusal } from './grant.ts';
import { listYaml, ruleEntry } from './rule-yaml.ts';

const MOST_PATTERNS = 20;
/** A rule that a card could not show whole is not offered. */
const LONGEST_RULE = 1000;

/** `session` and `hour` are the widest rule on offer, kept only that long. */
export type LearningScope = Breadth | 'session' | 'hour';

/** What Allow All would save: the rules as YAML, and what they cover in words. Or why it saves nothing. */
export type Offer = Record<'rules' | 'covers', Partial<Record<LearningScope, string>>> | Refusal;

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
function rulesFor(
  policy: Policy,
  call: Call,
  context: CallContext,
  breadth: Breadth,
): { yaml: string; covers: string } | Refusal {
  const found = generalise(policy, call, decide(policy, call, context), breadth);
  if ('refused' in found) return found;
  if (found.length > MOST_PATTERNS) return { refused: `it has more than ${MOST_PATTERNS} parts that ask` };
  const grants = mergeGrants(found);
  const rules = grants.flatMap((grant) => compileGrant(grant, 'candidate') ?? []);
  const sessionRules = [...(context.sessionRules ?? []), ...rules];
  if (rules.length < grants.length || decide(policy, call, { ...context, sessionRules }).verdict !== 'allow') {
    if (policy.unmatched === 'deny') return { refused: 'the policy sets `unmatched: deny`, so only it can allow this' };
    return { refused: 'no narrow rule would allow it' };
  }
  const yaml = listYaml(grants.map((grant) => ruleEntry({ action: 'allow', ...grant })));
  if (yaml.length > LONGEST_RULE) return { refused: 'the rule would be too long to show' };
  return { yaml, covers: coverageOf(grants) };
}

export function offerLearning(policy: Policy, call: Call, context: CallContext): Offer {
  const exact = rulesFor(policy, call, context, 'exact');
  const pattern = rulesFor(policy, call, context, 'pattern');
  const widest = 'refused' in pattern && 'yaml' in exact ? exact : pattern;
  if ('refused' in widest) return widest;
  const each = (key: 'yaml' | 'covers'): Partial<Record<LearningScope, string>> => ({
    ...('yaml' in exact && { exact: exact[key] }),
    ...('yaml' in pattern && { pattern: pattern[key] }),
    session: widest[key],
    hour: widest[key],
  });
  return { rules: each('yaml'), covers: each('covers') };
}
