import type { Effect, FileEffect } from '../../core/effect.ts';
import type { Trace } from '../trace.ts';
import { markLosses } from './mark-losses.ts';

const MAY_DISCARD =
  /^(?:restore|checkout|switch|reset|clean|stash|branch|worktree|rm|mv|merge|rebase|cherry-pick|revert|am)$/;

/** Works out what a call would lose. Most calls destroy nothing, and for them no further code is loaded. */
export function noteLosses(trace: Trace): void {
  const { world, effects } = trace;
  if (!world.git) return;
  // Writing over a log is routine, and does not count as a loss.
  const overwrites = ({ replaces, realPath }: FileEffect): boolean =>
    replaces === true && !realPath.endsWith('.log') && world.files.kindOf(realPath) !== undefined;
  const isAtStake = (effect: Effect): effect is FileEffect =>
    effect.kind === 'delete' ||
    (effect.kind === 'write' && (overwrites(effect) || world.needsState?.(effect) === true));
  const mayDiscard = (effect: Effect): boolean =>
    effect.kind === 'run' && effect.folder !== undefined && MAY_DISCARD.test(effect.operands[0] ?? '');
  const changes = effects.filter(isAtStake);
  if (changes.length > 0 || effects.some(mayDiscard)) markLosses(trace, changes);
}
