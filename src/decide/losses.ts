import type { FileEffect, LostWork } from '../core/effect.ts';
import type { Decision } from '../core/verdict.ts';
import { remembered } from '../text/remembered.ts';
import type { Policy } from './policy.ts';
import type { Matcher } from './rule.ts';
import { keysOfEffect } from './rule-index.ts';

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

/** Tells whether a rule that could match a write asks if it is recoverable. An edit starts no git otherwise. */
export function stateAsker(policy: Policy): (write: FileEffect) => boolean {
  const asks = (matcher: Matcher): boolean =>
    matcher.kind === 'path' && matcher.access === 'write' && matcher.recoverable !== undefined;
  const asksAt = remembered((key: string) =>
    policy.index.get(key)?.some(({ rule, matchers }) => matchers.some(asks) || rule.except?.some(asks)),
  );
  return (write) => keysOfEffect(write, policy).some(asksAt);
}
