import { type Effect, type FileEffect, hasFlag, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { repositoryOf } from '../branches.ts';
import { type Discard, discardOf } from '../git/discards.ts';
import { canonicalPath } from '../paths.ts';
import { lostWork, type Marking, mark } from './marking.ts';
import { isGitRun, isUnsettled } from './sequence.ts';
import { MOST_LOST, Survey } from './survey.ts';

/** Adds what each git command discards, and marks the commands that lose nothing but files that they name. */
export function markDiscards(marking: Marking): void {
  const { trace, world } = marking;
  const { effects } = trace;
  const runs = effects.filter(isGitRun);
  const restores = effects.filter(
    (effect) => effect.kind === 'run' && effect.implied?.kind === 'command' && effect.operands[0] === 'restore',
  );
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
  const effectOn = (
    kind: FileEffect['kind'],
    path: string,
    state: Pick<FileEffect, 'loses' | 'recoverable'>,
  ): FileEffect => ({ kind, path, realPath: path, recursive: false, part, cause, ...(branch && { branch }), ...state });
  const losing = (kind: FileEffect['kind'], path: string, lines = 0): FileEffect =>
    effectOn(kind, path, {
      loses: { ...lostWork({ lost: [path], isWhole: true }, marking), ...(lines > 0 && { lines }) },
    });
  const survey = new Survey(marking.world, repositoryOf(root, marking.trace), cleans);
  const cleaned = cleans.map((path) => ({ path, ...survey.contentsOf(path) }));
  const lost = cleaned.flatMap((contents) => contents.lost);
  const harmless = cleaned.filter((contents) => contents.lost.length === 0);
  const added = [
    ...overwrites
      .slice(0, MOST_LOST)
      .map(({ path, lines }) =>
        lines === undefined ? effectOn('write', path, { recoverable: true }) : losing('write', path, lines),
      ),
    ...lost.slice(0, MOST_LOST).map((path) => losing('delete', path)),
    ...harmless.slice(0, MOST_LOST).map(({ path }) => effectOn('delete', path, { recoverable: true })),
  ];
  const isShort = Math.max(overwrites.length, lost.length, cleaned.length) <= MOST_LOST;
  return { added, isWhole: isShort && cleaned.every((contents) => contents.isWhole) };
}
