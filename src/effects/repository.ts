import { readFileSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { orNothing } from '../text/or-nothing.ts';
import { remembered } from '../text/remembered.ts';
import { canonicalPath, nativePath, type Platform } from './paths.ts';

/** Native paths. */
export interface Repository {
  root: string;
  /** The root of the main worktree: what all worktrees share is kept there. */
  mainRoot: string;
  gitDir: string;
  commonDir: string;
}

/** A repository with canonical paths, and the branch that is checked out in it. That is empty on a detached HEAD. */
export interface Checkout extends Repository {
  branch: string;
}

function statOf(path: string): Stats | undefined {
  return orNothing(() => statSync(path, { throwIfNoEntry: false }));
}

function firstLine(file: string): string | undefined {
  return statOf(file)?.isFile() ? orNothing(() => readFileSync(file, 'utf8').split('\n', 1)[0]?.trim()) : undefined;
}

function repositoryAt(root: string): Repository | undefined {
  const dotGit = join(root, '.git');
  const entry = statOf(dotGit);
  if (!entry) return undefined;
  // Sandboxes leave empty folders of this name, which git passes over too.
  if (entry.isDirectory())
    return statOf(join(dotGit, 'HEAD')) && { root, mainRoot: root, gitDir: dotGit, commonDir: dotGit };
  const link = firstLine(dotGit);
  if (!link?.startsWith('gitdir: ')) return undefined;
  const gitDir = resolve(root, link.slice('gitdir: '.length));
  const common = firstLine(join(gitDir, 'commondir'));
  // A submodule has no `commondir`: it is a repository of its own.
  if (!common) return { root, mainRoot: root, gitDir, commonDir: gitDir };
  const commonDir = resolve(gitDir, common);
  return { root, mainRoot: basename(commonDir) === '.git' ? dirname(commonDir) : commonDir, gitDir, commonDir };
}

function innermost<Found>(dir: string, findAt: (folder: string) => Found | undefined): Found | undefined {
  for (let folder = resolve(dir); ; folder = dirname(folder)) {
    const found = findAt(folder);
    if (found || folder === dirname(folder)) return found;
  }
}

/** Reads git's own files, since starting `git` would cost more than the rest of the hook. */
export function findRepository(dir: string): Repository | undefined {
  return innermost(dir, repositoryAt);
}

/** Finds the checkout around a canonical folder. It looks at each folder once. */
export function checkoutFinder(
  platform: Platform,
  realPath: (path: string) => string,
): (folder: string) => Checkout | undefined {
  const canonical = (path: string): string => canonicalPath(path, '/', platform);
  const checkoutAt = remembered((folder: string): Checkout | undefined => {
    const found = repositoryAt(folder);
    return (
      found && {
        root: canonical(found.root),
        mainRoot: canonical(found.mainRoot),
        gitDir: canonical(found.gitDir),
        commonDir: canonical(found.commonDir),
        branch: currentBranch(found.gitDir) ?? '',
      }
    );
  });
  return remembered((folder: string) => innermost(nativePath(realPath(folder), platform), checkoutAt));
}

/** Undefined on a detached HEAD. */
export function currentBranch(gitDir: string): string | undefined {
  return firstLine(join(gitDir, 'HEAD'))?.match(/^ref: refs\/heads\/(.+)/)?.[1];
}
