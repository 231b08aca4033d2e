import type { Call } from '../../core/action.ts';
import type { Finding, RuleLabel } from '../../core/verdict.ts';
import { callText } from '../../decide/call-text.ts';
import type { CallContext } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Matcher, Rule } from '../../decide/rule.ts';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { loadFile } from '../../policy/load.ts';
import type { Project } from '../../policy/project.ts';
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

/** A call that cannot be undone, and the ids of the rules that ask about it. */
interface Danger {
  call: Call;
  rules: string[];
}

/** Gives the check for `on_timeout: allow` on a rule that deletes, or that covers what the presets guard. */
export function timeoutCheck(policy: Policy, project: Project): (rule: Rule) => LintFinding[] {
  let loaded: LoadedPolicy | undefined;
  const protections = (): LoadedPolicy => (loaded ??= loadFile('afk:strict', project));
  // Most rules share their context, so the dangers are judged once for each context and not for each rule.
  const byContext = new Map<string, Danger[]>();
  const allowedOnTimeout = (context?: CallContext): Danger[] => {
    const key = JSON.stringify(context ?? {});
    const allowed =
      byContext.get(key) ??
      dangerousCalls(protections()).flatMap((call) => {
        const { question, rules } = judgeWitness(policy, call, context);
        return question?.timeout.action === 'allow' ? { call, rules } : [];
      });
    byContext.set(key, allowed);
    return allowed;
  };
  return (rule) => {
    if (rule.timeout?.action !== 'allow') return [];
    const [context] = contextsOf(rule);
    const destructiveWitness = (matcher: Matcher): Call[] =>
      // A `write` also covers deletes, but is not written for them, so only the first witness counts.
      witnessesOf(matcher)
        .slice(0, 1)
        .filter((call) => judgeWitness(protections(), call, context).findings.some(isDestructive))
        .filter((call) => probe(policy, rule, matcher, call).findings.length > 0);
    const witness =
      rule.matchers.flatMap(destructiveWitness)[0] ??
      allowedOnTimeout(context).find(({ rules }) => rules.includes(rule.label.id))?.call;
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
