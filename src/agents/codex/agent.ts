import { optionalText } from '../../text/json.ts';
import { UserError } from '../../user-error.ts';
import type { Agent, AgentEvent, Reply, Result, Transport } from '../agent.ts';
import { headOf } from '../history/head.ts';
import {
  baseEvent,
  INSTALLED_WAIT,
  loginShell,
  parseFields,
  refuseByExit,
  required,
  unhandled,
  withWarning,
} from '../payload.ts';
import { codexCall } from './tools.ts';

/** Only the transcript's first line tells `codex exec` from the terminal UI. */
function hasTerminal(transcript: string | undefined): boolean {
  return transcript !== undefined && /"originator":"(?!codex_exec|codex_sdk)/.test(headOf(transcript));
}

function parse(payload: string, transport: Transport): AgentEvent {
  const fields = parseFields(payload);
  const name = required(fields, 'hook_event_name');
  const terminal = hasTerminal(optionalText(fields.transcript_path));
  const cwd = required(fields, 'cwd');
  const session = {
    agent: 'codex',
    sessionId: required(fields, 'session_id'),
    // The model chooses `cwd`, so it must not choose the policy. The hook itself starts in the session's folder.
    startDir: transport.cwd?.() ?? cwd,
    cwd,
    shell: loginShell(transport.env),
    permissionMode: optionalText(fields.permission_mode),
    subagent: fields.agent_id ? (optionalText(fields.agent_type) ?? 'subagent') : undefined,
  };
  const base = {
    ...baseEvent(transport, session, {
      terminal,
      ask: false,
      grant: 'dialog',
      racesDialog: false,
      takesContext: true,
      endsTurn: false,
      wake: terminal,
      longestWait: INSTALLED_WAIT,
    }),
    turn: optionalText(fields.turn_id),
  };
  const callId = optionalText(fields.tool_use_id);
  switch (name) {
    case 'PreToolUse':
    case 'PermissionRequest': {
      if (fields.tool_target_is_remote)
        throw new UserError('this call acts on another machine, whose files afk cannot see');
      const call = codexCall(required(fields, 'tool_name'), fields.tool_input, session.shell);
      const event = { ...base, call, callId, subagentId: optionalText(fields.agent_id) };
      if (name === 'PreToolUse') return { ...event, kind: 'call' };
      // The payload does not tell a way out of the sandbox from any other prompt. MCP servers run outside it anyway.
      return { ...event, kind: 'dialog', leavesSandbox: call.action.kind !== 'mcp' };
    }
    case 'PostToolUse':
      return { ...base, kind: 'calls-done', callIds: callId ? [callId] : [], ran: true };
    case 'SessionStart':
      return { ...base, kind: 'session-start', cause: fields.source === 'compact' ? 'compact' : 'new' };
    case 'UserPromptSubmit':
      return { ...base, kind: 'prompt', text: fields.agent_id ? undefined : optionalText(fields.prompt) };
    case 'Stop':
      return { ...base, kind: 'turn-end', message: optionalText(fields.last_assistant_message), resumes: false };
    case 'SessionEnd':
      return { ...base, kind: 'session-end', cleared: false };
    default:
      throw unhandled(name);
  }
}

/** Codex takes `allow` and `ask` for a failure of the hook. So an allow is silence, and whatever else is a deny. */
function beforeCall(result: Result): Reply {
  const stops = result.kind === 'deny' || result.kind === 'ask';
  if (!stops && !result.context) return {};
  const denial = stops && { permissionDecision: 'deny', permissionDecisionReason: `afk: ${result.reason}` };
  return {
    output: { hookSpecificOutput: { hookEventName: 'PreToolUse', ...denial, additionalContext: result.context } },
  };
}

function replyTo(event: AgentEvent, result: Result): Reply {
  if (event.kind === 'call') return beforeCall(result);
  if (result.kind === 'instruct') return { output: { decision: 'block', reason: result.text } };
  if (event.kind !== 'dialog' || (result.kind !== 'allow' && result.kind !== 'deny')) return {};
  const decision = { behavior: result.kind, message: result.kind === 'deny' ? `afk: ${result.reason}` : undefined };
  return { output: { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } } };
}

export const codex: Agent = {
  parse,
  reply: (event, result) => withWarning(replyTo(event, result), result),
  refuse: refuseByExit('PreToolUse'),
};
