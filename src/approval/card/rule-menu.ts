import type { LearningScope } from '../../policy/learn/offer.ts';
import { visible } from '../../text/visible.ts';
import type { Request, RequestOf } from '../request.ts';

const SCOPES: Record<LearningScope, { label: string; lasts: string }> = {
  exact: { label: 'Exact', lasts: 'from now on' },
  pattern: { label: 'Pattern', lasts: 'from now on' },
  session: { label: 'Session', lasts: 'until this session ends' },
  hour: { label: 'For an hour', lasts: 'for an hour' },
};

/** The rules that Allow All offers for a request, the narrowest first. */
export function offeredRules(request: Request): { scope: LearningScope; yaml: string; covers: string }[] {
  if (request.kind !== 'call' || 'refused' in request.learning) return [];
  const { rules, covers } = request.learning;
  return (Object.keys(SCOPES) as LearningScope[]).flatMap((scope) => {
    const yaml = visible(rules[scope] ?? '').trimEnd();
    return yaml ? { scope, yaml, covers: `${covers[scope]}, ${SCOPES[scope].lasts}` } : [];
  });
}

interface RuleMenu {
  rules: { heading: string; yaml: string }[];
  question: string;
  choices: { label: string; action: LearningScope }[][];
}

/** Each rule is shown once. Where there is only one, all that is left to choose is how long it lasts. */
export function ruleMenu(request: RequestOf<'call'>): RuleMenu {
  const offered = offeredRules(request);
  const covers = 'covers' in request.learning ? request.learning.covers : {};
  const distinct = offered.filter(({ yaml }, index) => yaml !== offered[index - 1]?.yaml);
  const isOne = distinct.length === 1;
  const choice = ({ scope }: { scope: LearningScope }) => ({ label: SCOPES[scope].label, action: scope });
  const isKept = ({ scope }: { scope: LearningScope }): boolean => scope === 'exact' || scope === 'pattern';
  const kept = distinct.filter(isKept).map((rule) => (isOne ? { ...choice(rule), label: 'Always' } : choice(rule)));
  return {
    rules: distinct.map(({ scope, yaml }) => ({
      heading: isOne ? `Allow ${covers[scope]}` : `${SCOPES[scope].label}: ${covers[scope]}`,
      yaml,
    })),
    question: isOne ? 'For how long?' : 'Keep one from now on, or allow the Pattern for this session or for an hour.',
    choices: [kept, offered.filter((rule) => !isKept(rule)).map(choice)],
  };
}
