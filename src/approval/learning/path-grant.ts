import { posix } from 'node:path';
import type { Places } from '../../decide/policy.ts';
import type { FileEffect } from '../../effects/effect.ts';
import { pathBelow } from '../../effects/paths.ts';
import { literalPath } from '../../policy/patterns/path-pattern.ts';

function below(anchor: keyof Places['anchors'], path: string, { anchors }: Places): string | undefined {
  return anchors[anchor].map((folder) => pathBelow(folder, path)).find((rest) => rest !== undefined);
}

/** A canonical path as a pattern that holds in every worktree. */
export function exactPath(path: string, places: Places): string {
  const inProject = below('root', path, places);
  if (inProject !== undefined) return literalPath(/^[\w.]/.test(inProject) ? inProject : `./${inProject}`);
  const inHome = below('home', path, places);
  return literalPath(inHome === undefined ? path : `~/${inHome}`);
}

/** The file's folder: all of it inside the project, and only its own entries outside. Undefined where that is too much. */
export function folderPattern({ kind, realPath, recursive }: FileEffect, places: Places): string | undefined {
  const folder = posix.dirname(realPath);
  const inProject = below('root', folder, places);
  const owned = inProject ?? below('home', folder, places) ?? below('temp', folder, places);
  // Hidden folders and `bin` hold settings and programs, which are not of one kind.
  const isPlain =
    owned === undefined ? kind === 'read' && folder.split('/').length > 2 : /^(?!.*(?:^|\/)\.)./.test(owned);
  const holdsProject = places.anchors.root.some((root) => pathBelow(folder, root) !== undefined);
  if (recursive || !isPlain || holdsProject || posix.basename(folder) === 'bin') return undefined;
  return `${exactPath(folder, places)}/${inProject === undefined ? '*' : '**'}`;
}
