import type { Effect, FileEffect } from '../../core/effect.ts';
import type { Trace } from '../trace.ts';
import { markChanges } from './mark-changes.ts';
import { markDiscards } from './mark-discards.ts';
import type { Marking } from './marking.ts';

/** What one call may have copied. A hook that copies more would keep the agent waiting. */
const MOST_KEPT_BYTES = 100 * 1024 * 1024;

/**
 * Completes a call's effects with what each would lose, and adds the files that git commands discard.
 * `changes` are the writes and deletes whose state matters.
 */
export function markLosses(trace: Trace, changes: FileEffect[]): void {
  const { files, root, home, cannotKeep } = trace.world;
  // Only real paths are looked at.
  const world = { ...trace.world, root: files.realPath(root), home: files.realPath(home) };
  const marking: Marking = { trace, world, kept: new Set(), bytesLeft: cannotKeep ? -1 : MOST_KEPT_BYTES };
  const repeats = repeatsAmong(changes);
  trace.effects = trace.effects.filter((effect) => !repeats.has(effect));
  markChanges(
    changes.filter((effect) => !repeats.has(effect)),
    marking,
  );
  markDiscards(marking);
}

/** `rm a/*` empties the folder once for each match, and each of those effects would list all of its files. */
function repeatsAmong(changes: FileEffect[]): Set<Effect> {
  const seen = new Map<Effect, Set<string>>();
  return new Set(
    changes.filter(({ kind, recursive, path, cause }) => {
      if (kind !== 'delete' || !recursive || !cause) return false;
      const paths = seen.get(cause) ?? new Set<string>();
      const isRepeat = paths.has(path);
      seen.set(cause, paths.add(path));
      return isRepeat;
    }),
  );
}
