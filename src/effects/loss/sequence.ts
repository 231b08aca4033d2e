import { posix } from 'node:path';
import { type Effect, hasFlag, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { pathAndFolders } from '../paths.ts';
import { pathInProject, type World } from '../world.ts';
import { outputKindAlong } from './build-output.ts';

// The disk is looked at before the call runs. These functions tell where one step changes what a later one finds.

/** These leave no more uncommitted work than there was, and take no commit's last name away. */
const ADDS_NO_WORK =
  /^(?:status|diff|log|show|rev-parse|ls-files|grep|restore|checkout|switch|clean|worktree|pull|fetch|branch)$/;

export function isGitRun(effect: Effect): effect is RunEffect & { folder: string } {
  return effect.kind === 'run' && effect.program === 'git' && effect.folder !== undefined;
}

/** Whether a git command can make the next discard, whose subcommand is `next`, lose more than it would now. */
function unsettles(run: RunEffect, next: string | undefined, restoresPaths: boolean): boolean {
  const [subcommand = '', first] = run.operands;
  if (subcommand === 'stash') return first !== 'list' && first !== 'show';
  if (subcommand === 'reset') return !hasFlag(run, '--hard') || (first ?? 'HEAD') !== 'HEAD';
  if (subcommand === 'branch') return first !== undefined && !hasFlag(run, '-D', '--delete');
  if (!ADDS_NO_WORK.test(subcommand) || hasFlag(run, '--prune', '-B', '--force-create')) return true;
  // Another branch may ignore other files, and an unstaged file may be untracked.
  if (next === 'clean')
    return hasFlag(run, '--staged') || (/^(?:checkout|switch|pull)$/.test(subcommand) && !restoresPaths);
  return hasFlag(run, '--staged');
}

/** `restoring` holds the checkouts that only put files back. */
export function isUnsettled(run: RunEffect, earlier: Effect[], restoring: Set<Effect | undefined>): boolean {
  const [next] = run.operands;
  return earlier.some((effect) => {
    if (isGitRun(effect)) return unsettles(effect, next, restoring.has(effect));
    const changes = effect.kind === 'write' || effect.kind === 'delete';
    return changes && /\/\.git(?:ignore$|\/)/.test(effect.realPath);
  });
}

/** After this, a path that is clean or missing now may hold the only copy of some work. */
export function movesWork(effect: Effect): boolean {
  if (!isGitRun(effect)) return false;
  const [subcommand, first = ''] = effect.operands;
  return subcommand === 'mv' || (subcommand === 'stash' && /^(?:pop|apply|branch)$/.test(first));
}

const SWEPT_FOLDER = /(?:^|\/)(?:\.?te?mp|dist|build|out|target|\.cache)(?:\/|$)/;
const SWEEPS = /^(?:clean|reset|checkout|restore|switch)$/;

/**
 * The deletes that are moves, and lose nothing: they land in the project, where no later step and no clean-up of build
 * output removes them. The call is read from its end, so that the later steps are known at each move.
 */
export function safeMoves(effects: Effect[], world: World): Set<Effect> {
  const destroyed = new Set<string>();
  const aboveDestroyed = new Set<string>();
  const landed = new Map<Effect | undefined, Set<string>>();
  const failed = new Set<Effect | undefined>();
  const safe = new Set<Effect>();
  let isSwept = false;
  const isSafe = (path: string): boolean => {
    const relative = pathInProject(path, world);
    if (isSwept || !relative || SWEPT_FOLDER.test(relative) || outputKindAlong(relative) === 'certain') return false;
    return !aboveDestroyed.has(path) && !pathAndFolders(path).some((each) => destroyed.has(each));
  };
  for (const effect of effects.toReversed()) {
    if (isGitRun(effect)) isSwept ||= SWEEPS.test(effect.operands[0] ?? '');
    if (effect.kind !== 'delete' && !(effect.kind === 'write' && effect.replaces)) continue;
    const { kind, path, realPath, source, cause } = effect;
    isSwept ||= realPath.includes(UNKNOWN);
    if (source && /^g?mv$/.test(cause?.program ?? '')) {
      if (isSafe(realPath))
        landed.set(cause, (landed.get(cause) ?? new Set<string>()).add(source).add(posix.dirname(source)));
      else failed.add(cause);
    }
    // `mv a/* b` also counts as emptying `a`.
    if (kind === 'delete' && !failed.has(cause) && landed.get(cause)?.has(path)) safe.add(effect);
    destroyed.add(realPath);
    for (const each of pathAndFolders(realPath)) aboveDestroyed.add(each);
  }
  return safe;
}
