import { resultOf } from './outcome.ts';
import type { Request } from './request.ts';

// A hook may ask about something that the daemon has heard of before. These find that request among the known ones.

/** A dialog that the agent raises for a call that it was just told to allow follows at once. */
const CARRY_WITHIN = 60_000;

function isSameCall(a: Request, b: Request): boolean {
  return a.origin.sessionId === b.origin.sessionId && a.subject !== undefined && a.subject.digest === b.subject?.digest;
}

export function parkedBefore(asked: Request, known: Request[]): Request | undefined {
  return known.findLast((each) => each.parkedAt !== undefined && isSameCall(each, asked));
}

/** One of the agent's own ask rules can prompt for a call that a person has just approved. One card is enough. */
export function approvedAtGate(asked: Request, known: Request[]): Request | undefined {
  const { kind, key, stage, subject } = asked;
  if (stage !== 'dialog' || kind !== 'call' || !subject?.callId) return undefined;
  return known.findLast((earlier) => {
    const { state } = earlier;
    if (earlier.stage !== 'gate' || earlier.subject?.callId !== subject.callId || state.kind !== 'ended') return false;
    const isUnused = Date.now() - state.at < CARRY_WITHIN && (state.carriedTo ?? key) === key;
    return isUnused && isSameCall(earlier, asked) && resultOf(state.outcome, earlier) === 'allowed';
  });
}

/** A stored request may be abridged, so a hook that reconnects supplies the texts. Its id, times and state stay. */
export function rejoined(asked: Request, stored: Request): Request {
  const { id, createdAt, deadline, onTimeout, replaces, state, delivery } = stored;
  return { ...asked, id, createdAt, deadline, onTimeout, replaces, state, delivery };
}
