import { posix } from 'node:path';
import { type FileEffect, UNKNOWN } from '../../core/effect.ts';
import { canonicalPath, pathBelow } from '../../effects/paths.ts';
import { remembered } from '../../text/remembered.ts';
import { isUndoable } from '../losses.ts';
import type { Places } from '../policy.ts';
import type { PathMatcher, Reach } from '../rule.ts';
import { library } from './libraries.ts';

/** Where the agent makes its worktrees, below a project's root. */
export const AGENT_WORKTREES = '.claude/worktrees/';

const GLOB_OPTIONS = {
  dot: true,
  nonegate: true,
  nocomment: true,
  noext: true,
  nobrace: true,
  platform: 'linux',
} as const;

const compile = remembered((glob: string) => new (library('minimatch').Minimatch)(glob, GLOB_OPTIONS));

const folded = remembered((text: string) => text.toLowerCase().normalize(), 1000);

/** The default file systems of macOS and Windows ignore case. */
export function fold(text: string, places: Places): string {
  return places.platform === 'linux' ? text : folded(text);
}

/** Whether a pattern matches `path`, which is the spelled or the real path of `effect`. */
export function matchesPath(
  matcher: PathMatcher,
  effect: FileEffect,
  path: string,
  reach: Reach,
  places: Places,
): boolean {
  if (matcher.access !== effect.kind && !(matcher.access === 'write' && effect.kind === 'delete')) return false;
  if (matcher.recursive !== undefined && matcher.recursive !== effect.recursive) return false;
  if (matcher.recoverable !== undefined && matcher.recoverable !== (effect.recoverable === true)) return false;
  if (matcher.undoable !== undefined && matcher.undoable !== isUndoable(effect)) return false;
  const target = fold(path[0] === UNKNOWN ? `/${path}` : path, places);
  const sweeps = reach === 'broad' && matcher.anchor !== 'anywhere' && sweepsFolder(effect, target, places);
  if (!sweeps && matcher.needle && !target.includes(fold(matcher.needle, places))) return false;
  if (matcher.anchor === 'anywhere') return matchesAnywhere(matcher, target, places);
  for (const anchor of anchorsOf(matcher, target, places)) {
    const base = fold(baseOf(matcher.prefix, anchor), places);
    // An absolute pattern has lost the second slash of a network share.
    const spelled = anchor === '/' ? target.replace(/^\/\//, '/') : target;
    const rest = pathBelow(base, spelled);
    if (rest === undefined) {
      if (sweeps && pathBelow(spelled, base) !== undefined) return true;
    } else if (matcher.anchor !== 'temp' || !isLivedIn(anchor, target, places)) {
      if (rest === '' ? !matcher.glob || matcher.glob === '**' || sweeps : matchesRest(matcher, rest, places))
        return true;
    }
  }
  return false;
}

function anchorsOf({ anchor, prefix }: PathMatcher, target: string, places: Places): string[] {
  if (anchor === 'absolute' || anchor === 'anywhere') return ['/'];
  return anchor === 'root' && !`${prefix}/`.startsWith(AGENT_WORKTREES)
    ? rootsFor(target, places)
    : places.anchors[anchor];
}

/** A worktree that the agent made is a project of its own: a rule on `.claude` is not about the files in it. */
function rootsFor(target: string, places: Places): string[] {
  const { root: roots } = places.anchors;
  if (!target.includes(AGENT_WORKTREES)) return roots;
  return roots.filter(
    (root) => !pathBelow(`${fold(root, places)}/${AGENT_WORKTREES.slice(0, -1)}`, target)?.includes('/'),
  );
}

/** Whether a read such as `$DIR/.kube/config` matches if its unknown start is the folder where the pattern starts. */
export function couldMatchPath(matcher: PathMatcher, effect: FileEffect, path: string, places: Places): boolean {
  const { anchor, prefix } = matcher;
  if (effect.kind !== 'read' || !path.includes(UNKNOWN) || anchor === 'anywhere' || prefix === '') return false;
  const end = path.slice(path.lastIndexOf(UNKNOWN) + 1);
  // A rule on a whole folder that holds the start, such as `..`, says nothing about this end.
  const segments = fold(end, places).split('/');
  if (end[0] !== '/' || !segments.includes(fold(posix.basename(prefix), places))) return false;
  const anchors = anchor === 'absolute' ? [''] : places.anchors[anchor];
  const starts = prefix.startsWith('.config/') ? anchors.flatMap((start) => [start, `${start}/.config`]) : anchors;
  return starts.some((start) => matchesPath(matcher, effect, start + end, 'broad', places));
}

function baseOf(prefix: string, anchor: string): string {
  if (prefix === '') return anchor;
  return prefix.startsWith('..') || anchor === '/' ? canonicalPath(prefix, anchor, 'linux') : `${anchor}/${prefix}`;
}

/** Changing or searching a whole folder touches what is inside. Searching the whole project is just a read of it. */
function sweepsFolder(effect: FileEffect, target: string, places: Places): boolean {
  if (!effect.recursive || effect.searched || effect.kind === 'commit') return false;
  return effect.kind !== 'read' || !places.anchors.root.some((root) => fold(root, places) === target);
}

/** A HOME or a project may lie in the temp folder. They are not scratch space, and nor are the project's neighbours. */
function isLivedIn(temp: string, target: string, places: Places): boolean {
  const { home, root } = places.anchors;
  return [...home, ...root, ...root.map(posix.dirname)].some(
    (folder) => pathBelow(temp, folder) && pathBelow(fold(folder, places), target) !== undefined,
  );
}

function matchesRest(matcher: PathMatcher, rest: string, places: Places): boolean {
  if (!matcher.glob) return matcher.below === true;
  return matcher.glob === '**' || matchesGlob(matcher, matcher.glob, rest, places);
}

function matchesAnywhere(matcher: PathMatcher, target: string, places: Places): boolean {
  // The folders that hold the project are not part of it: `build` must not match all of /srv/build/shop.
  let path = target.slice(1);
  for (const root of rootsFor(target, places).toReversed()) path = pathBelow(fold(root, places), target) ?? path;
  if (matcher.glob) return matchesGlob(matcher, `**/${matcher.glob}`, path, places);
  return `/${path}/`.includes(`/${fold(matcher.prefix, places)}/`);
}

function matchesGlob({ needle, below }: PathMatcher, glob: string, path: string, places: Places): boolean {
  if (needle && !path.includes(fold(needle, places))) return false;
  const matches = (pattern: string): boolean => compile(fold(pattern, places)).match(path);
  return matches(glob) || (below === true && matches(`${glob}/**`));
}
