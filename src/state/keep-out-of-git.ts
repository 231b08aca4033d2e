import { appendFileSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { runGit } from '../effects/git/run-git.ts';
import { findRepository, type Repository } from '../effects/repository.ts';

interface PathInRepository {
  repository: Repository;
  name: string;
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** Links are followed, since user settings often lead into a repository of dotfiles. */
function inRepository(path: string): PathInRepository | undefined {
  const file = realPath(path);
  const repository = findRepository(dirname(file));
  return repository && { repository, name: relative(repository.root, file).replaceAll('\\', '/') };
}

function gitLists({ repository, name }: PathInRepository, ...args: string[]): boolean {
  return Boolean(runGit(repository.root, [...args, '--', name]));
}

export function isTracked(path: string): boolean {
  const place = inRepository(path);
  return place !== undefined && gitLists(place, '--literal-pathspecs', 'ls-files');
}

/** Makes git ignore a file, which need not exist yet, and says whether it now does. It cannot if the file is tracked. */
export function keepOutOfGit(path: string): boolean {
  const place = inRepository(path);
  if (!place || gitLists(place, 'check-ignore')) return true;
  if (isTracked(path)) return false;
  const info = join(place.repository.commonDir, 'info');
  mkdirSync(info, { recursive: true });
  appendFileSync(join(info, 'exclude'), `\n/${place.name.replace(/[*?[\\]/g, '\\$&')}\n`);
  return gitLists(place, 'check-ignore');
}
