import { readFileSync } from 'node:fs';
import { remembered } from '../../text/remembered.ts';
import { fileStatuses, type GitQuery, ignoredPaths, trackedFiles } from '../git/file-states.ts';
import { GitIndex } from '../git/git-index.ts';
import { ignoredByFiles, ignoreText } from '../git/ignore-patterns.ts';
import { LastCommit } from '../git/last-commit.ts';
import { nativePath, pathAndFolders } from '../paths.ts';
import type { Repository } from '../repository.ts';
import type { World } from '../world.ts';
import { entryAt } from './entries.ts';

/** Up to this much, comparing files with git's objects is quicker than starting git. */
const MOST_COMPARED_FILES = 100;
const MOST_COMPARED_BYTES = 2 * 1024 * 1024;

const FEW_PATHS = 8;
/** Each search goes through the whole index. After this many, git is asked for its list of files instead. */
const MOST_INDEX_SEARCHES = 50;

function once<Value>(compute: () => Value): () => Value {
  let known: [Value] | undefined;
  return () => {
    known ??= [compute()];
    return known[0];
  };
}

/**
 * What git holds and ignores at or below some paths, which are relative to the repository's root. Git's own files mostly
 * tell. Otherwise git is asked, once for each question. Where it fails, it holds nothing and ignores nothing.
 */
export class HeldByGit {
  private readonly query: GitQuery;
  private readonly native: Repository;
  private readonly commit = once(() => new LastCommit(this.native));
  private readonly index = once(() => new GitIndex(this.native.gitDir));
  private readonly ignoreFiles = once(() => ignoredByFiles((folder) => this.ignoreFileIn(folder), this.ignoresCase()));
  private readonly tracked = once(() => trackedFiles(this.query));
  private readonly mayTrack = remembered((path: string) => this.lookUp(path));
  private readonly trackedPaths = once(() => {
    const files = this.tracked();
    return files && new Set([...files.keys()].flatMap(pathAndFolders));
  });
  private readonly statuses = once(() => fileStatuses(this.query));
  private readonly ignoredByGit = once(() => {
    const { world, folder, pathspecs } = this.query;
    // Git cannot tell that a missing path is a folder, and with a closing slash a blank line in CRLF would match it.
    const spelled = (path: string): string => (entryAt(`${folder}/${path}`, world) ? `./${path}` : `./${path}/-`);
    const ignored = new Set(ignoredPaths(pathspecs.map(spelled), folder, world.git));
    return new Set(pathspecs.filter((path) => ignored.has(spelled(path))));
  });
  private searchesLeft = MOST_INDEX_SEARCHES;
  private filesLeft = MOST_COMPARED_FILES;
  private bytesLeft = MOST_COMPARED_BYTES;

  constructor(
    private readonly repository: Repository,
    paths: string[],
    world: World,
  ) {
    const native = (path: string): string => nativePath(path, world.platform);
    this.query = { world, folder: repository.root, pathspecs: paths, literal: true };
    this.native = { ...repository, gitDir: native(repository.gitDir), commonDir: native(repository.commonDir) };
  }

  /** Whether HEAD has the file as it is now. */
  isCommitted(path: string): boolean {
    if (this.isOneOfFew(path) && this.index().lists(path) === false) return false;
    return this.equalsCommit(path) ?? (this.tracked()?.get(path) === true && this.statuses()?.has(path) === false);
  }

  /** Whether git ignores the path, and tracks nothing at or below it. */
  isIgnored(path: string, isFolder: boolean): boolean {
    const isIgnoredByFiles = this.ignoreFiles();
    if (isIgnoredByFiles(path, isFolder)) {
      // One look at an ignored folder answers for all that is in it.
      const top = pathAndFolders(path).findLast(
        (each) => each !== path && each !== '.' && isIgnoredByFiles(each, true),
      );
      return !this.mayTrack(top ?? path) || !this.mayTrack(path);
    }
    // The user's own list of ignored files is left to git, which is asked only about the paths that the call names.
    const around = pathAndFolders(path).find((each) => this.isOneOfFew(each));
    return around !== undefined && !this.mayTrack(around) && this.ignoredByGit().has(around);
  }

  /** Git's objects need zlib, which is slow to load. For a few paths, a search of the whole index is quicker. */
  private isOneOfFew(path: string): boolean {
    const { pathspecs } = this.query;
    return pathspecs.length <= FEW_PATHS && pathspecs.includes(path);
  }

  /** Whether git tracks anything at or below a path. If nothing tells, it may. */
  private lookUp(path: string): boolean {
    const isListed = this.searchesLeft-- > 0 ? this.index().lists(path) : undefined;
    return isListed ?? this.trackedPaths()?.has(path) !== false;
  }

  /** Git writes this setting when it makes a repository on a disk that ignores case. */
  private ignoresCase(): boolean {
    const settings = this.query.world.files.read?.(`${this.repository.commonDir}/config`);
    return /^[ \t]*ignorecase *= *true/im.test(settings?.toString() ?? '');
  }

  private ignoreFileIn(folder: string): string {
    const { root, commonDir } = this.repository;
    const textOf = (file: string): string => ignoreText(file, this.query.world.files);
    if (folder !== '') return textOf(`${root}/${folder}/.gitignore`);
    return `${textOf(`${commonDir}/info/exclude`)}\n${textOf(`${root}/.gitignore`)}`;
  }

  /** Undefined where it is better left to git: for many or large files that were touched, and for those that git converts. */
  private equalsCommit(path: string): boolean | undefined {
    const { world, folder } = this.query;
    try {
      const committed = this.commit().entryAt(path);
      const stats = committed && entryAt(`${folder}/${path}`, world);
      if (!committed || !stats) return false;
      if (this.index().idOfUntouched(path, stats) === committed.id) return true;
      if (committed.kind !== 'file' || !stats.isFile() || stats.size > this.bytesLeft || this.filesLeft-- <= 0)
        return undefined;
      this.bytesLeft -= stats.size;
      const bytes = readFileSync(nativePath(`${folder}/${path}`, world.platform));
      const content = this.commit().content(committed.id);
      if (bytes.equals(content)) return true;
      // Line endings, Git LFS and git-crypt make an unchanged file differ. Any other filter only costs a needless copy.
      const mayBeConverted = bytes.includes('\r') || content.includes('git-lfs') || content.includes('GITCRYPT');
      return mayBeConverted ? undefined : false;
    } catch {
      return undefined;
    }
  }
}
