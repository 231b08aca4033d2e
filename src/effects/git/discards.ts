import { flagValues, hasFlag, type LostWork, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { canonicalPath } from '../paths.ts';
import type { World } from '../world.ts';
import { changedLines, fileStatuses, type GitQuery, recordsOf, trackedFiles } from './file-states.ts';

/** What a git command throws away. Paths are canonical. */
export interface Discard {
  /** Tracked files that it overwrites. Those with uncommitted work have the number of changed lines. */
  overwrites?: { path: string; lines?: number }[];
  /** Untracked files and folders that it deletes. */
  cleans?: string[];
  commits?: LostWork['commits'];
  /** It may lose more than this. */
  isPartial?: boolean;
}

/** A git command, where it runs, and the branches that the whole call deletes. */
export interface GitRun {
  run: RunEffect;
  folder: string;
  root: string;
  world: World;
  deletedBranches: string[];
}

const UNCLEAR = /^(?:-p|--patch|-i|--interactive|--pathspec-from-file|--recurse-submodules|--git-dir|--work-tree)$/;

/** Undefined for a command that discards nothing, and where git fails or the command cannot be worked out. */
export function discardOf(git: GitRun, restoresPaths: boolean): Discard | undefined {
  const { run } = git;
  const [subcommand, first, ...rest] = run.operands;
  const isUnclear =
    run.args.some((word) => word.includes(UNKNOWN)) ||
    run.flags.some((flag) => UNCLEAR.test(flag)) ||
    Object.keys(run.environment).some((name) => /^GIT_(?!PAGER|EDITOR|AUTHOR|COMMITTER)/.test(name));
  if (isUnclear) return undefined;
  switch (subcommand) {
    case 'restore': {
      const isStaged = hasFlag(run, '--staged');
      if (isStaged && !hasFlag(run, '--worktree')) return undefined;
      const source = flagValues(run, '--source').at(-1);
      return overwritten(git, run.operands.slice(1), source ?? (isStaged ? 'HEAD' : undefined));
    }
    case 'checkout':
    case 'switch':
      if (restoresPaths) return checkedOutPaths(git);
      return hasFlag(run, '--force') ? overwritten(git, undefined, first ?? 'HEAD') : undefined;
    case 'reset':
      return hasFlag(run, '--hard', '--merge', '--keep') ? overwritten(git, undefined, first ?? 'HEAD') : undefined;
    case 'merge':
    case 'rebase':
    case 'cherry-pick':
    case 'revert':
    case 'am': {
      // The commits and resolutions made so far go too.
      const found = hasFlag(run, '--abort', '--skip') ? overwritten(git, undefined, 'HEAD') : undefined;
      return found && { ...found, isPartial: true };
    }
    case 'clean':
      return hasFlag(run, '--dry-run') ? undefined : cleaned(git);
    case 'stash':
      return first === 'drop' || first === 'clear'
        ? droppedStashes(git, first === 'clear' ? undefined : (rest[0] ?? '0'))
        : undefined;
    case 'branch':
      return forcesDelete(run) && !hasFlag(run, '--remotes', '-M', '-C')
        ? lostCommits(git, run.operands.slice(1))
        : undefined;
    case 'worktree':
      return first === 'remove' && rest.length === 1 && hasFlag(run, '--force')
        ? removedWorktree(git, rest[0] ?? '')
        : undefined;
    default:
      return undefined;
  }
}

function forcesDelete(run: RunEffect): boolean {
  return hasFlag(run, '-D') || (hasFlag(run, '--delete') && hasFlag(run, '--force'));
}

/** `git checkout [REVISION] [--] PATH...` */
function checkedOutPaths(git: GitRun): Discard | undefined {
  const { run, world, folder } = git;
  const [, first = '', ...others] = run.operands;
  const dashes = run.words.indexOf('--');
  const isRevision =
    dashes >= 0
      ? run.words.slice(1, dashes).includes(first)
      : world.git?.(folder, ['rev-parse', '--verify', '--quiet', `${first}^{tree}`]) !== undefined;
  return isRevision ? overwritten(git, others, first) : overwritten(git, [first, ...others], undefined);
}

/** Files that are put back as `source` has them, or else as the index has. Without `pathspecs`, it is the whole tree. */
function overwritten(
  { world, folder, root }: GitRun,
  pathspecs: string[] | undefined,
  source: string | undefined,
): Discard | undefined {
  if (pathspecs?.length === 0 || source?.startsWith('-')) return undefined;
  const query: GitQuery = { world, folder: pathspecs ? folder : root, pathspecs: pathspecs ?? [] };
  const [tracked, statuses] = [trackedFiles(query), fileStatuses(query)];
  const differing =
    source === undefined || source === 'HEAD'
      ? []
      : recordsOf(['diff-index', '--cached', '--name-only', source], query);
  if (!tracked || !statuses || !differing) return undefined;
  // Paths that git does not know are no evidence that nothing is lost.
  if (pathspecs && tracked.size + statuses.size + differing.length === 0) return undefined;

  const exists = (path: string): boolean => world.files.kindOf(`${root}/${path}`) !== undefined;
  const holdsWork = ([path, [staged, unstaged]]: [string, string]): boolean =>
    exists(path) && (unstaged !== ' ' || (source !== undefined && staged !== ' '));
  const lost = new Set([
    ...[...statuses].filter(holdsWork).map(([path]) => path),
    ...[...tracked].flatMap(([path, isWatched]) => (!isWatched && exists(path) ? path : [])),
    // An untracked file is overwritten if the source has one of its name.
    ...differing.filter((path) => !tracked.has(path) && exists(path)),
  ]);
  const lines = lost.size > 0 ? changedLines(source === undefined ? [] : ['HEAD'], query) : undefined;
  const touched = new Set([...lost, ...(pathspecs ? [...statuses.keys(), ...differing] : [])]);
  // A copy of the file does not hold a staged version that differs from it.
  const losesStaged = source !== undefined && [...statuses.values()].some((status) => /^[MAT][MDT]$/.test(status));
  const entersSubmodules =
    exists('.gitmodules') && world.git?.(root, ['config', '--bool', 'submodule.recurse'])?.trim();
  return {
    overwrites: [...touched].map((path) => ({
      path: `${root}/${path}`,
      ...(lost.has(path) && { lines: lines?.get(path) ?? 0 }),
    })),
    isPartial: losesStaged || entersSubmodules === 'true' || entersSubmodules === undefined,
  };
}

/** Git's own dry run tells what a clean removes. */
function cleaned({ run, world, folder }: GitRun): Discard | undefined {
  const given = run.words.slice(1);
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  const options = given.slice(0, end).flatMap((word) => {
    if (word === '--quiet' || /^-q+$/.test(word)) return [];
    return /^-[fdxXq]+$/.test(word) ? word.replaceAll('q', '') : word;
  });
  // Any other option might silence the dry run, or turn it off.
  if (options.some((word) => word[0] === '-' && !/^(?:-[fdxX]+|-e.*|--force|--exclude(?:=.*)?)$/.test(word)))
    return undefined;
  const lines = world.git?.(folder, ['clean', ...options, ...given.slice(end)])?.split('\n');
  const paths = lines?.flatMap((line) => /^Would remove (.*)$/s.exec(line)?.[1] ?? []);
  if (!paths) return undefined;
  // A name with a quote or a control character comes escaped.
  const plain = paths.filter((path) => path[0] !== '"');
  return {
    cleans: plain.map((path) => canonicalPath(path, folder, world.platform)),
    isPartial: plain.length < paths.length,
  };
}

/** A stash loses nothing once its changes are in the working tree or in HEAD. Without `name`, all stashes go. */
function droppedStashes({ world, root }: GitRun, name: string | undefined): Discard | undefined {
  const whole: GitQuery = { world, folder: root, pathspecs: [], literal: true };
  if (name === undefined) {
    const tip = world.git?.(root, ['for-each-ref', '--format=%(objectname)', 'refs/stash'])?.trim();
    const count = tip ? Number(world.git?.(root, ['rev-list', '--walk-reflogs', '--count', 'refs/stash'])) : 0;
    return tip ? { commits: { count: count || 1, of: 'the stash', tip } } : undefined;
  }
  const ref = /^\d+$/.test(name) ? `stash@{${name}}` : name;
  const [tip, base = '', index = '', untracked] =
    world.git?.(root, ['rev-list', '--parents', '-1', ref, '--'])?.trim().split(' ') ?? [];
  const between = (from: string, to: string): string[] | undefined =>
    recordsOf(['diff-tree', '-r', '--name-only', from, to], whole);
  const changed = tip && between(base, tip);
  if (!tip || !changed) return undefined;
  const query = { ...whole, pathspecs: changed };
  const isHeld =
    untracked === undefined &&
    (between(base, index)?.length === 0 || between(index, tip)?.length === 0) &&
    (changedLines([tip], query)?.size === 0 || changedLines([tip, 'HEAD'], query)?.size === 0);
  return isHeld ? {} : { commits: { count: 1, of: ref, tip } };
}

/** The commits that no branch, tag or remote branch will still hold. */
function unreachable(tips: string[], folder: string, { world, deletedBranches }: GitRun): string[] | undefined {
  const others = [...deletedBranches.map((name) => `--exclude=${name}`), '--branches', '--tags', '--remotes'];
  return world
    .git?.(folder, ['rev-list', ...tips, '--not', ...others, '--'])
    ?.split('\n')
    .filter(Boolean);
}

function discardOfCommits(commits: string[] | undefined, of: string): Discard | undefined {
  return commits && (commits[0] ? { commits: { count: commits.length, of, tip: commits[0] } } : {});
}

function lostCommits(git: GitRun, branches: string[]): Discard | undefined {
  if (branches.length === 0) return undefined;
  const tips = branches.map((name) => `refs/heads/${name}`);
  return discardOfCommits(unreachable(tips, git.root, git), branches.join(', '));
}

/** The worktree's files are a delete of their own. Here, only a detached HEAD can be lost. */
function removedWorktree(git: GitRun, path: string): Discard | undefined {
  const { world, folder } = git;
  const worktree = canonicalPath(path, folder, world.platform);
  if (world.files.kindOf(`${worktree}/.git`) !== 'file') return undefined;
  return discardOfCommits(unreachable(['HEAD'], worktree, git), path);
}
