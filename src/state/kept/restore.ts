import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, relative } from 'node:path';
import { sha256 } from '../../text/sha256.ts';
import { messageOf, UserError } from '../../user-error.ts';
import { configOrDefaults } from '../config.ts';
import { retryWhileOpen, writeState } from '../files.ts';
import { keepFiles, readKeepable } from './keep.ts';
import { contentPath, type KeptCopy, type KeptFile, recordPath, withStore } from './store.ts';

export interface Restored {
  /** The paths that were put back. The copy's other files were already as it has them. */
  paths: string[];
  /** What stood in their place. */
  replaced?: KeptCopy;
}

/** The files of a copy that are not on the disk as it has them. */
export function differingFiles({ files }: KeptCopy): KeptFile[] {
  return files.filter(({ path, content, link, mode, size }) => {
    try {
      const entry = lstatSync(path);
      if (entry.isFile() && entry.size !== size) return true;
      const now = readKeepable(path)?.file;
      return !now || now.content !== content || now.link !== link || (link === undefined && now.mode !== mode);
    } catch {
      return true;
    }
  });
}

function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return existsSync(folder) || folder === path ? [] : [...missingFolders(folder), folder];
}

/** Throws if putting the file back would destroy a folder, or would write somewhere else through a link. */
function checkPlace(path: string): void {
  const refusal = (cause: string): UserError =>
    new UserError(`cannot restore ${path}: ${cause}`, 'move that aside, and try again', 1);
  const folder = dirname(missingFolders(path)[0] ?? path);
  if (relative(realpathSync.native(folder), folder) !== '') throw refusal(`${folder} now leads somewhere else`);
  if (!lstatSync(folder).isDirectory()) throw refusal(`${folder} is now a file`);
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) throw refusal('a folder is in its place');
}

function storedBytes(home: string, { path, content }: KeptFile): Buffer | undefined {
  if (content === undefined) return undefined;
  const stored = contentPath(home, content);
  const bytes = existsSync(stored) ? readFileSync(stored) : undefined;
  if (!bytes || sha256(bytes) !== content) throw new UserError(`the kept copy of ${path} is damaged`, undefined, 1);
  return bytes;
}

function putBack({ path, mode, changedAt, link = '' }: KeptFile, bytes: Buffer | undefined): void {
  const draft = `${dirname(path)}/.afk-undo-${Math.random().toString(36).slice(2)}`;
  try {
    if (bytes) {
      writeFileSync(draft, bytes, { mode: 0o600, flag: 'wx' });
      utimesSync(draft, new Date(), new Date(changedAt));
      chmodSync(draft, mode);
    } else symlinkSync(link, draft);
    retryWhileOpen(path, () => renameSync(draft, path));
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Puts a copy's files back, after keeping what they replace. Whatever can be checked is checked before the first write. */
export function restoreCopy(home: string, copy: KeptCopy): Restored {
  const files = differingFiles(copy);
  const paths = files.map(({ path }) => path);
  paths.forEach(checkPlace);
  // Read first: making room for what is replaced may push this very copy out of the store.
  const contents = files.map((file) => storedBytes(home, file));
  const replaced = keepReplaced(home, paths, copy);
  const folders = [...new Set(paths.flatMap(missingFolders))];
  for (const folder of folders) mkdirSync(folder, { mode: 0o700 });
  for (const [index, file] of files.entries()) putBack(file, contents[index]);
  for (const folder of folders.toReversed()) chmodSync(folder, copy.folders[folder] ?? 0o755);
  noteRestored(home, copy);
  return { paths, replaced };
}

function noteRestored(home: string, copy: KeptCopy): void {
  const path = recordPath(home, copy.id);
  withStore(home, () => existsSync(path) && writeState(path, { ...copy, restoredAt: new Date().toISOString() }));
}

function keepReplaced(home: string, paths: string[], { id, project }: KeptCopy): KeptCopy | undefined {
  try {
    const { config } = configOrDefaults(home);
    const size = paths.reduce((sum, path) => sum + (lstatSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
    if (size > config.undo_max_size) throw new Error('it is larger than `undo_max_size`');
    return keepFiles(home, paths, { project, call: `afk undo ${id}` }, config);
  } catch (error) {
    const message = `nothing was restored, since afk cannot keep what it would replace: ${messageOf(error)}`;
    throw new UserError(message, 'move those files aside, and try again', 1);
  }
}
