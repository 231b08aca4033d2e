import { posix } from 'node:path';
import { type Effect, type FileEffect, type LostWork, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { ANYWHERE_BELOW } from '../bash/listener.ts';
import { repositoryOf } from '../branches.ts';
import { type Discard, discardOf, hasFlag } from '../git/discards.ts';
import { canonicalPath, pathBelow } from '../paths.ts';
import type { Trace } from '../trace.ts';
import { pathInProject, type World } from '../world.ts';
import { entryAt } from './entries.ts';
import { bringsWorkBack, isGitRun, isSafeMove, isUnsettled } from './sequence.ts';
import { type Contents, MOST_LOST, Survey } from './survey.ts';

/** What one call may have copied. A hook that copies more would keep the agent waiting. */
const MOST_KEPT_BYTES = 100 * 1024 * 1024;

/** After this long, git counts as failed. Each command has a timeout too, but a call may need many. */
const GIT_TIME_MS = 5000;

const TEMP_FOLDER = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/|\/AppData\/Local\/Temp\//;

/** The work on one call. */
interface Marking {
  trace: Trace;
  world: World;
  /** The files that will be copied, and what room is left for more. */
  kept: Set<string>;
  bytesLeft: number;
}

/** The effects are not yet shared with anything, so they can still be completed. */
function mark<Kind extends Effect>(effect: Kind, fields: Partial<Kind>): void {
  Object.assign(effect, fields);
}

/**
 * Completes a call's effects with what each would lose, and adds the files that git commands discard.
 * `changes` are the writes and deletes whose state matters.
 */
export function markLosses(trace: Trace, changes: FileEffect[]): void {
  const deadline = Date.now() + GIT_TIME_MS;
  const git: World['git'] = (...args) => (Date.now() < deadline ? trace.world.git?.(...args) : undefined);
  const bytesLeft = trace.world.cannotKeep ? -1 : MOST_KEPT_BYTES;
  const marking: Marking = { trace, world: { ...trace.world, git }, kept: new Set(), bytesLeft };
  markChanges(changes, marking);
  markDiscards(marking);
}

function lostWork({ lost, isWhole }: Pick<Contents, 'lost' | 'isWhole'>, marking: Marking): LostWork {
  const { kept, world } = marking;
  const keeps = lost.filter((path) => {
    if (kept.has(path)) return true;
    const size = sizeOf(path, world);
    if (size > marking.bytesLeft || kept.size >= MOST_LOST) return false;
    marking.bytesLeft -= size;
    return kept.add(path);
  });
  return { files: lost, keeps, ...(!isWhole && { isPartial: true }) };
}

function sizeOf(path: string, world: World): number {
  try {
    const entry = entryAt(path, world);
    return entry && !entry.isDirectory() ? entry.size : Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

/** Nobody expects the temp folder to last, unless the project or HOME lies in it. */
function isScratch(path: string, world: World): boolean {
  const temp = TEMP_FOLDER.exec(path);
  if (!temp || pathInProject(path, world) !== undefined) return false;
  const home = world.files.realPath(world.home);
  return pathBelow(home, path) === undefined || temp.index >= home.length;
}

function removesWorktree({ cause, kind }: FileEffect): boolean {
  return kind === 'delete' && cause?.program === 'git' && cause.operands[0] === 'worktree';
}

/** Gives the survey for each path. Paths in one repository share one, and so share its git commands. */
function surveysOf(paths: Map<string, string>, { trace, world }: Marking): (path: string) => Survey {
  const roots = new Map([...paths].map(([path, folder]) => [path, repositoryOf(folder, trace)?.root]));
  const surveys = new Map<string | undefined, Survey>();
  return (path) => {
    const root = roots.get(path);
    const survey =
      surveys.get(root) ??
      new Survey(
        world,
        root,
        [...roots.keys()].filter((each) => roots.get(each) === root),
      );
    surveys.set(root, survey);
    return survey;
  };
}

function markChanges(changes: FileEffect[], marking: Marking): void {
  const { trace, world } = marking;
  const known = changes.filter(({ realPath }) => !realPath.includes(UNKNOWN) && !isScratch(realPath, world));
  const patterns = new Set(known.filter(({ path }) => path.includes(ANYWHERE_BELOW)));
  const named = known.filter((effect) => !patterns.has(effect));
  const folderOf = (effect: FileEffect): string =>
    removesWorktree(effect) ? effect.realPath : posix.dirname(effect.realPath);
  const surveyOf = surveysOf(new Map(named.map((effect) => [effect.realPath, folderOf(effect)])), marking);
  const destructive = trace.effects.filter(
    (effect) => effect.kind === 'delete' || (effect.kind === 'write' && effect.replaces) || isGitRun(effect),
  );
  const isSettled = !trace.effects.some(bringsWorkBack);
  const seen = new Map<string, Contents>();

  for (const effect of named) {
    const { kind, realPath, recursive, replaces, source, altered } = effect;
    const survey = surveyOf(realPath);
    const isFolder = isFolderAt(realPath, world);
    // `rmdir`, or `rm` without `-r`, leaves a folder's files alone.
    const isInReach = !isFolder || recursive || removesWorktree(effect);
    const found = isInReach
      ? (seen.get(realPath) ?? survey.contentsOf(realPath))
      : { lost: [], files: [], isWhole: true };
    if (isInReach) seen.set(realPath, found);
    const lost =
      kind === 'delete' && found.isWhole && isSafeMove(effect, destructive, world)
        ? []
        : isFolder && source
          ? found.lost.filter((path) => world.files.kindOf(source + path.slice(realPath.length)) !== undefined)
          : found.lost;
    if (lost.length > 0 || !found.isWhole) {
      // A copy into a folder too large to list is no known loss.
      const destroys = kind === 'delete' || (replaces && (lost.length > 0 || !isFolder));
      if (destroys) mark(effect, { loses: lostWork({ lost, isWhole: found.isWhole }, marking) });
    } else if (!altered && isSettled && hasEvidence(effect, survey, marking)) {
      mark(effect, { recoverable: true, ...(kind === 'delete' && isFolder && { holds: found.files }) });
    }
  }
  // What a search finds are effects of their own, which speak for its pattern.
  for (const pattern of patterns) {
    const found = named.filter(({ cause, kind }) => cause === pattern.cause && kind === pattern.kind);
    if (found.length > 0 && found.every(({ recoverable }) => recoverable)) mark(pattern, { recoverable: true });
  }
}

function isFolderAt(path: string, world: World): boolean {
  return sizeOf(path, world) === Number.POSITIVE_INFINITY && world.files.kindOf(path) === 'folder';
}

/** That a path is not on the disk does not show that deleting it is harmless: the call may get there by another way. */
function hasEvidence(
  { kind, path, realPath, recursive }: FileEffect,
  survey: Survey,
  { trace, world }: Marking,
): boolean {
  if (
    kind === 'write' ||
    world.files.kindOf(realPath) !== undefined ||
    sizeOf(realPath, world) < Number.POSITIVE_INFINITY
  )
    return true;
  // A program such as `git rm` expands a star itself.
  if (/[*?[]/.test(path)) return false;
  const isMade = [...trace.written.keys()].some((written) => pathBelow(path, written) !== undefined);
  return isMade || (recursive && survey.isDisposable(realPath));
}

function markDiscards(marking: Marking): void {
  const { trace, world } = marking;
  const { effects } = trace;
  const runs = effects.filter(isGitRun);
  const implied = effects.filter(
    (effect): effect is RunEffect => effect.kind === 'run' && effect.implied?.kind === 'command',
  );
  const restores = implied.filter(({ operands }) => operands[0] === 'restore');
  const restoring = new Set<Effect | undefined>(restores.map(({ cause }) => cause));
  const deletedBranches = runs.flatMap((run) =>
    run.operands[0] === 'branch' && hasFlag(run, '-D', '--delete') ? run.operands.slice(1) : [],
  );

  for (const run of runs) {
    const root = run.altered || run.folder.includes(UNKNOWN) ? undefined : repositoryOf(run.folder, trace)?.root;
    if (root === undefined) continue;
    const folder = world.files.realPath(run.folder);
    const discard = forcesNamedFiles(run)
      ? {}
      : discardOf({ run, folder, root, world, deletedBranches }, restoring.has(run));
    if (!discard) continue;
    const at = effects.indexOf(run);
    const isSettled = !isUnsettled(run, effects.slice(0, at), restoring);
    const { added, isWhole } = discardedFiles(discard, run, root, marking);
    const own = [...effects.filter(({ cause }) => cause === run), ...added].filter((effect) => 'realPath' in effect);
    effects.splice(at + 1, 0, ...added);

    const names = new Set(run.operands.slice(1).map((operand) => canonicalPath(operand, folder, world.platform)));
    const losesOnlyNamed = own.every(({ kind, loses, recoverable }) =>
      loses ? !loses.isPartial && loses.files.every((path) => names.has(path)) : recoverable || kind !== 'delete',
    );
    if (discard.commits) mark<RunEffect>(run, { loses: { files: [], keeps: [], commits: discard.commits } });
    else if (!isWhole) mark<RunEffect>(run, { loses: { files: [], keeps: [], isPartial: true } });
    else if (isSettled && losesOnlyNamed && !discard.isPartial) {
      for (const each of [run, ...restores.filter(({ cause }) => cause === run)]) mark(each, { recoverable: true });
    }
  }
}

/** `git rm --force` and `git mv --force` lose only what their own effects name. */
function forcesNamedFiles(run: RunEffect): boolean {
  const isPlain = !run.args.some((word) => /^:|^--(?:pathspec|git-dir|work-tree)|[\0*?[]/.test(word));
  return /^(?:rm|mv)$/.test(run.operands[0] ?? '') && hasFlag(run, '--force') && isPlain;
}

/** An effect for each file that a git command overwrites or cleans away, so that rules on paths see it. */
function discardedFiles(
  { overwrites = [], cleans = [] }: Discard,
  cause: RunEffect,
  root: string,
  marking: Marking,
): { added: FileEffect[]; isWhole: boolean } {
  const { part, branch } = cause;
  const effectOn = (kind: FileEffect['kind'], path: string, lines?: number): FileEffect => ({
    ...{ kind, path, realPath: path, recursive: false, part, cause, ...(branch && { branch }) },
    ...(lines === undefined
      ? { recoverable: true }
      : { loses: { ...lostWork({ lost: [path], isWhole: true }, marking), ...(lines > 0 && { lines }) } }),
  });
  const survey = new Survey(marking.world, root, cleans);
  const cleaned = cleans.map((path) => ({ path, ...survey.contentsOf(path) }));
  const lost = cleaned.flatMap((contents) => contents.lost);
  const added = [
    ...overwrites.slice(0, MOST_LOST).map(({ path, lines }) => effectOn('write', path, lines)),
    ...lost.slice(0, MOST_LOST).map((path) => effectOn('delete', path, 0)),
    ...cleaned.flatMap(({ path, lost }) => (lost.length === 0 ? effectOn('delete', path) : [])).slice(0, MOST_LOST),
  ];
  const isShort = Math.max(overwrites.length, lost.length, cleaned.length) <= MOST_LOST;
  return { added, isWhole: isShort && cleaned.every((contents) => contents.isWhole) };
}
