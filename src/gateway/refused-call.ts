import { type CallEvent, PASS, type Result } from '../agents/agent.ts';
import { redactorFor } from '../secrets/redact.ts';
import { callBehind, claim } from './claims.ts';
import { judgeCall, modeFor } from './judged-call.ts';
import { callRequest } from './new-request.ts';
import { awaitOutcome } from './reach-daemon.ts';

/** The agent has gone on without a call that it refused, so the call is parked at once, and a person can still allow it. */
export async function parkRefused(event: CallEvent, refusal: string): Promise<Result> {
  if (modeFor(event) !== 'on') return PASS;
  const judged = await judgeCall(event);
  const { id, isFirst } = claim(event, event.callId);
  if (judged.decision.verdict === 'deny' || !isFirst) return PASS;
  const request = await callRequest(judged, { claimId: id, auditId: id, ...callBehind(event) });
  if (request.kind !== 'call') return PASS;
  const asks = [{ part: '', reason: redactorFor(event.call)(refusal) }];
  const terms = { stage: 'gate', terminal: 'none', onTimeout: 'park', deadline: request.createdAt } as const;
  await awaitOutcome({ ...request, ...terms, asks, wasRefused: true }, event);
  return PASS;
}
