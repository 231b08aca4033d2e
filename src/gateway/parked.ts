import { PASS, type Result } from '../agents/agent.ts';
import { recordAnswer } from '../approval/outcome.ts';
import { acceptPolicyEdits } from '../policy/cache/session-policy.ts';
import type { Mode } from '../state/modes.ts';
import { forgetParkedCall, grantUsedBy, type ParkedCall, parkedCalls, useGrant } from '../state/parked-calls.ts';
import type { Claim } from './claims.ts';
import { callDigest } from './digests.ts';
import type { JudgedCall } from './judged-call.ts';
import { guardedPaths, shownEffects } from './new-request.ts';
import { tell } from './reach-daemon.ts';

function allowedBy({ requestId, grant }: ParkedCall): Result {
  return {
    kind: 'allow',
    reason: `approved by ${grant?.by.name} (request ${requestId})`,
    acceptEdits: grant?.acceptEdits,
  };
}

/** The approval that a call got at the gate also answers a dialog which the agent raises for that very call. */
export function carriedGrant({ event }: JudgedCall, auditId: string): Result | undefined {
  const used = grantUsedBy(event.session, auditId);
  return used?.digest === callDigest(event) ? allowedBy(used) : undefined;
}

/**
 * Looks at a call that may have been parked before. Returns its result if a late approval lets it through. A denied call
 * never comes here.
 */
export async function meetParked(judged: JudgedCall, claimed: Claim, mode: Mode): Promise<Result | undefined> {
  const { session } = judged.event;
  const digest = callDigest(judged.event);
  for (const { requestId, grant, effects, verdict } of parkedCalls(session).filter((each) => each.digest === digest)) {
    if (grant && grant.until > Date.now() && effects === shownEffects(judged)) useGrant(session, requestId, claimed.id);
    else if (grant) forgetParkedCall(session, requestId);
    else if (mode !== 'on' || verdict !== judged.decision.verdict) {
      // This call is settled at the desk or by a new rule, so approving its card later must not run it a second time.
      await tell(session.home, {
        op: 'activity',
        activity: { kind: 'called-again', sessionId: session.sessionId, digest },
      });
    }
  }
  const used = grantUsedBy(session, claimed.id);
  if (used?.digest !== digest || !used.grant) return undefined;
  if (claimed.isFirst) {
    acceptPolicyEdits(session, guardedPaths(judged.decision), judged.event.transport.startedAt);
    const summary = `approved earlier by ${used.grant.by.name}`;
    recordAnswer(session.home, claimed.id, {
      result: 'allowed',
      how: 'granted',
      by: used.grant.by,
      waitedMs: 0,
      summary,
    });
  }
  // Only the answer to a dialog can change the session's mode.
  return used.grant.acceptEdits ? PASS : allowedBy(used);
}
