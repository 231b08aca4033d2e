import type { Dirent, Stats } from 'node:fs';
import { posix } from 'node:path';
import { pathBelow } from '../paths.ts';
import { pathInProject, type World } from '../world.ts';
import { isHandmade, type OutputKind, outputKindAlong, outputKindOf } from './build-output.ts';
import { entriesIn, entryAt, holdsData } from './entries.ts';
import { HeldByGit } from './held-by-git.ts';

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

/** A walk that throws, as at a folder that cannot be listed, leaves the contents partial. */
function gathered(walk: (contents: Contents) => void): Contents {
  const contents: Contents = { lost: [], files: [], isWhole: true };
  try {
    walk(contents);
    return contents;
  } catch {
    return { ...contents, isWhole: false };
  }
}

/** Finds what would be lost at some paths in one repository. */
export class Survey {
  private readonly known = new Map<string, Contents>();
  private readonly git: HeldByGit | undefined;

  /** `root` is undefined outside any repository. */
  constructor(
    private readonly world: World,
    private readonly root: string | undefined,
    paths: string[],
  ) {
    const pathspecs = paths.map((path) => this.relative(path) || '.');
    this.git = root === undefined ? undefined : new HeldByGit({ world, folder: root, pathspecs, literal: true });
  }

  contentsOf(path: string): Contents {
    const contents = this.known.get(path) ?? gathered((found) => this.add(path, entryAt(path, this.world), found));
    this.known.set(path, contents);
    return contents;
  }

  /** The files in a folder that a copy of `source` lands on. */
  overwrittenIn(folder: string, source: string): Contents {
    const visit = (to: string, from: string, contents: Contents): void => {
      if (outputKindOf(to) === 'certain') return;
      const copied = new Set(this.world.files.list(from));
      for (const entry of entriesIn(to, this.world).filter(({ name }) => copied.has(name))) {
        const path = posix.join(to, entry.name);
        if (entry.isDirectory()) visit(path, `${from}/${entry.name}`, contents);
        else this.add(path, entry, contents);
      }
    };
    return gathered((contents) => visit(folder, source, contents));
  }

  /** For a path that is not on the disk: whether it is one that comes and goes. */
  isDisposable(path: string): boolean {
    const relative = this.relative(path);
    if (outputKindAlong(relative) === 'certain') return true;
    return Boolean(this.git?.ignoredAmong([`${relative}/`]).size);
  }

  /** The names of the folders above a project say nothing about what is in it. */
  private relative(path: string): string {
    const inRepository = this.root === undefined ? undefined : pathBelow(this.root, path);
    return inRepository ?? pathInProject(path, this.world) ?? posix.basename(path);
  }

  private add(path: string, entry: Dirent | Stats | undefined, contents: Contents): void {
    if (contents.lost.length > MOST_LOST) throw new Error('too many files');
    if (entry?.isDirectory()) this.addFolder(path, contents);
    else if (entry && holdsData(entry)) this.addFile(path, contents);
  }

  private addFile(path: string, contents: Contents): void {
    const relative = this.relative(path);
    contents.files.push(path);
    // A cache needs no git.
    if (outputKindAlong(relative) !== 'certain' && this.git?.isCommitted(relative)) return;
    const kind = this.outputKind(relative);
    if (kind === undefined || (kind === 'likely' && isHandmade(relative))) contents.lost.push(path);
  }

  private addFolder(folder: string, contents: Contents): void {
    const relative = this.relative(folder);
    const kind = this.outputKind(relative);
    if (kind === 'likely') this.addHandmade(folder, contents, HANDMADE_DEPTH);
    if (kind) return;
    const entries = entriesIn(folder, this.world);
    // A cache and a Python environment say what they are, whatever their folder is called.
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (has('CACHEDIR.TAG') ? outputKindOf(folder) : has('pyvenv.cfg') && this.git?.isIgnored(relative)) return;
    for (const entry of entries) {
      // A worktree's `.git` only points at the repository.
      if (entry.name !== '.git' || !entry.isFile() || folder !== this.root)
        this.add(posix.join(folder, entry.name), entry, contents);
    }
  }

  private addHandmade(folder: string, contents: Contents, depth: number): void {
    for (const entry of entriesIn(folder, this.world)) {
      const path = `${folder}/${entry.name}`;
      if (!entry.isDirectory()) {
        if (isHandmade(this.relative(path))) this.add(path, entry, contents);
      } else if (depth > 1 && outputKindOf(path) !== 'certain') this.addHandmade(path, contents, depth - 1);
    }
  }

  /** The kind of build output that a path is known to be. */
  private outputKind(relative: string): OutputKind | undefined {
    const kind = /(?:^|\/)\.git(?:\/|$)/.test(relative) ? undefined : outputKindAlong(relative);
    if (kind === undefined || kind === 'certain') return kind;
    // With no repository to say what is ignored, only the usual names of build folders count.
    if (this.root === undefined) return /(?:^|\/)(?:dist|_?build|target|obj)(?:\/|$)/.test(relative) ? kind : undefined;
    return this.git?.isIgnored(relative) ? kind : undefined;
  }
}
