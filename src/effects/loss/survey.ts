import type { Dirent, Stats } from 'node:fs';
import { posix } from 'node:path';
import { pathBelow } from '../paths.ts';
import type { Repository } from '../repository.ts';
import { pathInProject, type World } from '../world.ts';
import {
  isEnvironmentPart,
  isHandmade,
  isNeverBuilt,
  type OutputKind,
  outputKindAlong,
  outputKindOf,
} from './build-output.ts';
import { entriesIn, entryAt, holdsData } from './entries.ts';
import { HeldByGit } from './held-by-git.ts';

/** Past this many lost files, a call is asked about without a full list. */
export const MOST_LOST = 1000;

/** In a folder of build output, afk looks at the top two levels for a database or the like, and at so many entries below. */
const MOST_DEEP_ENTRIES = 2000;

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
  private readonly root: string | undefined;

  /** `repository` is undefined outside any repository. */
  constructor(
    private readonly world: World,
    repository: Repository | undefined,
    paths: string[],
  ) {
    this.root = repository?.root;
    const pathspecs = paths.map((path) => this.relative(path) || '.');
    this.git = repository && new HeldByGit(repository, [...new Set(pathspecs)], world);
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

  /** For a path that is not on the disk: whether it is build output or ignored, and so safe to delete. */
  isDisposable(path: string): boolean {
    const relative = this.relative(path);
    const isEnvironment = posix.basename(path) === 'venv';
    return isEnvironment || outputKindAlong(relative) === 'certain' || this.git?.isIgnored(relative, true) === true;
  }

  /** The names of the folders above a project say nothing about what is in it. */
  private relative(path: string): string {
    const inRepository = this.root === undefined ? undefined : pathBelow(this.root, path);
    return inRepository ?? pathInProject(path, this.world) ?? posix.basename(path);
  }

  private add(path: string, entry: Dirent | Stats | undefined, contents: Contents): void {
    if (contents.lost.length > MOST_LOST) throw new Error('too many files');
    if (this.isInstalledInVenv(path)) return;
    if (entry?.isDirectory()) this.addFolder(path, contents);
    else if (entry && holdsData(entry)) this.addFile(path, contents);
  }

  /** Any folder can be named `venv`, so it has to show that it is an environment. */
  private isInstalledInVenv(path: string): boolean {
    const [, venv, part = ''] = (path.includes('/venv/') && /^(.*\/venv)\/([^/]+)/s.exec(path)) || [];
    if (venv === undefined) return false;
    const has = (name: string): boolean => entryAt(`${venv}/${name}`, this.world) !== undefined;
    return has('conda-meta') || (isEnvironmentPart(part) && has('pyvenv.cfg'));
  }

  private addFile(path: string, contents: Contents): void {
    const relative = this.relative(path);
    contents.files.push(path);
    // A file that only a tool makes is never lost, so git need not be asked about it.
    if (outputKindAlong(relative) !== 'certain' && this.git?.isCommitted(relative)) return;
    const kind = this.outputKind(relative, false);
    if (kind === undefined || (kind === 'likely' && isHandmade(relative))) contents.lost.push(path);
  }

  private addFolder(folder: string, contents: Contents): void {
    const relative = this.relative(folder);
    const kind = this.outputKind(relative, true);
    // A clone may hold commits of its own, wherever it lies.
    const isClone = kind && kind !== 'certain' && entryAt(`${folder}/.git`, this.world)?.isDirectory();
    if (kind === 'likely' && !isClone) this.addHandmade(folder, contents);
    if (kind && !isClone) return;
    const entries = entriesIn(folder, this.world);
    // A cache and a Python environment say what they are, whatever their folder is called.
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (has('CACHEDIR.TAG') && outputKindOf(folder)) return;
    const isEnvironment = has('pyvenv.cfg') && this.git?.isIgnored(relative, true);
    for (const entry of entries) {
      if (isEnvironment && isEnvironmentPart(entry.name)) continue;
      // A worktree's `.git` only points at the repository.
      if (entry.name !== '.git' || !entry.isFile() || folder !== this.root)
        this.add(posix.join(folder, entry.name), entry, contents);
    }
  }

  private addHandmade(top: string, contents: Contents): void {
    const folders = [{ folder: top, isDeep: false }];
    let entriesLeft = MOST_DEEP_ENTRIES;
    // The list grows while it is read, so the levels are visited from the top down.
    for (const { folder, isDeep } of folders) {
      if (isDeep && entriesLeft <= 0) return;
      const entries = entriesIn(folder, this.world);
      if (isDeep) entriesLeft -= entries.length + 1;
      for (const entry of entries) {
        const path = `${folder}/${entry.name}`;
        if (!entry.isDirectory()) {
          if (isDeep ? isNeverBuilt(path) : isHandmade(this.relative(path))) this.add(path, entry, contents);
        } else if (outputKindOf(path) !== 'certain') folders.push({ folder: path, isDeep: folder !== top });
      }
    }
  }

  /** The kind of build output that a path is known to be. */
  private outputKind(relative: string, isFolder: boolean): OutputKind | undefined {
    const kind = /(?:^|\/)\.git(?:\/|$)/.test(relative) ? undefined : outputKindAlong(relative);
    if (kind === undefined || kind === 'certain') return kind;
    // With no repository to say what is ignored, only the usual names of build folders count.
    if (this.root === undefined) return /(?:^|\/)(?:dist|_?build|target|obj)(?:\/|$)/.test(relative) ? kind : undefined;
    return this.git?.isIgnored(relative, isFolder) ? kind : undefined;
  }
}
