import {
  closeSync,
  type Dirent,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import type { FileEffect } from '../core/effect.ts';
import type { Environment } from '../core/session.ts';
import { orNothing } from '../text/or-nothing.ts';
import { remembered } from '../text/remembered.ts';
import { committedReader } from './git/committed.ts';
import type { UnchangedNotes } from './git/unchanged-files.ts';
import { canonicalPath, folderOf, nativePath, type Platform, pathBelow } from './paths.ts';
import type { Checkout } from './repository.ts';

/** All that a call's effects depend on besides the call. Paths are canonical. */
export interface World {
  platform: Platform;
  home: string;
  /** The repository's root, or the start folder outside a repository. */
  root: string;
  /** The root of the project's worktree that holds a path, if that is not `root`. */
  worktreeOf?(path: string): string | undefined;
  /** The repository around a folder, as it is before the call. */
  checkoutOf(folder: string): Checkout | undefined;
  cwd: string;
  files: FileSystem;
  /** What git prints in a folder: see `runGit`. Absent where the state of the disk must not matter. */
  git?(folder: string, args: string[], input?: string): string | undefined;
  /** Whether a rule needs to know if a write is recoverable, though the write destroys nothing. */
  needsState?(write: FileEffect): boolean;
  /** Copying has failed, so nothing that is lost counts as kept. */
  cannotKeep?: boolean;
  /** Whether the session started the process with this id. */
  startedProcess?(pid: number): boolean;
  /** Receives the real path of each task file and script that is read. */
  bodies?: Set<string>;
  /** Stands in for the branch that is checked out in `cwd`. Empty for none. */
  branch?: string;
  /** The variables that the session's commands inherit. A value may be `UNKNOWN`. */
  env?: Environment;
  /** Stands in for the current context of `~/.kube/config`. Empty for none. */
  kubeContext?: string;
  /** Programs that count as clients of a cluster, because a rule on the kube context names them. */
  kubeClients?: string[];
  /** A rule names `add-dependency`, so manifests have to be read. */
  watchesDependencies?: boolean;
  /** A written deny or ask names a path or a host, so what a command may reach has to be listed. */
  protectsTargets?: boolean;
}

/** None of these throws. Two are kept out of the library's types, which then need none of Node's. */
export interface FileSystem {
  /** Follows links as far as the path exists, and appends the rest. */
  realPath(path: string): string;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** The names in a folder; none if it cannot be listed. */
  list(folder: string): string[];
  /** @internal Undefined for anything but a readable file of a moderate size. */
  read?(path: string): Buffer | undefined;
  /** @internal At most `length` bytes of a readable file of any size. A negative `start` counts from its end. */
  readPart?(path: string, start: number, length: number): Buffer | undefined;
  /** The text that the last commit holds at a real path. */
  committed?(path: string): string | undefined;
}

export const NO_FILES: FileSystem = { realPath: (path) => path, kindOf: () => undefined, list: () => [] };

const LARGEST_FILE = 64 * 1024 * 1024;

/** Linux gives up on a chain of links at the same length. */
const MOST_LINKS = 40;

/** A history names many folders, so only this many of them, and of the names in them, are remembered. */
const MOST_LISTINGS = 500;
const MOST_LISTED = 100_000;

const IF_PRESENT = { throwIfNoEntry: false } as const;

type Entry = 'file' | 'folder' | 'link';

function entryOf(found: Stats | Dirent): Entry {
  return found.isSymbolicLink() ? 'link' : found.isDirectory() ? 'folder' : 'file';
}

/** It remembers what is at each path, so it serves only as long as the disk stands still. */
export function realFiles(platform: Platform, notes?: UnchangedNotes): FileSystem {
  const native = (path: string): string => nativePath(path, platform);

  // One listing says what each name in a folder is, which spares a glob a system call for every file.
  const listed = new Map<string, Entry>();
  const lookedUp = remembered((path: string) => {
    const stats = orNothing(() => lstatSync(native(path), IF_PRESENT));
    return stats && entryOf(stats);
  });
  const entryAt = (path: string): Entry | undefined => listed.get(path) ?? lookedUp(path);
  const resolved = remembered((path: string) => orNothing(() => realpathSync.native(native(path))));

  const namesIn = remembered((folder: string): string[] => {
    const entries = orNothing(() => readdirSync(native(folder), { withFileTypes: true }));
    // Where a file system gives no kinds, Node looks each one up, and gives up on the whole folder if one fails.
    if (!entries) return orNothing(() => readdirSync(native(folder))) ?? [];
    if (listed.size > MOST_LISTED) listed.clear();
    const start = folder === '/' ? folder : `${folder}/`;
    for (const entry of entries) listed.set(start + entry.name, entryOf(entry));
    return entries.map(({ name }) => name);
  }, MOST_LISTINGS);

  function realPath(path: string, links: number): string {
    let existing = path;
    let entry = entryAt(existing);
    while (existing.length > 1 && !entry) {
      existing = folderOf(existing);
      entry = entryAt(existing);
    }
    // A file's folder is enough, except where the system may have to correct the letter case of its name.
    if (entry === 'file' && (platform === 'linux' || listed.has(existing))) existing = folderOf(existing);
    if (existing.length <= 1) return path;
    const rest = path.slice(existing.length);
    const real = resolved(existing);
    if (real !== undefined) return canonicalPath(real === existing ? path : real + rest, '/', platform);
    // Writing through a dangling link creates its target.
    const target = links < MOST_LINKS ? orNothing(() => readlinkSync(native(existing))) : undefined;
    if (target === undefined) return path;
    const folder = realPath(folderOf(existing), links + 1);
    return realPath(canonicalPath(target + rest, folder, platform), links + 1);
  }

  function kindOf(path: string): 'file' | 'folder' | undefined {
    const entry = entryAt(path);
    if (entry !== 'link') return entry;
    const stats = orNothing(() => statSync(native(path), IF_PRESENT));
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  }

  function read(path: string): Buffer | undefined {
    const stats = statSync(native(path), IF_PRESENT);
    return stats?.isFile() && stats.size <= LARGEST_FILE ? readFileSync(native(path)) : undefined;
  }

  function readPart(path: string, start: number, length: number): Buffer {
    const stats = statSync(native(path));
    const bytes = Buffer.allocUnsafe(stats.isFile() ? Math.min(length, stats.size) : 0);
    // Opening a pipe would wait for its other end.
    if (!stats.isFile()) return bytes;
    const file = openSync(native(path), 'r');
    const position = start < 0 ? Math.max(0, stats.size + start) : start;
    try {
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, position));
    } finally {
      closeSync(file);
    }
  }

  let committedText: FileSystem['committed'];
  return {
    readPart: (path, start, length) => orNothing(() => readPart(path, start, length)),
    read: (path) => orNothing(() => read(path)),
    committed(path) {
      committedText ??= committedReader(notes);
      return committedText(native(path));
    },
    realPath: (path) => realPath(path, 0),
    kindOf,
    list: (folder) => (kindOf(folder) === 'folder' ? [...namesIn(folder)] : []),
  };
}

/** As `pathBelow` for the project's root or the worktree that holds the path, ignoring case where the file system does. */
export function pathInProject(path: string, world: World): string | undefined {
  const { platform } = world;
  const root = world.worktreeOf?.(path) ?? world.root;
  const sameRoot = platform !== 'linux' && path.slice(0, root.length).toLowerCase() === root.toLowerCase();
  return pathBelow(root, sameRoot ? root + path.slice(root.length) : path);
}
