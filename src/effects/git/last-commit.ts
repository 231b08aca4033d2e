import { existsSync, readFileSync } from 'node:fs';
import { remembered } from '../../text/remembered.ts';
import type { Repository } from '../repository.ts';
import { readObject } from './objects.ts';

export interface TreeEntry {
  kind: 'file' | 'link' | 'folder' | 'submodule';
  id: string;
}

const KINDS: Record<string, TreeEntry['kind']> = { 40000: 'folder', 120000: 'link', 160000: 'submodule' };
const ID_BYTES = 20;

/**
 * What HEAD holds, read from git's own files, since starting git costs more than the rest of the hook. It throws where
 * only git can tell: for reftables, SHA-256 and borrowed objects.
 */
export class LastCommit {
  /** Undefined before the first commit. */
  readonly id: string | undefined;
  private readonly objects: string;

  constructor(repository: Repository) {
    this.id = headOf(repository);
    this.objects = `${repository.commonDir}/objects`;
  }

  /** `path` is relative to the repository's root. */
  entryAt(path: string): TreeEntry | undefined {
    if (!this.id) return undefined;
    if (path === '') return { kind: 'folder', id: this.content(this.id).toString('latin1', 'tree '.length, 45) };
    const slash = path.lastIndexOf('/');
    return this.entriesIn(path.slice(0, Math.max(slash, 0))).get(path.slice(slash + 1));
  }

  content(id: string): Buffer {
    return readObject(this.objects, id);
  }

  private readonly entriesIn = remembered((folder: string): Map<string, TreeEntry> => {
    const entry = this.entryAt(folder);
    return entry?.kind === 'folder' ? entriesOf(this.content(entry.id)) : new Map();
  });
}

function headOf({ gitDir, commonDir }: Repository): string | undefined {
  const textOf = (file: string): string | undefined => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);
  const head = readFileSync(`${gitDir}/HEAD`, 'utf8').trim();
  const ref = head.startsWith('ref: ') ? head.slice('ref: '.length) : undefined;
  if (ref?.endsWith('/.invalid')) throw new Error('the refs are in a reftable');
  const packed = (): string | undefined => {
    const refs = textOf(`${commonDir}/packed-refs`) ?? '';
    const end = refs.indexOf(` ${ref}\n`);
    return end < 0 ? undefined : refs.slice(refs.lastIndexOf('\n', end) + 1, end);
  };
  const id = ref ? (textOf(`${commonDir}/${ref}`)?.trim() ?? packed()) : head;
  if (id !== undefined && id.length !== 2 * ID_BYTES) throw new Error('HEAD is no SHA-1');
  return id;
}

/** A tree is a list of `MODE NAME`, a NUL and an id. */
function entriesOf(tree: Buffer): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  for (let at = 0, end = tree.indexOf(0); end > at; end = tree.indexOf(0, at)) {
    const head = tree.toString('utf8', at, end);
    const space = head.indexOf(' ');
    at = end + 1 + ID_BYTES;
    entries.set(head.slice(space + 1), {
      kind: KINDS[head.slice(0, space)] ?? 'file',
      id: tree.toString('hex', end + 1, at),
    });
  }
  return entries;
}
