import { type Effect, UNKNOWN } from '../../core/effect.ts';
import type { Decision, Observation, RuleLabel, Verdict } from '../../core/verdict.ts';
import { judgePast, oncePerDistinctCall, type PolicyAt } from './judge-past.ts';
import { type HistorySource, type HistoryTotals, type PastCall, readHistory } from './read-history.ts';
import { type Counted, Tally } from './tally.ts';

export interface Replay extends HistoryTotals {
  calls: number;
  verdicts: Record<Verdict, number>;
  /** How many calls each rule had a part in deciding. */
  rules: Counted<{ verdict: Verdict; rule: RuleLabel }>[];
  /** What the observed rules would have done. */
  observed: Counted<Observation>[];
  /** What asked, or was denied, because no rule covers it. */
  unmatched: Counted<{ verdict: Verdict; subject: string }>[];
}

/** Coarse enough to count by: a program and its subcommand, a host, a tool. */
function kindOf(effect: Effect): string {
  if (effect.kind === 'tool') return effect.tool;
  if (effect.kind === 'fetch') return `fetch ${effect.host.replaceAll(UNKNOWN, '…')}`;
  if (effect.kind !== 'run') return `${effect.kind} a file`;
  const [first = ''] = effect.words;
  return /^[a-z][a-z:-]{0,20}$/.test(first) ? `${effect.name} ${first}` : effect.name;
}

/** What a replay keeps of a decision. */
export interface PastVerdict extends Pick<Decision, 'verdict' | 'rules' | 'observed'> {
  deciders: RuleLabel[];
  /** The kinds of effect that no rule covers. */
  uncovered: string[];
}

function pastVerdictOf({ verdict, rules, observed, findings }: Decision): PastVerdict {
  const deciders = new Set<RuleLabel>();
  const uncovered = new Set<string>();
  for (const finding of findings) {
    if (finding.verdict !== verdict) continue;
    for (const rule of finding.rules) deciders.add(rule);
    if (finding.basis === 'unmatched' && verdict !== 'pass') uncovered.add(kindOf(finding.effect));
  }
  return { verdict, rules, observed, deciders: [...deciders], uncovered: [...uncovered] };
}

/** What a policy would have made of past calls, had the user been away. */
export async function replay(
  source: HistorySource,
  policyAt: PolicyAt,
  each?: (past: PastCall, judged: PastVerdict) => void,
): Promise<Replay> {
  const judge = oncePerDistinctCall((past) => pastVerdictOf(judgePast(policyAt(past.startDir), past)));
  const verdicts = { allow: 0, pass: 0, 'ask-remote': 0, deny: 0 };
  const rules = new Tally<{ verdict: Verdict; rule: RuleLabel }>();
  const unmatched = new Tally<{ verdict: Verdict; subject: string }>();
  const observed = new Tally<Observation>();
  const totals = await readHistory(source, {
    call(past) {
      const judged = judge(past);
      const { verdict, deciders, uncovered } = judged;
      verdicts[verdict]++;
      for (const rule of deciders) rules.add(`${verdict} ${rule.file} ${rule.id}`, () => ({ verdict, rule }));
      for (const subject of uncovered) unmatched.add(`${verdict} ${subject}`, () => ({ verdict, subject }));
      for (const seen of judged.observed ?? [])
        observed.add(`${seen.verdict} ${seen.rule.file} ${seen.rule.id}`, () => seen);
      each?.(past, judged);
    },
  });
  const calls = Object.values(verdicts).reduce((sum, count) => sum + count);
  return {
    calls,
    verdicts,
    ...totals,
    rules: rules.ranked(),
    observed: observed.ranked(),
    unmatched: unmatched.ranked(),
  };
}
