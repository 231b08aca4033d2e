import type { FileEffect, LostWork } from '../core/effect.ts';
import type { Decision } from '../core/verdict.ts';
import type { Policy } from './policy.ts';
import type { Clause } from './rule.ts';
import { ASKS_STATE, asksState, keysOfEffect } from './rule-index.ts';

/** What a call would lose, a part for each effect. */
export function lossesIn({ findings }: Decision): LostWork[] {
  return findings.flatMap(({ effect }) => ('loses' in effect && effect.loses) || []);
}

/** The files that are copied before the call runs. */
export function keepsOf(decision: Decision): string[] {
  return decision.verdict === 'deny' ? [] : [...new Set(lossesIn(decision).flatMap(({ keeps }) => keeps))];
}

/** Whether all that an effect is known to lose gets a copy. */
export function isUndoable({ loses }: FileEffect): boolean {
  return !loses || (!loses.isPartial && loses.keeps.length === loses.files.length);
}

/** Whether a rule that could match a write asks if it is recoverable. An edit starts no git otherwise. */
export function needsState(write: FileEffect, policy: Policy): boolean {
  const { index } = policy;
  const asks = ({ rule, matchers }: Clause): boolean => matchers.some(asksState) || !!rule.except?.some(asksState);
  return !!index.get(ASKS_STATE) && keysOfEffect(write, policy).some((key) => index.get(key)?.some(asks));
}
