import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { canonicalPath, nativePath } from './paths.ts';

export type Platform = 'linux' | 'darwin' | 'win32';

/** All that a call's effects depend on besides the call. Paths are canonical. */
export interface World {
  platform: Platform;
  home: string;
  /** The repository's root, or the start folder outside a repository. */
  root: string;
  /** The root of the project's worktree that holds a path, if that is not `root`. */
  worktreeOf?(path: string): string | undefined;
  cwd: string;
  files: FileSystem;
}

/** None of these throws. */
export interface FileSystem {
  /** Follows links as far as the path exists, and appends the rest. */
  realPath(path: string): string;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** The names in a folder; none if it cannot be listed. */
  list(folder: string): string[];
}

/** Linux gives up on a chain of links at the same length. */
const MOST_LINKS = 40;

const IF_PRESENT = { throwIfNoEntry: false } as const;

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function realFiles(platform: Platform): FileSystem {
  const native = (path: string): string => nativePath(path, platform);

  function realPath(path: string, links: number): string {
    let existing = path;
    while (existing.length > 1 && !attempt(() => lstatSync(native(existing), IF_PRESENT))) {
      existing = posix.dirname(existing);
    }
    if (existing.length <= 1) return path;
    const rest = path.slice(existing.length);
    const real = attempt(() => realpathSync.native(native(existing)));
    if (real !== undefined) return canonicalPath(real + rest, '/', platform);
    // Writing through a dangling link creates its target.
    const target = links < MOST_LINKS ? attempt(() => readlinkSync(native(existing))) : undefined;
    if (target === undefined) return path;
    const folder = realPath(posix.dirname(existing), links + 1);
    return realPath(canonicalPath(target + rest, folder, platform), links + 1);
  }

  function kindOf(path: string): 'file' | 'folder' | undefined {
    const stats = attempt(() => statSync(native(path), IF_PRESENT));
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  }

  return {
    realPath: (path) => realPath(path, 0),
    kindOf,
    list: (folder) => (kindOf(folder) === 'folder' && attempt(() => readdirSync(native(folder)))) || [],
  };
}
