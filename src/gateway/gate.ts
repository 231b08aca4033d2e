import { allow, deny, prompt, type Reply, withWarning } from '../agents/claude/answer.ts';
import type { CallEvent } from '../agents/claude/payload.ts';
import type { Decision } from '../core/verdict.ts';
import type { CallLine } from '../state/audit/record.ts';
import type { Mode } from '../state/modes.ts';
import { messageOf } from '../user-error.ts';
import { callFingerprint, claim } from './claims.ts';
import { canPrompt, type Host, hasTerminal, modeFor } from './host.ts';
import { type JudgedCall, judgeCall, recordCall } from './judged-call.ts';

type Handling = CallLine['handling'];

const NOBODY_TO_ASK =
  'This needs approval, and the session has no terminal. With `afk on` it would wait for an answer.';

/** In the terminal UI a prompt raises PermissionRequest, which is where the phone comes in. */
function handlingOf({ verdict, question }: Decision, mode: Mode | undefined, host: Host): Handling {
  if (verdict !== 'ask-remote') return verdict;
  if (question?.approvers) return 'wait';
  if (mode === 'on') return hasTerminal(host) ? 'prompt' : 'wait';
  if (!question?.atDesk) return 'pass';
  return canPrompt(host) ? 'prompt' : 'deny';
}

function replyAtOnce(handling: Handling, { verdict, reason }: Decision): Reply {
  if (handling === 'pass') return {};
  if (handling === 'allow') return allow('PreToolUse', reason);
  if (handling !== 'deny') return prompt('PreToolUse', reason);
  return deny('PreToolUse', verdict === 'deny' ? reason : `${reason}\n${NOBODY_TO_ASK}`);
}

async function act(judged: JudgedCall, host: Host): Promise<Reply> {
  const { event, decision, startDir } = judged;
  const mode = decision.verdict === 'ask-remote' ? modeFor(host, event.sessionId, startDir) : undefined;
  const handling = handlingOf(decision, mode, host);
  const claimed = claim(host, event.sessionId, [event.name, callFingerprint(event), event.toolUseId ?? '']);
  const warning = claimed.first ? recordCall(host, judged, { id: claimed.id, handling, mode }) : undefined;

  let reply: Reply;
  if (handling === 'wait') {
    const { askAtGate } = await import('./relay.ts');
    reply = await askAtGate(judged, claimed, host);
  } else {
    // When away, the card itself tells the phone.
    if (decision.notify && claimed.first && mode !== 'on') await (await import('./relay.ts')).notifyCall(judged, host);
    reply = replyAtOnce(handling, decision);
  }
  return warning ? withWarning(reply, warning) : reply;
}

/** PreToolUse. Unless a person has to be reached, it needs no daemon. */
export async function gate(event: CallEvent, host: Host): Promise<Reply> {
  const judged = await judgeCall(event, host);
  const { decision } = judged;
  // A repository can set the variable, but a real call always names its transcript.
  const isProbe = host.env.AFK_PROBE === '1' && !event.transcriptPath;
  try {
    return isProbe ? replyAtOnce(handlingOf(decision, 'off', host), decision) : await act(judged, host);
  } catch (error) {
    // Any other failure becomes a prompt, which would put these in the keyboard's hands.
    if (decision.verdict === 'deny') return deny(event.name, decision.reason);
    if (decision.question?.approvers) return deny(event.name, `could not reach the approvers: ${messageOf(error)}`);
    throw error;
  }
}
