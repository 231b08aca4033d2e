import { lstatSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isoTime } from '../../text/iso-time.ts';
import { sha256 } from '../../text/sha256.ts';
import { configOrDefaults } from '../config.ts';
import { replaceFile, writeState } from '../files.ts';
import {
  contentPath,
  type KeepLimits,
  type KeptCopy,
  type KeptFile,
  makeRoom,
  recordPath,
  withStore,
} from './store.ts';

/** A file or link as it is now. Undefined if there is none. */
export function readKeepable(path: string): { file: KeptFile; bytes?: Buffer } | undefined {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile() && !entry?.isSymbolicLink()) return undefined;
  const common = { path, mode: entry.mode & 0o7777, changedAt: entry.mtimeMs };
  if (entry.isSymbolicLink()) return { file: { ...common, size: 0, link: readlinkSync(path) } };
  const bytes = readFileSync(path);
  return { file: { ...common, size: bytes.length, content: sha256(bytes) }, bytes };
}

function folderModes(paths: string[]): Record<string, number> {
  const modes: Record<string, number> = {};
  for (const path of paths) {
    for (let folder = dirname(path); !(folder in modes); folder = dirname(folder))
      modes[folder] = statSync(folder).mode & 0o7777;
  }
  return modes;
}

/**
 * Copies files, given by native paths, into the store. Throws unless all of them are safe there. Keeping the same files
 * for the same call again gives the same copy. Undefined if none of them exists.
 */
export function keepFiles(
  home: string,
  paths: string[],
  { project, call }: Pick<KeptCopy, 'project' | 'call'>,
  limits: KeepLimits = configOrDefaults(home).config,
): KeptCopy | undefined {
  const read = paths.flatMap((path) => readKeepable(path) ?? []);
  if (read.length === 0) return undefined;
  const files = read.map(({ file }) => file);
  const id = sha256(JSON.stringify([call, files]), 8);
  const folders = folderModes(files.map(({ path }) => path));
  const copy: KeptCopy = { id, time: isoTime(new Date()), project, call, files, folders };
  const contents = new Map(read.flatMap(({ file, bytes }) => (file.content && bytes ? [[file.content, bytes]] : [])));
  withStore(home, () => {
    makeRoom(
      home,
      limits,
      JSON.stringify(copy).length,
      new Map([...contents].map(([hash, { length }]) => [hash, length])),
    );
    // The originals are about to go, so the copy must be on the disk before a power cut can lose both.
    for (const [hash, bytes] of contents) {
      const path = contentPath(home, hash);
      if (statSync(path, { throwIfNoEntry: false })?.size !== bytes.length) replaceFile(path, bytes, { flush: true });
    }
    writeState(recordPath(home, id), copy, { flush: true });
  });
  return copy;
}
