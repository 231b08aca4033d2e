import type { Call } from '../core/action.ts';
import type { Effect, ToolEffect } from '../core/effect.ts';
import type { Decision, Verdict } from '../core/verdict.ts';
import { reasonOf } from './explain.ts';
import { canVouch, isAllow, judgeEffect, type Ruling, vouchersFrom } from './judge-effect.ts';
import { type Circumstances, type Hit, matchingRules } from './matching-rules.ts';
import type { Policy } from './policy.ts';
import { questionOf } from './question.ts';

export const STRICTEST_FIRST: readonly Verdict[] = ['deny', 'ask-remote', 'pass', 'allow'];

/** The verdict on a call's effects, of which the `tool` effect is the first. Pure. */
export function judge(policy: Policy, effects: Effect[], circumstances: Circumstances): Decision {
  const hits = new Map<Effect, Hit[]>();
  let notify = false;
  for (const effect of effects) {
    const own = matchingRules(policy, effect, circumstances);
    notify ||= own.some(({ rule, certain }) => certain && rule.notify);
    hits.set(effect, own);
  }
  const [call] = effects;
  const typed = call as ToolEffect;
  const toolRules = (call && hits.get(call)?.filter(canVouch)) ?? [];
  const intercepted = isIntercepted(policy, typed);

  const commandRules = (effect: Effect): Hit[] => {
    const { cause } = effect;
    return cause ? vouchersFrom(cause, commandRules(cause).concat(hits.get(cause) ?? []), effect) : [];
  };
  const rulings: Ruling[] = [];
  for (const [effect, own] of hits) {
    const isFrame = effect.kind === 'tool' ? effects.length > 1 : effect.kind === 'run' && effect.wrapper;
    if (isFrame && own.every(isAllow)) continue;
    const changesThings =
      effect.kind === 'tool' ? ['mcp', 'unknown'].includes(typed.action.kind) : effect.kind !== 'read';
    const ruling = judgeEffect(policy, {
      effect,
      hits: own,
      vouchers: effect === call ? [] : toolRules.concat(commandRules(effect)),
      risky: !isFrame && (changesThings || (intercepted === true && isWholeCall(effect, typed))),
      intercepted: intercepted ?? true,
    });
    if (!isFrame || ruling.finding.basis !== 'unmatched') rulings.push(ruling);
  }

  const verdict = STRICTEST_FIRST.find((each) => rulings.some(({ finding }) => finding.verdict === each)) ?? 'pass';
  const deciding = rulings.filter(({ finding }) => finding.verdict === verdict);
  const findings = deciding.map(({ finding }) => finding);
  const rules: string[] = [];
  for (const finding of findings) for (const { id } of finding.rules) if (!rules.includes(id)) rules.push(id);
  return {
    verdict,
    rules,
    reason: verdict === 'allow' ? `allowed by ${rules.join(', ')}` : reasonOf(findings, policy),
    findings: rulings.map(({ finding }) => finding),
    question: verdict === 'ask-remote' ? questionOf(policy, deciding) : undefined,
    notify,
  };
}

/** Undefined when the user has no `intercept_matcher`. */
function isIntercepted({ intercept }: Policy, { tool, olderTool = tool }: Call): boolean | undefined {
  if (intercept === undefined) return undefined;
  const matcher = new RegExp(`^(?:${intercept})$`);
  return matcher.test(tool) || matcher.test(olderTool);
}

/** Intercepting Read makes its read risky. Intercepting Bash does not do that to every file that a command reads. */
function isWholeCall(effect: Effect, { tool, action }: Call): boolean {
  return effect.part === tool && action.kind !== 'shell';
}
