import { posix } from 'node:path';
import { type FileEffect, UNKNOWN } from '../../core/effect.ts';
import type { Places } from '../../decide/policy.ts';
import { pathBelow } from '../../effects/paths.ts';
import { realFiles } from '../../effects/world.ts';
import { literalPath } from '../syntax/patterns/path-pattern.ts';
import type { Grant, Refusal } from './grant.ts';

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
function folderPattern({ kind, realPath, recursive }: FileEffect, places: Places): string | undefined {
  const folder = posix.dirname(realPath);
  const inProject = below('root', folder, places);
  const owned = inProject ?? below('home', folder, places) ?? below('temp', folder, places);
  // Hidden folders and `bin` hold settings and programs, which are not of one kind.
  const isPlain =
    owned === undefined ? kind === 'read' && folder.split('/').length > 2 : /^(?!.*(?:^|\/)\.)./.test(owned);
  const holdsProject = places.anchors.root.some((root) => pathBelow(folder, root) !== undefined);
  // A star is what a search would find, anywhere below it.
  if (recursive || realPath.includes('*') || !isPlain || holdsProject || posix.basename(folder) === 'bin')
    return undefined;
  return `${exactPath(folder, places)}/${inProject === undefined ? '*' : '**'}`;
}

/** A path in a rule covers what is below it, and `write` covers deletes, so a folder's rule has to say less. */
export function pathGrant(effect: FileEffect, mayWiden: boolean, places: Places): Grant | Refusal {
  const { kind, realPath, recursive } = effect;
  if (realPath.includes(UNKNOWN)) return { refused: 'a path is only known at run time' };
  const folder = mayWiden ? folderPattern(effect, places) : undefined;
  if (folder) return { [kind]: [folder], ...(kind === 'delete' && { recursive: false }) };

  const path = exactPath(realPath, places);
  if (!recursive) {
    const inside = { [kind]: [`${path.replace(/\/$/, '')}/*`] };
    return { [kind]: [path], ...(mayBeFolder(effect, places) && { except: [inside] }) };
  }
  const holdsAnchor = Object.values(places.anchors)
    .flat()
    .some((anchor) => pathBelow(realPath, anchor) !== undefined);
  if (kind === 'delete' && holdsAnchor) return { refused: 'it deletes too much for a rule' };
  return { [kind]: [path], recursive, ...(kind === 'write' && { except: [{ delete: [path] }] }) };
}

/** Of a path that is not there yet, only a program can make a folder. */
function mayBeFolder({ realPath, cause }: FileEffect, { platform }: Places): boolean {
  const kind = realFiles(platform).kindOf(realPath);
  return kind === undefined ? cause !== undefined && posix.extname(realPath) === '' : kind === 'folder';
}
