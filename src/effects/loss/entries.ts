import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs';
import { nativePath } from '../paths.ts';
import type { World } from '../world.ts';

/** What is at a path, without following a link. Undefined if nothing is, or if it is out of this user's reach. */
export function entryAt(path: string, { platform }: World): Stats | undefined {
  try {
    return lstatSync(nativePath(path, platform), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Throws if the folder cannot be listed. */
export function entriesIn(folder: string, { platform }: World): Dirent[] {
  return readdirSync(nativePath(folder, platform), { withFileTypes: true });
}

/** Sockets, pipes and devices hold nothing that could be lost. */
export function holdsData(entry: Dirent | Stats): boolean {
  return entry.isFile() || entry.isSymbolicLink();
}
