import { readFileSync } from 'node:fs';
import { fileStatuses, type GitQuery, ignoredPaths, recordsOf, trackedFiles } from '../git/file-states.ts';
import { nativePath } from '../paths.ts';
import { entryAt } from './entries.ts';

/** Up to this much, reading files is quicker than having git load its index. */
const MOST_COMPARED_FILES = 300;
const MOST_COMPARED_BYTES = 2 * 1024 * 1024;

function once<Value>(compute: () => Value): () => Value {
  let known: [Value] | undefined;
  return () => {
    known ??= [compute()];
    return known[0];
  };
}

/**
 * What git says about the files at or below a query's paths, which are relative to the repository's root. Each question
 * goes to git once, the cheapest first. Where git fails, it holds nothing and ignores nothing.
 */
export class HeldByGit {
  private readonly blobs = once(() => {
    const records = recordsOf(['ls-tree', '-r', 'HEAD'], this.query) ?? [];
    const entries = records.map((record) => /^\d+ \w+ (\w+)\t(.*)$/s.exec(record) ?? []);
    return new Map(entries.map(([, id = '', path]) => [path, id]));
  });
  private readonly tracked = once(() => trackedFiles(this.query));
  private readonly statuses = once(() => fileStatuses(this.query, { withIgnored: true }));
  private readonly ignoredPaths = once(() => this.ignoredAmong(this.query.pathspecs));
  private readonly index = once(() => this.query.world.files.read?.(`${this.query.folder}/.git/index`));
  private bytesLeft = MOST_COMPARED_BYTES;

  constructor(private readonly query: GitQuery) {}

  /** Whether HEAD has the file as it is now. */
  isCommitted(path: string): boolean {
    const blob = this.isPlainlyUntracked(path) ? undefined : this.blobs().get(path);
    if (blob === undefined) return false;
    return this.equalsBlob(path, blob) ?? (this.tracked()?.get(path) === true && this.statuses()?.has(path) === false);
  }

  isIgnored(path: string): boolean {
    const isAmong = (has: (each: string) => boolean | undefined): boolean =>
      Array.from(path.matchAll(/\/|$/g), ({ index }) => path.slice(0, index)).some(has);
    if (isAmong((each) => this.ignoredPaths().has(each))) return true;
    return isAmong((each) => [each, `${each}/`].some((key) => this.statuses()?.get(key) === '!!'));
  }

  /** Those of the paths that git ignores, and in which it tracks nothing. */
  ignoredAmong(paths: string[]): Set<string> {
    const { world, folder } = this.query;
    const spelled = paths.map((path) => `./${path}`);
    return new Set(ignoredPaths(spelled, folder, world.git)?.flatMap((path) => path.replace(/^\.\//, '') || []));
  }

  /**
   * Before its version 4, the index spells out each path. This spares the one named file of most calls a git command,
   * and a wrong yes costs only a needless copy.
   */
  private isPlainlyUntracked(path: string): boolean {
    const index = this.query.pathspecs.every((each) => each === path) ? this.index() : undefined;
    return index !== undefined && (index[7] ?? 4) < 4 && !index.includes(`${path}\0`);
  }

  /** Undefined where it is better left to git: for many or large files, links, and files that git converts. */
  private equalsBlob(path: string, blob: string): boolean | undefined {
    const { world, folder } = this.query;
    const entry = this.blobs().size <= MOST_COMPARED_FILES ? entryAt(`${folder}/${path}`, world) : undefined;
    if (!entry?.isFile() || entry.size > this.bytesLeft) return undefined;
    this.bytesLeft -= entry.size;
    const bytes = readFileSync(nativePath(`${folder}/${path}`, world.platform));
    const hash = process.getBuiltinModule('node:crypto').createHash(blob.length === 40 ? 'sha1' : 'sha256');
    if (hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === blob) return true;
    return bytes.includes('\r') || world.files.kindOf(`${folder}/.gitattributes`) ? undefined : false;
  }
}
