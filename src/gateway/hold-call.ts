import type { CallEvent, Result } from '../agents/agent.ts';
import { hasOrder, liftOrder } from '../state/mailbox.ts';
import { pause } from '../state/pause.ts';
import { isAlive } from '../state/process.ts';
import { modeFor } from './judged-call.ts';
import { cutoffOf } from './new-request.ts';

const LOOK_EVERY = 250;
const STOPPED = 'the user stopped this turn from the phone. Make no more calls, and end your turn';
const STILL_PAUSED = 'the user paused this session and has not resumed it. Make no more calls, and end your turn';

/** Waits while the session is paused. Gives a refusal that ends the turn if it is stopped, and otherwise nothing. */
export async function holdCall(event: CallEvent): Promise<Result | undefined> {
  const { session, subagentId, transport } = event;
  const { home, sessionId } = session;
  const pid = session.pid && isAlive(session.pid) ? session.pid : undefined;
  const hangUp = transport.hangUp?.();
  for (; ; await pause(LOOK_EVERY)) {
    if (hasOrder(home, sessionId, 'stop')) {
      // A subagent's end does not end the turn, and nor does a refusal under some agents. The order then stands.
      if (!subagentId && event.abilities.endsTurn) liftOrder(home, sessionId, 'stop');
      return { kind: 'deny', reason: STOPPED, endsTurn: true };
    }
    // Someone who is back at the desk should not need the phone to go on.
    if (modeFor(event) === 'off') liftOrder(home, sessionId, 'pause');
    if (!hasOrder(home, sessionId, 'pause')) return undefined;
    if (Date.now() > cutoffOf(event) || hangUp?.aborted || (pid && !isAlive(pid))) {
      return { kind: 'deny', reason: STILL_PAUSED, endsTurn: true };
    }
  }
}
