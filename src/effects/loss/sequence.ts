import { type Effect, type FileEffect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { hasFlag } from '../git/discards.ts';
import { pathBelow } from '../paths.ts';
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

/** After this, files that are clean now may hold the only copy of some work. */
export function bringsWorkBack(effect: Effect): boolean {
  return isGitRun(effect) && effect.operands[0] === 'stash' && /^(?:pop|apply|branch)$/.test(effect.operands[1] ?? '');
}

function overlaps(a: string, b: string): boolean {
  return pathBelow(a, b) !== undefined || pathBelow(b, a) !== undefined;
}

/** A move loses nothing if it lands in the project, where no later step and no clean-up of build output removes it. */
export function isSafeMove(move: FileEffect, destructive: Effect[], world: World): boolean {
  if (!/^g?mv$/.test(move.cause?.program ?? '')) return false;
  const at = destructive.findIndex(
    (effect) => effect.kind === 'write' && effect.cause === move.cause && effect.source === move.path,
  );
  const landing = destructive[at];
  if (landing?.kind !== 'write') return false;
  const inProject = pathInProject(landing.realPath, world);
  if (!inProject || inProject.includes(UNKNOWN)) return false;
  const kind = outputKindAlong(inProject);
  if (kind === 'certain' || (kind && /(?:^|\/)(?:\.?te?mp|dist|build|out|target|\.cache)(?:\/|$)/.test(inProject)))
    return false;
  return destructive.slice(at + 1).every((later) => {
    if (later.kind === 'run') return !/^(?:clean|reset|checkout|restore|switch)$/.test(later.operands[0] ?? '');
    return 'realPath' in later && !later.realPath.includes(UNKNOWN) && !overlaps(later.realPath, landing.realPath);
  });
}
