import type { Rule } from '../../decide/rule.ts';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { testsGuarding } from '../../policy/learn/broken-tests.ts';
import { type Grant, mergeGrants } from '../../policy/learn/grant.ts';
import { compileGrant } from '../../policy/learn/offer.ts';
import { everywhere, judgePast } from './judge-past.ts';
import { type Need, questionsIn } from './past-questions.ts';
import type { HistorySource, PastCall } from './read-history.ts';
import { Tally } from './tally.ts';

/** A rule for what happened once is not worth reading. */
const FEWEST_QUESTIONS = 2;

export interface Suggestion {
  grants: Grant[];
  /** The questions that it would have saved, on top of the suggestions before it. */
  saves: number;
}

export interface Suggestions {
  questions: number;
  suggestions: Suggestion[];
}

/** With its rules and those of the suggestions before it. */
type Choice = Suggestion & { rules: Rule[] };

/** The few narrow rules that would have saved the most questions. None lifts an ask, or allows what a person denied. */
export async function suggest(source: HistorySource, policy: LoadedPolicy, most: number): Promise<Suggestions> {
  const policyAt = everywhere(policy, source.project);
  const judge = (past: PastCall, rules?: Rule[]) => judgePast(policyAt(past.startDir), past, rules);
  const { questions, unmatched, needs, denied } = await questionsIn(source, policy, policyAt);

  const brokenBy = testsGuarding(policy, source.project);
  const touchesDenied = (rules: Rule[]): boolean =>
    denied.some((past) =>
      judge(past, rules).findings.some((each) => each.rules.some(({ layer }) => layer === 'session')),
    );
  const chosen: Choice[] = [];
  pickGreedily(needs, most, (parts) => {
    const grants = mergeGrants(parts.map((part) => JSON.parse(part)));
    const own = grants.flatMap((grant) => compileGrant(grant, 'suggestion') ?? []);
    const rules = [...(chosen.at(-1)?.rules ?? []), ...own];
    if (own.length < grants.length || touchesDenied(own) || brokenBy(rules)) return false;
    chosen.push({ grants, saves: 0, rules });
    return true;
  });

  // A pattern can cover more than the calls that it was made from, so the evaluator does the counting.
  for (const { past, count } of unmatched) {
    const isSaved = ({ rules }: Choice): boolean => judge(past, rules).verdict !== 'ask-remote';
    const first = chosen.slice(-1).some(isSaved) && chosen.find(isSaved);
    if (first) first.saves += count;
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
