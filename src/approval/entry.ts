import type { Tracked } from './channel.ts';
import type { Terms } from './ticket.ts';

/** All that is known about one request. Plain JSON, so that it survives the daemon. */
export interface Entry extends Tracked {
  terms: Terms;
  /** The terminal still has it alone (`away_after`). */
  held?: boolean;
  /** When its card went out. */
  deliveredAt?: number;
  endedAt?: number;
  /** It has ended, but the keyboard may have answered otherwise, which only a later event can show. */
  uncertain?: boolean;
  /** Its card does not show `outcome` yet. */
  cardIsStale?: boolean;
  /** What Allow All saved, until it is undone. */
  learned?: { id: string; forSession: boolean };
  /** The key of the dialog that this approval also answered. */
  carriedTo?: string;
}
