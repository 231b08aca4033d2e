import type { Action } from '../../core/action.ts';
import type { Effect, FileEffect } from '../../core/effect.ts';
import type { World } from '../../effects/world.ts';
import { SECRET } from '../match/content.ts';
import { matchesPath } from '../match/path.ts';
import type { Policy } from '../policy.ts';
import type { PathMatcher } from '../rule.ts';
import { examineContents } from './examine.ts';

/**
 * The effects, with what their files hold wherever a rule asks about that, and with a read of each file in which a
 * search finds something that a rule is about.
 */
export function withContents(policy: Policy, effects: Effect[], action: Action, world: World): Effect[] {
  const filed = new Map<string, PathMatcher[]>();
  const matchersAt = (key: string): PathMatcher[] => {
    if (!filed.has(key))
      filed.set(
        key,
        (policy.index.get(key) ?? []).flatMap(({ matchers }) => matchers as PathMatcher[]),
      );
    return filed.get(key) ?? [];
  };
  const matchersFor = (effect: FileEffect): PathMatcher[] =>
    effect.kind === 'read' && effect.recursive
      ? [...matchersAt('content read'), ...matchersAt('search')]
      : matchersAt(`content ${effect.kind}`);
  const concerns = (matcher: PathMatcher, effect: FileEffect): boolean =>
    [effect.path, effect.realPath].some((path) => matchesPath(matcher, effect, path, 'narrow', policy));

  const isWorthExamining = (effect: Effect): boolean => {
    if (effect.kind !== 'read' && effect.kind !== 'write' && effect.kind !== 'commit') return false;
    const matchers = matchersFor(effect);
    const onlySecrets = matchers.every(({ content }) => content?.every((pattern) => pattern === SECRET));
    return matchers.length > 0 && (!onlySecrets || mayShowSecret(effect, action, world));
  };
  return effects.some(isWorthExamining) ? examineContents(effects, action, { world, matchersFor, concerns }) : effects;
}

/** A quick look, which spares most edits and listings the loading of `examineContents`. */
function mayShowSecret({ kind, realPath, recursive, edits }: FileEffect, action: Action, { files }: World): boolean {
  if (edits) return edits.some(({ after }) => /[^\s][\d]|\d[^\s]|[a-z][A-Z]{2}|[A-Z][a-z]?[A-Z]/.test(after));
  return kind !== 'read' || recursive || action.kind === 'shell' || files.kindOf(realPath) === 'file';
}
