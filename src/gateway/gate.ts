import { type Abilities, type CallEvent, PASS, type Result } from '../agents/agent.ts';
import type { Decision } from '../core/verdict.ts';
import type { CallLine } from '../state/audit/record.ts';
import { hasMail, takeMessages } from '../state/mailbox.ts';
import type { Mode } from '../state/modes.ts';
import { grantUsedBy, hasParkedCalls } from '../state/parked-calls.ts';
import { messageOf } from '../user-error.ts';
import { claim } from './claims.ts';
import { type JudgedCall, judgeCall, modeFor, recordCall } from './judged-call.ts';
import { keepBeforeCall } from './keep-before-call.ts';

type Handling = CallLine['handling'];

const NOBODY_TO_ASK =
  'This needs approval, and the session has no terminal. With `afk on` it would wait for an answer.';

/** `prompt` opens the agent's own dialog, which raises a further event, and that is where the phone comes in. */
export function handlingOf({ verdict, question }: Decision, mode: Mode | undefined, abilities: Abilities): Handling {
  if (verdict !== 'ask-remote') return verdict;
  if (question?.approvers) return 'wait';
  if (mode === 'on') return abilities.ask && abilities.racesDialog ? 'prompt' : 'wait';
  if (!question?.atDesk) return 'pass';
  if (abilities.ask) return 'prompt';
  // The user is there, but the agent has no prompt to offer, so the call waits for `afk approve`.
  return abilities.terminal ? 'wait' : 'deny';
}

function resultAtOnce(handling: Handling, { verdict, reason }: Decision): Result {
  if (handling === 'pass') return PASS;
  if (handling === 'deny') return { kind: 'deny', reason: verdict === 'deny' ? reason : `${reason}\n${NOBODY_TO_ASK}` };
  return { kind: handling === 'allow' ? 'allow' : 'ask', reason };
}

async function act(judged: JudgedCall): Promise<Result> {
  const { event, decision } = judged;
  const mode = decision.verdict === 'ask-remote' ? modeFor(event) : undefined;
  const handling = handlingOf(decision, mode, event.abilities);
  // This is read before the claim. Once there is a claim, a twin of this hook may use up the last parked call's grant.
  const hasParked = hasParkedCalls(event.session);
  const claimed = claim(event, event.callId);
  const warning = claimed.isFirst ? recordCall(judged, { id: claimed.id, handling, mode }) : undefined;
  const mayBeGranted = hasParked || (!claimed.isFirst && grantUsedBy(event.session, claimed.id));
  if (decision.verdict !== 'deny' && mayBeGranted) {
    const granted = await (await import('./relay.ts')).meetParked(judged, claimed, modeFor(event));
    if (granted) return { ...granted, warning };
  }
  if (handling === 'wait') return { ...(await (await import('./relay.ts')).askAtGate(judged, claimed)), warning };
  // When away, the card itself tells the phone.
  if (decision.notify && claimed.isFirst && mode !== 'on')
    await (await import('./relay.ts')).notifyCall(event, decision);
  return { ...resultAtOnce(handling, decision), warning };
}

/** A message is for the session's own model, so a subagent's call does not take it. */
function mailFor({ session, subagentId, abilities }: CallEvent): string | undefined {
  const messages = subagentId || !abilities.takesContext ? [] : takeMessages(session.home, session.sessionId);
  return messages.length > 0 ? `afk has word from the user, who is away:\n\n${messages.join('\n\n')}` : undefined;
}

/** The verdict before a call. Unless a person has to be reached, it needs no daemon. */
export async function gate(event: CallEvent): Promise<Result> {
  const isMailed = hasMail(event.session.home, event.session.sessionId);
  // A pause comes first, so that the call is judged as things stand when it goes on.
  const stopped = isMailed && (await (await import('./relay.ts')).holdCall(event));
  if (stopped) return stopped;
  const judged = keepBeforeCall(await judgeCall(event));
  const { decision } = judged;
  try {
    if (event.isProbe) return resultAtOnce(handlingOf(decision, 'off', event.abilities), decision);
    return {
      ...(await act(judged)),
      context: isMailed || decision.verdict === 'ask-remote' ? mailFor(event) : undefined,
    };
  } catch (error) {
    // An error that is thrown on becomes a prompt. The keyboard must not override a deny, or stand in for an approver.
    if (decision.verdict === 'deny') return { kind: 'deny', reason: decision.reason };
    if (decision.question?.approvers)
      return { kind: 'deny', reason: `could not reach the approvers: ${messageOf(error)}` };
    throw error;
  }
}
