import { posix } from 'node:path';
import { type FileEffect, UNKNOWN } from '../../core/effect.ts';
import { addToGroup } from '../../text/add-to-group.ts';
import { ANYWHERE_BELOW } from '../bash/listener.ts';
import { repositoryOf } from '../branches.ts';
import { isTemporary } from '../is-temporary.ts';
import { pathBelow } from '../paths.ts';
import type { World } from '../world.ts';
import { entryAt } from './entries.ts';
import { lostWork, type Marking, mark } from './marking.ts';
import { movesWork, safeMoves } from './sequence.ts';
import { type Contents, Survey } from './survey.ts';

/** Marks each write and delete as recoverable, or with what it loses. Where neither is known, it gets no mark. */
export function markChanges(changes: FileEffect[], marking: Marking): void {
  const { trace, world } = marking;
  // Nobody expects the temp folder to last.
  const known = changes.filter(({ realPath }) => !realPath.includes(UNKNOWN) && !isTemporary(realPath, world));
  const named = known.filter(({ path }) => !path.includes(ANYWHERE_BELOW));
  const moves = safeMoves(trace.effects, world);
  const unsettledFrom = trace.effects.findIndex(movesWork);
  const unsettled = new Set(unsettledFrom < 0 ? [] : trace.effects.slice(unsettledFrom));

  for (const [root, effects] of byRepository(named, marking)) {
    const survey = new Survey(
      world,
      root === undefined ? undefined : repositoryOf(root, trace),
      effects.map(({ realPath }) => realPath),
    );
    for (const effect of effects) {
      const found = reachedBy(effect, survey, world);
      if (!found) continue;
      const isDelete = effect.kind === 'delete';
      const isLost = (!found.isWhole || found.lost.length > 0) && !moves.has(effect);
      const isSure = found.isWhole && !effect.altered && !unsettled.has(effect);
      if (isLost) {
        if (isDelete || effect.replaces) mark(effect, { loses: lostWork(found, marking) });
      } else if (isSure && (!isDelete || hasEvidence(effect, survey, marking))) {
        mark(effect, { recoverable: true, ...(isDelete && effect.recursive && { holds: found.files }) });
      }
    }
  }
  // Each match of a search is an effect of its own. The pattern is recoverable if all of its matches are.
  for (const pattern of known.filter(({ path }) => path.includes(ANYWHERE_BELOW))) {
    const found = named.filter(({ cause, kind }) => cause === pattern.cause && kind === pattern.kind);
    if (found.length > 0 && found.every(({ recoverable }) => recoverable)) mark(pattern, { recoverable: true });
  }
}

function removesWorktree({ cause, kind }: FileEffect): boolean {
  return kind === 'delete' && cause?.program === 'git' && cause.operands[0] === 'worktree';
}

/** A repository that is deleted cannot bring itself back, so a deleted folder belongs to the one around it. */
function byRepository(effects: FileEffect[], { trace }: Marking): Map<string | undefined, FileEffect[]> {
  const groups = new Map<string | undefined, FileEffect[]>();
  for (const effect of effects) {
    const isInside = removesWorktree(effect) || (effect.kind === 'write' && effect.recursive);
    const root = repositoryOf(isInside ? effect.realPath : posix.dirname(effect.realPath), trace)?.root;
    addToGroup(groups, root, effect);
  }
  return groups;
}

/** The files that an effect reaches. Undefined for a write into a folder that does not say which. */
function reachedBy(effect: FileEffect, survey: Survey, world: World): Contents | undefined {
  const { kind, realPath, recursive, source } = effect;
  if (!entryAt(realPath, world)?.isDirectory()) return survey.contentsOf(realPath);
  if (kind === 'write')
    return source && world.files.kindOf(source) ? survey.overwrittenIn(realPath, source) : undefined;
  // `rmdir`, or `rm` without `-r`, leaves a folder's files alone.
  return recursive || removesWorktree(effect) ? survey.contentsOf(realPath) : { lost: [], files: [], isWhole: true };
}

/** That a path is not on the disk does not show that deleting it is harmless: the call may get there by another way. */
function hasEvidence(
  { path, realPath, recursive, body }: FileEffect,
  survey: Survey,
  { trace, world }: Marking,
): boolean {
  if (entryAt(realPath, world) || trace.written.has(path)) return true;
  // A program such as `git rm` expands a star itself.
  if (!recursive || /[*?[]/.test(path)) return false;
  // A committed `clean` names its output whether or not a build has made it.
  if (body === 'committed') return true;
  return [...trace.written.keys()].some((written) => pathBelow(path, written)) || survey.isDisposable(realPath);
}
