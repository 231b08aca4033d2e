import type { Search } from '../../core/action.ts';
import { filesBelow } from '../../effects/files-below.ts';
import { lastSegment, pathBelow } from '../../effects/paths.ts';
import type { ProjectFiles } from './project-files.ts';
import { pathFilter } from './search.ts';

/** Reading so few files is quicker than asking git which of them to read. */
const FEW_FILES = 40;
const MOST_FILES = 20_000;

/** Installed packages and build output. Their tests are full of made-up keys, and they can outnumber all other files. */
const NOT_THE_USERS =
  /^(?:node_modules|\.venv|site-packages|vendor|target|Pods|__pycache__|\.(?:next|nuxt|gradle|tox|yarn|pnpm-store|\w+_cache))$/;

export interface SearchedFiles {
  paths: string[];
  /** Drops the paths that the search skips because git ignores them. Git is only asked about those that matter. */
  withoutIgnored(paths: string[]): string[];
}

/** The files that a search looks into below a folder, perhaps without the tracked ones. Undefined if they are not known. */
export function searchedFiles(
  folder: string,
  search: Search,
  { needsTracked, project }: { needsTracked: boolean; project: ProjectFiles },
): SearchedFiles | undefined {
  const { files } = project.world;
  const filter = pathFilter(search);
  const relative = (path: string): string => pathBelow(folder, path) ?? '';
  const skips = (path: string, isFolder: boolean): boolean =>
    (isFolder && NOT_THE_USERS.test(lastSegment(path))) ||
    (isFolder && path.endsWith('/venv') && files.kindOf(`${path}/pyvenv.cfg`) !== undefined) ||
    filter(relative(path), isFolder) === 'skipped';
  const root = project.rootOf(folder);
  if (search.skipsUntracked) {
    const tracked = root && needsTracked ? project.git(folder, ['ls-files', '-z']) : '';
    const paths = tracked?.split('\0').flatMap((name) => (name ? `${folder}/${name}` : []));
    return paths && { paths, withoutIgnored: (kept) => kept };
  }
  const walked = filesBelow(folder, files, root ? FEW_FILES : MOST_FILES, skips);
  if (!root) return walked && { paths: walked, withoutIgnored: (paths) => paths };

  const withoutIgnored = (paths: string[]): string[] => {
    if (!search.skipsIgnored || paths.length === 0) return paths;
    // A glob brings an ignored file back, but not one in an ignored folder.
    const deciding = (path: string): string =>
      filter(relative(path), false) === 'included' ? path.slice(0, path.lastIndexOf('/')) : path;
    const ignored = project.ignoredAmong(root, [folder, ...paths.map(deciding)]);
    return !ignored || ignored.has(folder) ? paths : paths.filter((path) => !ignored.has(deciding(path)));
  };
  if (walked) return { paths: walked, withoutIgnored };

  const isNamedAndIgnored = folder !== root && project.ignoredAmong(root, [folder])?.has(folder) !== false;
  if (isNamedAndIgnored) {
    const paths = filesBelow(folder, files, MOST_FILES, skips);
    return paths && { paths, withoutIgnored };
  }
  const list = (...options: string[]): string[] | undefined =>
    project.git(folder, ['ls-files', '-z', '--exclude-standard', '--others', ...options])?.split('\0');
  const mayOverride = search.globsOverride && search.globs?.some((glob) => glob[0] !== '!');
  const plain = list(...(needsTracked ? ['--cached'] : []));
  const ignored = !search.skipsIgnored || mayOverride ? list('--ignored', '--directory') : [];
  if (!plain || !ignored) return undefined;

  const isReached = (name: string): boolean =>
    name.split('/').every((segment, index, all) => {
      return segment === '' || !skips(`${folder}/${all.slice(0, index + 1).join('/')}`, index < all.length - 1);
    });
  const reachedIgnored = ignored.filter(
    (name) => !search.skipsIgnored || (!name.endsWith('/') && filter(name, false) === 'included'),
  );
  const paths = new Set<string>();
  for (const name of [...plain, ...reachedIgnored].filter((each) => each !== '' && isReached(each))) {
    // Git names a whole folder if all of it is ignored, or if it is a repository of its own.
    const path = `${folder}/${name.replace(/\/$/, '')}`;
    const isRepository = name.endsWith('/') && path !== folder && project.rootOf(path) === path;
    const inner = isRepository ? searchedFiles(path, search, { needsTracked, project }) : undefined;
    const found = isRepository
      ? inner?.withoutIgnored(inner.paths)
      : name.endsWith('/')
        ? filesBelow(path, files, MOST_FILES, skips)
        : [path];
    if (!found || (!needsTracked && paths.size + found.length > MOST_FILES)) return undefined;
    for (const each of found) paths.add(each);
  }
  return { paths: [...paths], withoutIgnored: (kept) => kept };
}
