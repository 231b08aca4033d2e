import type { Call } from '../core/action.ts';
import type { Decision, Finding } from '../core/verdict.ts';
import { type CallContext, decide } from '../decide/decide.ts';
import { matchClause } from '../decide/match/effect.ts';
import { meetsCondition } from '../decide/match/name.ts';
import type { Policy } from '../decide/policy.ts';
import type { Matcher, RuleTerms } from '../decide/rule.ts';
import type { FileSystem } from '../effects/world.ts';
import { ANY, fillName } from './witness.ts';

/** What is said of a rule must not depend on the files that happen to exist. */
const NO_FILES: FileSystem = { realPath: (path) => path, kindOf: () => undefined, list: () => [] };

/** One for each way in which the rule's `when` can hold. */
export function contextsOf({ when }: Pick<RuleTerms, 'when'>): CallContext[] {
  const wanted = (patterns: string[], others: string[]): string[] => {
    const named = patterns.filter((pattern) => pattern[0] !== '!');
    return named.length > 0 ? named : others.filter((other) => meetsCondition(patterns, other)).slice(0, 1);
  };
  return (when?.branch ? wanted(when.branch, [ANY]) : ['']).flatMap((branch) =>
    (when?.permissionMode ? wanted(when.permissionMode, ['default', 'acceptEdits', 'auto']) : [undefined]).map(
      (permissionMode) => ({
        branch: fillName(branch),
        permissionMode,
        files: NO_FILES,
      }),
    ),
  );
}

export interface Probe {
  call: Call;
  decision: Decision;
  /** On the effects that the matcher itself matches. */
  findings: Finding[];
}

/** Judges a witness of one of a rule's matchers. */
export function probe(policy: Policy, rule: RuleTerms, matcher: Matcher, call: Call): Probe {
  const decision = decide(policy, call, contextsOf(rule)[0]);
  const clause = { rule, matchers: [matcher] };
  const findings = decision.findings.filter(({ effect }) => matchClause(clause, effect, policy) === 'yes');
  return { call, decision, findings };
}
