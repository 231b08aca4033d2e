import { posix } from 'node:path';
import { fileStatuses, type GitQuery, trackedFiles } from '../git/file-states.ts';
import { pathBelow } from '../paths.ts';
import { pathInProject, type World } from '../world.ts';
import { isHandmade, outputKindAlong, outputKindOf } from './build-output.ts';
import { entriesIn, entryAt, holdsData } from './entries.ts';

/** Past this many lost files, a call is asked about without a full list. */
export const MOST_LOST = 1000;

/** How far into a folder of build output afk looks for a database or the like. */
const HANDMADE_DEPTH = 2;

/** What is at or below one path. */
export interface Contents {
  /** The files that neither git nor a build can bring back. */
  lost: string[];
  /** Every file that was seen. */
  files: string[];
  /** False if the listing stopped early. */
  isWhole: boolean;
}

function once<Value>(compute: () => Value): () => Value {
  let known: [Value] | undefined;
  return () => {
    known ??= [compute()];
    return known[0];
  };
}

/** What git knows of some paths in one repository. Each question goes to git once, and only when it is needed. */
export class Survey {
  private readonly tracked: () => Map<string, boolean> | undefined;
  private readonly statuses: () => Map<string, string> | undefined;

  /** `root` is undefined outside any repository. */
  constructor(
    private readonly world: World,
    private readonly root: string | undefined,
    paths: string[],
  ) {
    const pathspecs = paths.map((path) => this.relative(path) || '.');
    const query: GitQuery | undefined =
      root === undefined ? undefined : { world, folder: root, pathspecs, literal: true };
    this.tracked = once(() => query && trackedFiles(query));
    this.statuses = once(() => query && fileStatuses(query, { withIgnored: true }));
  }

  /** Where git fails, it is taken to hold nothing. */
  contentsOf(path: string): Contents {
    const contents: Contents = { lost: [], files: [], isWhole: true };
    try {
      const entry = entryAt(path, this.world);
      if (entry?.isDirectory()) this.addFolder(path, contents);
      else if (entry && holdsData(entry)) this.addFile(path, contents);
    } catch {
      contents.isWhole = false;
    }
    return contents;
  }

  /** For a path that is not on the disk: whether it is one that comes and goes. */
  isDisposable(path: string): boolean {
    const relative = this.relative(path);
    if (outputKindAlong(relative)) return true;
    return this.root !== undefined && Boolean(this.world.git?.(this.root, ['check-ignore', '--', `./${relative}/`]));
  }

  /** The names of the folders above a project say nothing about what is in it. */
  private relative(path: string): string {
    const inRepository = this.root === undefined ? undefined : pathBelow(this.root, path);
    return inRepository ?? pathInProject(path, this.world) ?? posix.basename(path);
  }

  private addFile(path: string, contents: Contents): void {
    const relative = this.relative(path);
    contents.files.push(path);
    if (this.isCommitted(relative)) return;
    if (this.outputKind(relative) === undefined || this.isHandmadeOutput(relative)) contents.lost.push(path);
  }

  private addFolder(folder: string, contents: Contents): void {
    const kind = this.outputKind(this.relative(folder));
    if (kind === 'likely') this.addHandmade(folder, contents, HANDMADE_DEPTH);
    if (kind) return;
    for (const entry of entriesIn(folder, this.world)) {
      if (contents.lost.length > MOST_LOST) {
        contents.isWhole = false;
        return;
      }
      const path = posix.join(folder, entry.name);
      // A worktree's `.git` only points at the repository.
      if (entry.name === '.git' && entry.isFile() && folder === this.root) continue;
      if (entry.isDirectory()) this.addFolder(path, contents);
      else if (holdsData(entry)) this.addFile(path, contents);
    }
  }

  private addHandmade(folder: string, contents: Contents, depth: number): void {
    for (const entry of entriesIn(folder, this.world)) {
      const path = `${folder}/${entry.name}`;
      if (!entry.isDirectory()) {
        if (isHandmade(path) && holdsData(entry)) contents.lost.push(path);
      } else if (depth > 1 && outputKindOf(path) !== 'certain') this.addHandmade(path, contents, depth - 1);
    }
  }

  private isCommitted(relative: string): boolean {
    // A log or a cache needs no git.
    if (outputKindOf(relative) === 'certain') return false;
    return this.tracked()?.get(relative) === true && this.statuses()?.has(relative) === false;
  }

  private isHandmadeOutput(relative: string): boolean {
    return isHandmade(relative) && outputKindAlong(relative) === 'likely';
  }

  /** The kind of build output that a path is known to be. */
  private outputKind(relative: string): ReturnType<typeof outputKindAlong> {
    const kind = /(?:^|\/)\.git(?:\/|$)/.test(relative) ? undefined : outputKindAlong(relative);
    if (kind === undefined || kind === 'certain') return kind;
    // With no repository to say what is ignored, only the usual names of build folders count.
    if (this.root === undefined)
      return /(?:^|\/)(?:dist|_?build|target|obj|venv)(?:\/|$)/.test(relative) ? kind : undefined;
    return this.isIgnored(relative) ? kind : undefined;
  }

  private isIgnored(relative: string): boolean {
    const statuses = this.statuses();
    for (let path = relative; path !== '.' && path !== ''; path = posix.dirname(path)) {
      if (statuses?.get(path) === '!!' || statuses?.get(`${path}/`) === '!!') return true;
    }
    return false;
  }
}
