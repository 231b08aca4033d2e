import { type CallEvent, PASS, type Result } from '../agents/agent.ts';
import { recordOutcome, resultOf, summaryOf } from '../approval/outcome.ts';
import { parkedNotice } from '../approval/parking.ts';
import type { Outcome, Request } from '../approval/request.ts';
import { deskRequests } from '../approval/store.ts';
import type { Decision } from '../core/verdict.ts';
import { redactorFor } from '../secrets/redact.ts';
import { configOrDefaults } from '../state/config.ts';
import { type Claim, callBehind, claim } from './claims.ts';
import { type JudgedCall, judgeCall, modeFor, recordCall } from './judged-call.ts';
import { keepBeforeCall } from './keep-before-call.ts';
import { type Asking, agentAsks, callRequest, hasNoPrompt, originOf, summaryOfCall } from './new-request.ts';
import { carriedGrant, meetParked } from './parked.ts';
import { awaitOutcome, notify } from './reach-daemon.ts';

function resultFor({ decision }: JudgedCall, request: Request, outcome: Outcome): Result {
  if (outcome.kind === 'keyboard' && request.stage === 'dialog') return PASS;
  const reason = summaryOf(outcome);
  const result = resultOf(outcome, request);
  const answer = outcome.kind === 'answered' ? outcome.answer : undefined;
  if (result === 'terminal') return { kind: 'ask', reason };
  if (result === 'allowed') {
    const chosen = answer?.kind === 'choices' ? answer.chosen : undefined;
    return { kind: 'allow', reason, chosen, acceptEdits: answer?.kind === 'approve' && answer.acceptEdits };
  }
  if (answer?.kind === 'deny' && answer.guidance) return { kind: 'deny', reason };
  const cause = !answer && decision.verdict === 'ask-remote' ? `\nIt needs approval: ${decision.reason}` : '';
  return { kind: 'deny', reason: `${reason}. Do not try another way to do the same; say what you need.${cause}` };
}

async function ask(judged: JudgedCall, asking: Asking, { isFirst }: Claim): Promise<Result> {
  const request = await callRequest(judged, asking);
  if (hasNoPrompt(judged.event)) {
    judged.event.transport.say?.(`This call waits for you: run \`afk pending\`, then \`afk approve ${request.id}\``);
  }
  const { outcome, isLogged } = await awaitOutcome(request, judged.event);
  if (outcome.kind === 'parked') return { kind: 'deny', reason: parkedNotice(request, outcome.id) };
  if (!isLogged && isFirst) recordOutcome({ ...request, state: { kind: 'ended', outcome, at: Date.now() } });
  const result = resultFor(judged, request, outcome);
  // The files may have changed while the card waited.
  if (result.kind === 'allow') keepBeforeCall(judged);
  return result;
}

/** Waits before the call, where there is no dialog on screen. */
export function askAtGate(judged: JudgedCall, claimed: Claim): Promise<Result> {
  return ask(judged, { claimId: claimed.id, auditId: claimed.id, callId: judged.event.callId }, claimed);
}

export function notifyCall(
  { session, call }: CallEvent,
  { verdict, reason }: Pick<Decision, 'verdict' | 'reason'>,
): Promise<void> {
  const [origin, hide] = [originOf(session), redactorFor(call)];
  return notify({ kind: 'call', origin, summary: summaryOfCall(call, origin, hide), verdict, reason: hide(reason) });
}

/**
 * The agent is about to prompt the user, because afk asked it to or of its own accord. A rule's allow answers the prompt
 * only under an agent that takes no allow before the call.
 */
export async function askAtDialog(event: CallEvent): Promise<Result> {
  const judged = keepBeforeCall(await judgeCall(event));
  const { decision } = judged;
  const mode = modeFor(event);
  const earlier = callBehind(event);
  const claimed = claim(event, earlier?.callId);
  if (!earlier && claimed.isFirst) {
    recordCall(judged, { id: claimed.id, handling: decision.verdict === 'deny' ? 'deny' : 'prompt', mode });
  }
  if (decision.verdict === 'deny') return { kind: 'deny', reason: decision.reason };
  if (decision.verdict === 'allow' && event.abilities.grant === 'dialog' && !event.leavesSandbox) {
    return { kind: 'allow', reason: decision.reason };
  }

  const asking = { claimId: claimed.id, auditId: claimed.id, ...earlier };
  // Leaving the sandbox is parked under a digest of its own, so the gate has not looked for its late approval.
  const granted = event.leavesSandbox
    ? await meetParked(judged, { ...claimed, id: asking.auditId }, mode)
    : carriedGrant(judged, asking.auditId);
  if (granted) return granted;
  // Where the call has waited for `afk approve`, the daemon carries that answer over to this dialog.
  const waitsAtDesk = event.abilities.terminal && !event.abilities.ask;
  const hasWaited = earlier && decision.question?.atDesk && waitsAtDesk && !event.leavesSandbox;
  if (mode === 'on' || hasWaited || decision.question?.approvers) return ask(judged, asking, claimed);
  if (!event.abilities.terminal) return PASS;

  if (mode === 'readonly' && claimed.isFirst && !decision.notify) {
    const reason = decision.verdict === 'ask-remote' ? decision.reason : agentAsks(event);
    await notifyCall(event, { verdict: 'ask-remote', reason });
  }
  const heldFor = configOrDefaults(event.session.home).config.away_after;
  if (heldFor && event.abilities.racesDialog && !event.subagentId) return ask(judged, { ...asking, heldFor }, claimed);
  if (earlier?.callId && claimed.isFirst) {
    deskRequests.write(await callRequest(judged, { ...asking, heldFor: Number.POSITIVE_INFINITY }));
  }
  return PASS;
}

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
