import type { Effect, RunEffect } from '../core/effect.ts';
import { remembered } from '../text/remembered.ts';

/** Loops and branches reach the same effect many times. Two are the same when all their fields are, causes included. */
export function withoutRepeats(effects: readonly Effect[]): Effect[] {
  // A long command is the part and the cause of thousands of effects, so a key holds only a number for each.
  let numbers = 0;
  const numberOf = remembered<unknown, number>(() => numbers++, Infinity);
  const keyOf = ({ part, cause, chain = [], ...fields }: Effect): string =>
    JSON.stringify([[part, cause, ...chain].map(numberOf), fields]);

  // Most effects differ from all others in their part or their subject, and need no key.
  const firstOfPart = remembered<string, Map<string, Effect>>(() => new Map(), Infinity);
  const keyed = new Set<Effect>();
  const byKey = new Map<string, Effect>();
  const earliest = (effect: Effect): Effect => {
    const firsts = firstOfPart(effect.part);
    const subject = subjectOf(effect);
    const first = firsts.get(subject);
    if (!first) {
      firsts.set(subject, effect);
      return effect;
    }
    if (!keyed.has(first)) byKey.set(keyOf(first), first);
    keyed.add(first);
    const key = keyOf(effect);
    if (!byKey.has(key)) byKey.set(key, effect);
    return byKey.get(key) ?? effect;
  };

  const distinct: Effect[] = [];
  const keptFor = new Map<Effect, RunEffect>();
  for (const found of effects) {
    const cause = found.cause && keptFor.get(found.cause);
    const effect = cause === found.cause ? found : { ...found, cause };
    const kept = earliest(effect);
    if (kept === effect) distinct.push(kept);
    if (kept.kind === 'run') keptFor.set(found, kept);
  }
  return distinct;
}

function subjectOf(effect: Effect): string {
  if (effect.kind === 'run') return effect.program;
  if (effect.kind === 'read') return effect.path;
  return 'path' in effect ? `${effect.kind} ${effect.path}` : effect.kind;
}
