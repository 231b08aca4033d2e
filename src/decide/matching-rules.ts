import type { Effect } from '../core/effect.ts';
import { matchClause } from './match/effect.ts';
import { matchesName } from './match/name.ts';
import type { Policy } from './policy.ts';
import type { Rule, RuleTerms } from './rule.ts';
import { type Clause, keysOfEffect } from './rule-index.ts';

/** What a rule's `when` can test, and the rules that hold for one session only. */
export interface Circumstances {
  permissionMode: string;
  /** A function, since most policies never ask. */
  branch(): string | undefined;
  sessionRules: Rule[];
}

export interface Hit extends Clause {
  /** False if the match depends on an unknown word. */
  certain: boolean;
}

/** Every rule that matches an effect, once. */
export function matchingRules(policy: Policy, effect: Effect, circumstances: Circumstances): Hit[] {
  const hits: Hit[] = [];
  const consider = (clause: Clause): void => {
    const earlier = hits.find((hit) => hit.rule === clause.rule);
    if (earlier?.certain) return;
    const match = matchClause(clause, effect, policy);
    if (match === 'no' || !applies(clause.rule, circumstances)) return;
    if (earlier) earlier.certain = match === 'yes';
    else hits.push({ rule: clause.rule, matchers: clause.matchers, certain: match === 'yes' });
  };
  for (const key of keysOfEffect(effect, policy)) policy.index.get(key)?.forEach(consider);
  if (policy.problems.length === 0) {
    for (const rule of circumstances.sessionRules) consider({ rule, matchers: rule.matchers });
  }
  return hits;
}

function applies({ when }: RuleTerms, circumstances: Circumstances): boolean {
  if (when?.permissionMode && !when.permissionMode.includes(circumstances.permissionMode)) return false;
  if (!when?.branch) return true;
  const branch = circumstances.branch();
  return !!branch && when.branch.some((pattern) => matchesName(pattern, branch));
}
