import type { World } from '../world.ts';

/** Where to ask, and about what. Every path in an answer is relative to the repository's root. */
export interface GitQuery {
  world: World;
  folder: string;
  pathspecs: string[];
  /** The pathspecs are plain paths, whatever stars they hold. */
  literal?: boolean;
}

/** Windows takes about 32,000 characters for a whole command. */
const LONGEST_PATHSPECS = 24_000;

/** Git compares each path that `check-ignore` is given with its whole index, which takes seconds for thousands. */
const MOST_CHECKED_AT_ONCE = 100;

/** Those of the paths that git ignores, and in which it tracks nothing. Undefined if it does not say. */
export function ignoredPaths(paths: string[], folder: string, git: World['git']): string[] | undefined {
  const check = (some: string[], ...options: string[]): string[] | undefined =>
    some.length === 0
      ? []
      : git?.(folder, ['check-ignore', '-z', '--stdin', ...options], some.join('\0'))
          ?.split('\0')
          .filter(Boolean);
  const candidates = paths.length > MOST_CHECKED_AT_ONCE ? check(paths, '--no-index') : paths;
  return candidates && check(candidates);
}

/** The records that a command prints about the query's paths. Undefined if git fails. */
export function recordsOf([command = '', ...options]: string[], query: GitQuery): string[] | undefined {
  const { world, folder, pathspecs, literal } = query;
  // An answer about the whole repository holds the one that was asked for.
  const named = literal && pathspecs.join(' ').length > LONGEST_PATHSPECS ? [] : pathspecs;
  const args = [...(literal ? ['--literal-pathspecs'] : []), command, '-z', ...options, '--', ...named];
  return world.git?.(folder, args)?.split('\0').filter(Boolean);
}

/** The files in the index. A file is `false` if git has been told not to look at it, so that it may hide edits. */
export function trackedFiles(query: GitQuery): Map<string, boolean> | undefined {
  const records = recordsOf(['ls-files', '-v', '--full-name'], query);
  return records && new Map(records.map((record) => [record.slice(2), /^[HM]/.test(record)]));
}

/** The two letters of `git status` for each tracked file that has any. */
export function fileStatuses(query: GitQuery): Map<string, string> | undefined {
  const records = recordsOf(['status', '--porcelain', '--no-renames', '--untracked-files=no'], query);
  return records && new Map(records.map((record) => [record.slice(3), record.slice(0, 2)]));
}

/** The lines that differ in each file, for `git diff` with these revisions. Files that were merely touched are left out. */
export function changedLines(revisions: string[], query: GitQuery): Map<string, number> | undefined {
  const records = recordsOf(['diff', '--numstat', '--no-renames', '--no-relative', ...revisions], query);
  const entries = records?.flatMap((record): [string, number][] => {
    const [added, removed, ...path] = record.split('\t');
    return added === '0' && removed === '0' ? [] : [[path.join('\t'), Number(added) + Number(removed) || 0]];
  });
  return entries && new Map(entries);
}
