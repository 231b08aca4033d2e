import type { Call } from '../../core/action.ts';
import { UNKNOWN } from '../../core/effect.ts';
import type { Finding, RuleLabel } from '../../core/verdict.ts';
import { callText } from '../../decide/call-text.ts';
import type { CallContext } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Matcher, Rule } from '../../decide/rule.ts';
import { indexRules } from '../../decide/rule-index.ts';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { loadFile } from '../../policy/load.ts';
import type { Project } from '../../policy/project.ts';
import { remembered } from '../../text/remembered.ts';
import { contextsOf, judgeWitness, probe } from '../probe.ts';
import { witnessesOf } from '../witness.ts';
import type { LintFinding } from './lint-finding.ts';

/** The presets ask about these, though they destroy nothing. */
const ONLY_ADDS = ['git.push', 'packages.add', 'packages.global', 'packages.download-and-run'];

function guardsAgainstLoss({ id, preset }: RuleLabel): boolean {
  return preset && !ONLY_ADDS.includes(id);
}

function isDestructive({ effect, basis, verdict, rules }: Finding): boolean {
  const isProtected = basis === 'rule' && (verdict === 'deny' || verdict === 'ask-remote');
  return effect.kind === 'delete' || (isProtected && rules.some(guardsAgainstLoss));
}

function dangerousCalls({ rules }: LoadedPolicy): Call[] {
  return rules.flatMap(({ label, matchers }) =>
    guardsAgainstLoss(label) ? matchers.flatMap((matcher) => witnessesOf(matcher).slice(0, 1)) : [],
  );
}

function allowsOnTimeout({ timeout }: Rule): boolean {
  return timeout?.action === 'allow';
}

/**
 * Tells which of the calls a rule's matchers could match, in any context. An observed rule is tried as if it stood
 * alone, so one verdict on each call answers for all the rules.
 */
function possibleMatches(calls: Call[], policy: LoadedPolicy): (rule: Rule) => Call[] {
  const keyOf = ({ matchers }: Rule): string => JSON.stringify(matchers);
  const rules = new Map(policy.rules.filter(allowsOnTimeout).map((rule) => [keyOf(rule), rule]));
  const watched = Array.from(rules, ([id, { label, matchers }]): Rule => {
    return { label: { ...label, id }, matchers, observe: true };
  });
  const watching: Policy = { ...policy, index: indexRules(watched), unmatched: 'pass', allowlists: [] };
  const anywhere = { branch: UNKNOWN, env: Object.fromEntries(policy.variables.map((name) => [name, UNKNOWN])) };
  const found = new Map(watched.map(({ label }) => [label.id, [] as Call[]]));
  for (const call of calls) {
    for (const { rule } of judgeWitness(watching, call, anywhere).observed ?? []) found.get(rule.id)?.push(call);
  }
  return (rule) => found.get(keyOf(rule)) ?? [];
}

/** Gives the check for `on_timeout: allow` on a rule that deletes, or that covers what the presets guard. */
export function timeoutCheck(policy: LoadedPolicy, project: Project): (rule: Rule) => LintFinding[] {
  let loaded: LoadedPolicy | undefined;
  const protections = (): LoadedPolicy => (loaded ??= loadFile('afk:strict', project));
  let dangersFor: ((rule: Rule) => Call[]) | undefined;
  // Most rules share their context, so a danger is judged once for each context and not for each rule.
  const allowersIn = remembered((context: string) =>
    remembered((call: Call) => {
      const { question, rules } = judgeWitness(policy, call, JSON.parse(context));
      return question?.timeout.action === 'allow' ? rules : [];
    }),
  );
  const dangerAllowedBy = (rule: Rule, context: CallContext = {}): Call | undefined => {
    dangersFor ??= possibleMatches(dangerousCalls(protections()), policy);
    const allowersOf = allowersIn(JSON.stringify(context));
    return dangersFor(rule).find((call) => allowersOf(call).includes(rule.label.id));
  };
  return (rule) => {
    if (!allowsOnTimeout(rule)) return [];
    const [context] = contextsOf(rule);
    const destructiveWitness = (matcher: Matcher): Call[] =>
      // A `write` also covers deletes, but is not written for them, so only the first witness counts.
      witnessesOf(matcher)
        .slice(0, 1)
        .filter((call) => judgeWitness(protections(), call, context).findings.some(isDestructive))
        .filter((call) => probe(policy, rule, matcher, call).findings.length > 0);
    const witness = rule.matchers.flatMap(destructiveWitness)[0] ?? dangerAllowedBy(rule, context);
    if (!witness) return [];
    return [
      {
        code: 'timeout-allows',
        rule: rule.label,
        message: '`on_timeout: allow` lets a call that cannot be undone run when nobody answers',
        witness: callText(witness, policy),
        help: 'use `on_timeout: deny`, or narrow the rule',
      },
    ];
  };
}
