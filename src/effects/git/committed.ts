import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { findRepository, type Repository } from '../repository.ts';
import { readObject } from './objects.ts';
import { runGit } from './run-git.ts';
import { type UnchangedNotes, unlessUnchanged } from './unchanged-files.ts';

/** Trees that have been read, by id. An id never changes its meaning, so only the size needs a bound. */
const trees = new Map<string, Buffer>();
const MOST_TREES = 32;

/**
 * The text that HEAD holds for a file, given by its real, native path. Staged is not committed. Undefined if HEAD has no
 * such file, or if that cannot be found out. With `notes`, a file that was found unchanged is not looked up again.
 */
export function committedText(file: string, notes?: UnchangedNotes): string | undefined {
  const repository = findRepository(dirname(file));
  if (!repository) return undefined;
  const names = relative(repository.root, file).split(sep);
  try {
    const head = headOf(repository);
    if (!head) return undefined;
    const read = (): string | undefined => blobAt(head, names, repository)?.toString();
    return notes ? unlessUnchanged(file, `${head}:${names.join('/')}`, notes, read) : read();
  } catch {
    // Starting git costs more than the rest of the hook, so it is kept for reftables, SHA-256 and borrowed objects.
    return runGit(repository.root, ['cat-file', 'blob', `HEAD:${names.join('/')}`]);
  }
}

function blobAt(head: string, names: string[], repository: Repository): Buffer | undefined {
  const folder = `${repository.commonDir}/objects`;
  let id: string | undefined = readObject(folder, head).toString('latin1', 'tree '.length, 'tree '.length + 40);
  for (const [index, name] of names.entries()) {
    if (!id) return undefined;
    const tree: Buffer = trees.get(id) ?? readObject(folder, id);
    if (trees.size >= MOST_TREES) trees.clear();
    trees.set(id, tree);
    id = entryOf(tree, name, index === names.length - 1 ? /^100/ : /^40000/);
  }
  return id ? readObject(folder, id) : undefined;
}

/** Undefined before the first commit. */
function headOf({ gitDir, commonDir }: Repository): string | undefined {
  const textOf = (file: string): string | undefined => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);
  const head = textOf(`${gitDir}/HEAD`)?.trim() ?? '';
  const ref = /^ref: (.+)/.exec(head)?.[1];
  if (ref?.endsWith('/.invalid')) throw new Error('the refs are in a reftable');
  const packed = (): string | undefined => {
    const refs = textOf(`${commonDir}/packed-refs`) ?? '';
    const end = refs.indexOf(` ${ref}\n`);
    return end < 0 ? undefined : refs.slice(refs.lastIndexOf('\n', end) + 1, end);
  };
  const id = ref ? (textOf(`${commonDir}/${ref}`)?.trim() ?? packed()) : head;
  if (id !== undefined && !/^[\da-f]{40}$/.test(id)) throw new Error('HEAD is no SHA-1');
  return id;
}

/** A tree is a list of `MODE NAME`, a NUL and 20 bytes of id. */
function entryOf(tree: Buffer, name: string, mode: RegExp): string | undefined {
  const wanted = Buffer.from(` ${name}\0`);
  for (let at = tree.indexOf(wanted); at >= 0; at = tree.indexOf(wanted, at + 1)) {
    // The match may be the end of a longer name that holds a space.
    const found = /(?:100\d{3}|40000)$/.exec(tree.toString('latin1', Math.max(0, at - 6), at))?.[0];
    if (found && mode.test(found)) return tree.toString('hex', at + wanted.length, at + wanted.length + 20);
  }
  return undefined;
}
