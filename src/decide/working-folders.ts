import type { Effect } from '../core/effect.ts';
import { isWritten } from '../core/verdict.ts';
import { canonicalPath, pathBelow } from '../effects/paths.ts';
import type { FileSystem } from '../effects/world.ts';
import { isFileEffect } from './match/effect.ts';
import type { Circumstances, Hit } from './matching-rules.ts';
import type { Places } from './policy.ts';

/** Where the user has told the agent to work, besides the project. Paths are native. */
export interface WorkingFolders {
  /** Finding them reads a file, so this is called only for a change outside the project. */
  added?(): string[];
  /** The agent's own folder, if the user has moved it. */
  configDir?: string;
}

type Relocate = Circumstances['relocate'];

export function relocator({ added, configDir }: WorkingFolders, places: Places, files: FileSystem): Relocate {
  const { root, home, platform, anchors } = places;
  const spellings = (folder: string): string[] => {
    const path = canonicalPath(folder, root, platform);
    const both = [path, files.realPath(path)];
    // Adding all of HOME does not make a shell's start-up files a part of the project.
    return both.some((each) => anchors.home.some((own) => pathBelow(each, own) !== undefined)) ? [] : both;
  };
  let moves: { from: string; to: string }[] | undefined;
  const moved = (path: string): string => {
    moves ??= [
      ...(configDir ? spellings(configDir) : []).map((from) => ({ from, to: `${home}/.claude` })),
      ...(added?.() ?? []).flatMap(spellings).map((from) => ({ from, to: root })),
    ];
    const move = moves.find(({ from }) => pathBelow(from, path) !== undefined);
    return move ? move.to + path.slice(move.from.length) : path;
  };
  return (effect) => {
    if (!isFileEffect(effect)) return undefined;
    const path = moved(effect.path);
    return path === effect.path ? undefined : { ...effect, path, realPath: moved(effect.realPath) };
  };
}

function isOutside({ rule: { label, binding } }: Hit): boolean {
  return label.preset && label.id === 'files.outside' && !binding;
}

/**
 * A change in a working folder is not "outside": the presets and the guard treat it as they would in the project.
 * Every other rule that matched still does, and no written rule is stretched to cover the folder.
 */
export function hitsInWorkingFolders(effect: Effect, match: (effect: Effect) => Hit[], relocate?: Relocate): Hit[] {
  const hits = match(effect);
  const relocated = hits.some(isOutside) && relocate?.(effect);
  if (!relocated) return hits;
  const kept = hits.filter((hit) => !isOutside(hit));
  const builtIn = match(relocated).filter(({ rule }) => !isWritten(rule.label));
  return [...kept, ...builtIn.filter((hit) => !kept.some(({ rule }) => rule === hit.rule))];
}
