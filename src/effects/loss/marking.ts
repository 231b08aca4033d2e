import type { Effect, LostWork } from '../../core/effect.ts';
import type { Trace } from '../trace.ts';
import type { World } from '../world.ts';
import { entryAt } from './entries.ts';
import { type Contents, MOST_LOST } from './survey.ts';

/** What is shared while the effects of one call are marked. */
export interface Marking {
  trace: Trace;
  world: World;
  /** The files that will be copied, and what room is left for more. */
  kept: Set<string>;
  bytesLeft: number;
}

/** The effects are not yet shared with anything, so they can still be completed. */
export function mark<Kind extends Effect>(effect: Kind, fields: Partial<Kind>): void {
  Object.assign(effect, fields);
}

/** The loss of some files. As many of them are kept as the call still has room for. */
export function lostWork({ lost, isWhole }: Pick<Contents, 'lost' | 'isWhole'>, marking: Marking): LostWork {
  const { kept, world } = marking;
  const keeps = lost.filter((path) => {
    if (kept.has(path)) return true;
    const entry = entryAt(path, world);
    if (!entry || entry.isDirectory() || entry.size > marking.bytesLeft || kept.size >= MOST_LOST) return false;
    marking.bytesLeft -= entry.size;
    return kept.add(path);
  });
  return { files: lost, keeps, ...(!isWhole && { isPartial: true }) };
}
