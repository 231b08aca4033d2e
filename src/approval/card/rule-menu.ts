import type { LearningScope } from '../../policy/learn/offer.ts';
import { visible } from '../../text/visible.ts';
import type { Request, RequestOf } from '../request.ts';
import { type Block, type Button, plain, strong } from './blocks.ts';
import { safeLine } from './wording.ts';

const LABELS: Record<LearningScope, string> = {
  exact: 'Exact',
  pattern: 'Pattern',
  session: 'Session',
  hour: 'For an hour',
};

interface OfferedRule {
  scope: LearningScope;
  yaml: string;
}

/** The rules that Allow All offers for a request, the narrowest first. */
export function offeredRules(request: Request): OfferedRule[] {
  if (request.kind !== 'call' || 'refused' in request.learning) return [];
  const { rules } = request.learning;
  return (Object.keys(LABELS) as LearningScope[]).flatMap((scope) => {
    const yaml = visible(rules[scope] ?? '').trimEnd();
    return yaml ? { scope, yaml } : [];
  });
}

/** The same rule can be on offer for several scopes. This lists it once, under the first. */
export function distinctRules(request: Request): OfferedRule[] {
  return offeredRules(request).filter(({ yaml }, index, all) => yaml !== all[index - 1]?.yaml);
}

export function isPermanent({ scope }: OfferedRule): boolean {
  return scope === 'exact' || scope === 'pattern';
}

/** Each rule is shown once. Where there is only one, all that is left to choose is how long it lasts. */
export function ruleMenu(request: RequestOf<'call'>): { body: Block[]; buttons: Button[][] } {
  const covers = 'covers' in request.learning ? request.learning.covers : {};
  const distinct = distinctRules(request);
  const isOne = distinct.length === 1;
  const choice = ({ scope }: OfferedRule): Button => ({ label: LABELS[scope], action: scope });
  const permanent = distinct
    .filter(isPermanent)
    .map((rule) => (isOne ? { ...choice(rule), label: 'Always' } : choice(rule)));
  const temporary = offeredRules(request).filter((rule) => !isPermanent(rule));
  return {
    body: [
      { kind: 'name', text: safeLine(request.summary, 150) },
      ...distinct.flatMap(({ scope, yaml }): Block[] => [
        strong(safeLine(`${isOne ? 'Allow' : `${LABELS[scope]}:`} ${covers[scope]}`, 120)),
        { kind: 'code', text: yaml, language: 'yaml' },
      ]),
      plain(isOne ? 'For how long?' : 'Keep one from now on, or allow the Pattern for this session or for an hour.'),
    ],
    buttons: [permanent, temporary.map(choice), [{ label: 'Back', action: 'back' }]],
  };
}
