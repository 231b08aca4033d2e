import type { FileSystem } from './world.ts';

/** The files in a folder and its subfolders, without following links to folders. Undefined if there are more than `most`. */
export function filesBelow(
  folder: string,
  files: FileSystem,
  most: number,
  skips: (path: string, isFolder: boolean) => boolean,
): string[] | undefined {
  const found: string[] = [];
  const folders = [folder];
  // The list grows while it is read, so every level below is visited.
  for (const parent of folders) {
    for (const name of files.list(parent)) {
      const path = `${parent === '/' ? '' : parent}/${name}`;
      const kind = files.kindOf(path);
      if (!kind || name === '.git' || skips(path, kind === 'folder')) continue;
      if (kind === 'file') found.push(path);
      else if (files.realPath(path) === path) folders.push(path);
      if (found.length + folders.length > most) return undefined;
    }
  }
  return found;
}
