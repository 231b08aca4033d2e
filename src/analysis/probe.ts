import type { Call } from '../core/action.ts';
import type { Decision, Finding } from '../core/verdict.ts';
import { matchValue } from '../decide/conditions.ts';
import { type CallContext, decide, lookupsIn } from '../decide/decide.ts';
import { matchClause } from '../decide/match/effect.ts';
import type { Policy } from '../decide/policy.ts';
import type { Condition, Matcher, RuleTerms } from '../decide/rule.ts';
import { NO_FILES } from '../effects/world.ts';
import { remembered } from '../text/remembered.ts';
import { ANY, fillName } from './witness.ts';

/** More ways than this for one rule to hold add time, and seldom a finding. */
const MOST_CONTEXTS = 64;

/** The values that a list in `when` names, or else the first of `others` that it lets through. */
function wanted(patterns: string[], others: string[]): string[] {
  const named = patterns.filter((pattern) => pattern[0] !== '!');
  const passes = (other: string): boolean => matchValue(patterns, other) === 'yes';
  return named.length > 0 ? named.map(fillName) : others.filter(passes).slice(0, 1);
}

function contextsMeeting({ branch, permissionMode, kubeContext, agent, subagent, env = {} }: Condition): CallContext[] {
  let contexts: CallContext[] = [{ branch: '', kubeContext: '' }];
  const vary = (
    patterns: string[] | undefined,
    others: string[],
    set: (value: string, to: CallContext) => CallContext,
  ): void => {
    if (!patterns) return;
    const values = wanted(patterns, others);
    contexts = contexts
      .flatMap((each) => values.map((value) => ({ ...each, ...set(value, each) })))
      .slice(0, MOST_CONTEXTS);
  };
  vary(branch, [ANY], (value) => ({ branch: value }));
  vary(permissionMode, ['default', 'acceptEdits', 'auto'], (value) => ({ permissionMode: value }));
  vary(kubeContext, [ANY], (value) => ({ kubeContext: value }));
  vary(agent, ['claude', 'codex', 'gemini'], (value) => ({ agent: value }));
  vary(subagent, [''], (value) => ({ subagent: value }));
  for (const [name, patterns] of Object.entries(env)) {
    vary(patterns, [''], (value, to) => ({ env: { ...to.env, [name]: value } }));
  }
  return contexts;
}

/** One for each way in which the rule's `when` can hold, at the first and the last moment that it is enforced. */
export function contextsOf({
  when = [{}],
  observe,
  expires,
}: Pick<RuleTerms, 'when' | 'observe' | 'expires'>): CallContext[] {
  const first = typeof observe === 'number' && observe > Date.now() ? observe : undefined;
  const times = expires !== undefined && expires > Date.now() ? [first, expires - 1] : [first];
  return times.flatMap((now) => when.flatMap(contextsMeeting).map((context) => ({ ...context, now })));
}

/** The state of the files that a matcher is meant for, if it is not the usual one, in which nothing is recoverable. */
export function stateFor(matcher: Matcher): CallContext['assumed'] {
  if (matcher.kind !== 'path') return undefined;
  if (matcher.recoverable) return { recoverable: true };
  return matcher.undoable === false ? { loses: { files: [], keeps: [], isPartial: true } } : undefined;
}

const emptyDiskFor = remembered((policy: Policy) => lookupsIn(NO_FILES, policy), 32);

/** The verdict on a made-up call, with no `reason`. What is said of a rule must not depend on the files that exist. */
export function judgeWitness(policy: Policy, witness: Call, context?: CallContext): Decision {
  return decide(policy, witness, { ...context, lookups: emptyDiskFor(policy), unexplained: true });
}

export interface Probe {
  decision: Decision;
  /** On the effects that the matcher itself matches. */
  findings: Finding[];
}

/** Judges a witness of one of a rule's matchers. That matcher counts, whether or not the policy holds it. */
export function probe(policy: Policy, terms: RuleTerms, matcher: Matcher, witness: Call): Probe {
  const rule = { ...terms, matchers: [matcher] };
  const context = { ...contextsOf(rule)[0], assumed: stateFor(matcher), sessionRules: [rule] };
  const decision = judgeWitness(policy, witness, context);
  const clause = { rule, matchers: rule.matchers };
  const findings = decision.findings.filter(({ effect }) => matchClause(clause, effect, policy) === 'yes');
  return { decision, findings };
}
