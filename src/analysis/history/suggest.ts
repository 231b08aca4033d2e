import type { Rule } from '../../decide/rule.ts';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { testsGuarding } from '../../policy/learn/broken-tests.ts';
import { generalise } from '../../policy/learn/generalise.ts';
import type { Grant } from '../../policy/learn/grant.ts';
import { mergeGrants } from '../../policy/learn/grant.ts';
import { compileGrant } from '../../policy/learn/offer.ts';
import { everywhere, judgePast } from './judge-past.ts';
import { type HistorySource, type PastCall, readHistory } from './read-history.ts';
import { type Counted, Tally } from './tally.ts';

/** A rule for what happened once is not worth reading. */
const FEWEST_QUESTIONS = 2;
const MOST_PARTS = 4;

export interface Suggestion {
  grants: Grant[];
  /** The questions that it would have saved, on top of the suggestions before it. */
  saves: number;
}

export interface Suggestions {
  questions: number;
  suggestions: Suggestion[];
}

/** Calls that need all of these grants, each as JSON. */
type Need = Counted<{ parts: string[] }>;

/** The few narrow rules that would have saved the most questions. None lifts an ask, or allows what a person denied. */
export async function suggest(source: HistorySource, policy: LoadedPolicy, most: number): Promise<Suggestions> {
  const policyAt = everywhere(policy, source.project);
  const judge = (past: PastCall, rules?: Rule[]) => judgePast(policyAt(past.startDir), past, rules);
  const half = (first: number): HistorySource => ({
    ...source,
    progress: (share) => source.progress?.((first + share) / 2),
  });

  let questions = 0;
  // Only a question can be saved, so the second reading judges no call from any other moment.
  const askedAt = new Set<PastCall['time']>();
  const needs = new Tally<{ parts: string[] }>();
  const denied: PastCall[] = [];
  await readHistory(half(0), {
    denied: (past) => denied.push(past),
    call(past) {
      const decision = judge(past);
      if (decision.verdict !== 'ask-remote') return;
      questions++;
      askedAt.add(past.time);
      const grants = decision.question?.atDesk
        ? undefined
        : generalise(policyAt(past.startDir), past.call, decision, 'pattern');
      if (!Array.isArray(grants) || grants.length > MOST_PARTS) return;
      const parts = grants.map((grant) => JSON.stringify(grant)).sort();
      needs.add(parts.join(), () => ({ parts }));
    },
  });

  const brokenBy = testsGuarding(policy, source.project);
  const touchesDenied = (rules: Rule[]): boolean =>
    denied.some((past) =>
      judge(past, rules).findings.some((each) => each.rules.some(({ layer }) => layer === 'session')),
    );
  const chosen: (Suggestion & { rules: Rule[] })[] = [];
  pickGreedily(needs.ranked(), most, (parts) => {
    const grants = mergeGrants(parts.map((part) => JSON.parse(part)));
    const own = grants.flatMap((grant) => compileGrant(grant, 'suggestion') ?? []);
    const rules = [...(chosen.at(-1)?.rules ?? []), ...own];
    if (own.length < grants.length || touchesDenied(own) || brokenBy(rules)) return false;
    chosen.push({ grants, saves: 0, rules });
    return true;
  });

  // A pattern can cover more than the calls that it was made from, so the evaluator does the counting.
  const all = chosen.at(-1)?.rules;
  if (all) {
    await readHistory(half(1), {
      call(past) {
        if (!askedAt.has(past.time)) return;
        if (judge(past).verdict !== 'ask-remote' || judge(past, all).verdict === 'ask-remote') return;
        const first = chosen.find(({ rules }) => judge(past, rules).verdict !== 'ask-remote');
        if (first) first.saves++;
      },
    });
  }
  return { questions, suggestions: chosen.flatMap(({ grants, saves }) => (saves > 0 ? { grants, saves } : [])) };
}

/** Offers the parts that free the most calls for each pattern, until `most` are accepted. */
function pickGreedily(all: Need[], most: number, accept: (parts: string[]) => boolean): void {
  const refused = new Set<string>();
  let needs = all;
  for (let picked = 0; picked < most; picked++) {
    const best = needs
      .filter(({ parts, count }) => count >= FEWEST_QUESTIONS * parts.length)
      .sort((a, b) => b.count / b.parts.length - a.count / a.parts.length)
      .find(({ parts }) => {
        const isAccepted = !refused.has(parts.join()) && accept(parts);
        if (!isAccepted) refused.add(parts.join());
        return isAccepted;
      });
    if (!best) return;
    const left = new Tally<{ parts: string[] }>();
    for (const need of needs) {
      const parts = need.parts.filter((part) => !best.parts.includes(part));
      if (parts.length > 0) left.add(parts.join(), () => ({ parts }), need.count);
    }
    needs = left.ranked();
  }
}
