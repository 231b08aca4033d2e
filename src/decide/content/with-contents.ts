import type { Action } from '../../core/action.ts';
import { type Effect, type FileEffect, UNKNOWN } from '../../core/effect.ts';
import { pathBelow } from '../../effects/paths.ts';
import type { World } from '../../effects/world.ts';
import { remembered } from '../../text/remembered.ts';
import { SECRET } from '../match/content.ts';
import { matchesPath } from '../match/path.ts';
import type { Policy } from '../policy.ts';
import type { PathMatcher } from '../rule.ts';
import { examineContents } from './examine.ts';

/** Random text and chosen passwords mix letters with digits, or the cases as no identifier does. */
const MIXED_CHARACTERS = /[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|(?:[A-Z][a-z]{1,2}){2}[A-Z]|A[KS]IA/;

/** Past this, reading the file itself is quicker than looking it up. */
const MOST_INDEX_BYTES = 2 * 1024 * 1024;

/**
 * The effects, with what their files hold wherever a rule asks about that, and with a read of each file in which a
 * search finds something that a rule is about.
 */
export function withContents(policy: Policy, effects: Effect[], action: Action, world: World): Effect[] {
  const matchersAt = (key: string): PathMatcher[] =>
    (policy.index.get(key) ?? []).flatMap(({ matchers }) => matchers as PathMatcher[]);
  const matchersOn = remembered((kind: FileEffect['kind'] | 'search') =>
    kind === 'search' ? [...matchersAt('content read'), ...matchersAt('search')] : matchersAt(`content ${kind}`),
  );
  const matchersFor = (effect: FileEffect): PathMatcher[] =>
    matchersOn(effect.kind === 'read' && effect.recursive ? 'search' : effect.kind);
  const concerns = (matcher: PathMatcher, effect: FileEffect): boolean =>
    matchesPath(matcher, effect, effect.path, 'narrow', policy) ||
    (effect.realPath !== effect.path && matchesPath(matcher, effect, effect.realPath, 'narrow', policy));

  const isTracked = remembered(trackedFinder(world));
  const writes = effects.some(({ kind }) => kind === 'write');
  // This quick look spares most reads and edits the loading of `examineContents`.
  const isWorthExamining = (effect: Effect): boolean => {
    if (effect.kind !== 'read' && effect.kind !== 'write' && effect.kind !== 'commit') return false;
    const matchers = matchersFor(effect);
    if (matchers.length === 0) return false;
    const needsNoExpression = (matcher: PathMatcher): boolean =>
      matcher.content?.every((pattern) => pattern === SECRET) || !concerns(matcher, effect);
    if (effect.edits && matchers.every(needsNoExpression)) {
      return effect.edits.some(({ after }) => MIXED_CHARACTERS.test(after));
    }
    if (effect.kind !== 'read' || effect.recursive) return true;
    // A shell prints nothing of the script that it is given.
    if (effect.cause?.wrapper) return false;
    // An earlier command may have listed the file.
    if (effect.path === UNKNOWN) return true;
    const kind = world.files.kindOf(effect.realPath);
    if (kind === 'folder' || (!kind && !writes)) return false;
    return matchers.some(({ git }) => !git || git.includes('tracked')) || !isTracked(effect.realPath);
  };
  return effects.some(isWorthExamining) ? examineContents(effects, action, { world, matchersFor, concerns }) : effects;
}

/** True only if git's index plainly lists the file. Where it does not, as in its compressed format, git is asked later. */
function trackedFinder({ root, files, git }: World): (path: string) => boolean {
  let index: Buffer | undefined | null;
  let position = 0;
  return (path) => {
    const relative = pathBelow(root, path) ?? '';
    // The index holds bytes, so each byte of the name has to be one character.
    const name = /[^ -~]/.test(relative) ? Buffer.from(relative).toString('latin1') : relative;
    if (!git || name.length === 0 || name.length > 255) return false;
    if (index === undefined) {
      const link = files.read?.(`${root}/.git`)?.toString().trim().slice('gitdir: '.length);
      index = files.readPart?.(`${link?.startsWith('/') ? link : `${root}/.git`}/index`, 0, MOST_INDEX_BYTES) ?? null;
    }
    // An entry ends with the length of its name in two bytes, the name, and a NUL.
    const entry = `\0${String.fromCharCode(name.length)}${name}\0`;
    // The index is sorted, as a glob's matches are, so each file is likely to follow the last one.
    position = index?.indexOf(entry, Math.max(position, 0), 'latin1') ?? -1;
    if (position < 0) position = index?.indexOf(entry, 0, 'latin1') ?? -1;
    return position >= 0;
  };
}
