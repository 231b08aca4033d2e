import type { CallEvent, Result } from '../agents/agent.ts';
import { hasOrder, liftOrder } from '../state/mailbox.ts';
import { pause } from '../state/pause.ts';
import { isAlive } from '../state/process.ts';
import { claim } from './claims.ts';
import { judgeCall, modeFor, recordCall } from './judged-call.ts';
import { cutoffOf } from './new-request.ts';

const LOOK_EVERY = 250;
const STOPPED = 'the user stopped this turn from the phone. Make no more calls, and end your turn';
const STILL_PAUSED = 'the user paused this session and has not resumed it. Make no more calls, and end your turn';

/** The log keeps the policy's verdict beside the reason why the call did not run. */
async function refuse(event: CallEvent, reason: string): Promise<Result> {
  const { id, isFirst } = claim(event, event.callId);
  // The refusal stands even if the call cannot be judged.
  const judged = isFirst && (await judgeCall(event).catch(() => undefined));
  if (judged) recordCall({ ...judged, decision: { ...judged.decision, reason } }, { id, handling: 'deny' });
  return { kind: 'deny', reason, endsTurn: true };
}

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
      return refuse(event, STOPPED);
    }
    // Someone who is back at the desk should not need the phone to go on.
    if (modeFor(event) === 'off') liftOrder(home, sessionId, 'pause');
    if (!hasOrder(home, sessionId, 'pause')) return undefined;
    if (Date.now() > cutoffOf(event) || hangUp?.aborted || (pid && !isAlive(pid))) {
      return refuse(event, STILL_PAUSED);
    }
  }
}
