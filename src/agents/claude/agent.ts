import {
  type Agent,
  type AgentEvent,
  answersIn,
  type CallEvent,
  type Chosen,
  type Reply,
  type Result,
} from '../agent.ts';
import { refuseByExit, withWarning } from '../payload.ts';
import { choicesIn, parsePayload } from './payload.ts';

type Verdict = Extract<Result, { reason: string }>;

/** Claude Code ignores a bare allow of a question or a plan: it wants the input back, with any answers in it. */
function updatedInput({ call }: CallEvent, chosen: Chosen[] | undefined): object | undefined {
  if (!chosen) return call.tool === 'ExitPlanMode' ? call.input : undefined;
  return { ...call.input, answers: Object.fromEntries(answersIn(choicesIn(call.input), chosen)) };
}

function beforeCall(event: CallEvent, result: Verdict): object {
  return {
    hookEventName: 'PreToolUse',
    permissionDecision: result.kind,
    permissionDecisionReason: `afk: ${result.reason}`,
    updatedInput: result.kind === 'allow' ? updatedInput(event, result.chosen) : undefined,
  };
}

function atDialog(event: CallEvent, result: Verdict): object {
  const hookEventName = 'PermissionRequest';
  if (result.kind !== 'allow')
    return { hookEventName, decision: { behavior: 'deny', message: `afk: ${result.reason}` } };
  const acceptEdits = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };
  const updatedPermissions = result.acceptEdits ? [acceptEdits] : undefined;
  return {
    hookEventName,
    decision: { behavior: 'allow', updatedInput: updatedInput(event, result.chosen), updatedPermissions },
  };
}

async function replyTo(event: AgentEvent, result: Result): Promise<Reply> {
  switch (result.kind) {
    case 'pass':
    case 'failed':
      return {};
    case 'print':
      // Blocking a slash command shows the reason and starts no model turn.
      return { output: { decision: 'block', reason: result.text } };
    case 'instruct':
      return (await import('./deliver-instruction.ts')).deliverInstruction(result.text, event);
    default:
      if (event.kind === 'call') {
        const ending = 'endsTurn' in result &&
          result.endsTurn && { continue: false, stopReason: `afk: ${result.reason}` };
        return { output: { ...ending, hookSpecificOutput: beforeCall(event, result) } };
      }
      // Saying nothing leaves the dialog open.
      if (event.kind !== 'dialog' || result.kind === 'ask') return {};
      return { output: { hookSpecificOutput: atDialog(event, result) } };
  }
}

function withContext(reply: Reply, { kind }: AgentEvent, additionalContext: string | undefined): Reply {
  if (!additionalContext || (kind !== 'call' && kind !== 'session-start')) return reply;
  const specific = {
    hookEventName: kind === 'call' ? 'PreToolUse' : 'SessionStart',
    ...Object(reply.output?.hookSpecificOutput),
    additionalContext,
  };
  return { ...reply, output: { ...reply.output, hookSpecificOutput: specific } };
}

export const claude: Agent = {
  parse: parsePayload,
  reply: async (event, result) => withWarning(withContext(await replyTo(event, result), event, result.context), result),
  refuse: refuseByExit('PreToolUse'),
};
