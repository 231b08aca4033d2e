import { type Fields, isObject, optionalText } from '../../text/json.ts';
import type { Agent, AgentEvent, Reply, Result, Transport } from '../agent.ts';
import { baseEvent, INSTALLED_WAIT, parseFields, required, unhandled } from '../payload.ts';
import { clientProcess, isInteractive } from '../translate/client-process.ts';
import { mcpServers } from './mcp-servers.ts';
import { mayHaveDenyRules, textAt, userHooksPath } from './settings.ts';
import { copilotCall } from './tools.ts';

/** The events that Copilot CLI sends to the hooks in Claude Code's settings. */
const OWN_EVENTS = new Map([
  ['PreToolUse', 'preToolUse'],
  ['SessionStart', 'sessionStart'],
  ['UserPromptSubmit', 'userPromptSubmitted'],
  ['Stop', 'agentStop'],
  ['SessionEnd', 'sessionEnd'],
]);

/** Copilot CLI runs its hooks one after another, so each install would ask again. The user's speaks for all. */
function leavesToUserHook(transport: Transport): boolean {
  return !transport.via.includes('--via user') && textAt(userHooksPath(transport)).includes('--event preToolUse');
}

/** Its own payloads do not name their event, so the installed command does. */
function eventOf(fields: Fields, transport: Transport): string | undefined {
  if (transport.event) return transport.event;
  const name = OWN_EVENTS.get(String(fields.hook_event_name));
  return name === 'sessionStart' && transport.waits ? undefined : name;
}

function parse(payload: string, transport: Transport): AgentEvent | undefined {
  const fields = parseFields(payload);
  const name = eventOf(fields, transport);
  const parent = optionalText(fields.parentAgentId ?? fields.parent_agent_id);
  const ownId = optionalText(fields.session_id) ?? required(fields, 'sessionId');
  if (!name || (parent && name !== 'preToolUse')) return undefined;

  const cwd = required(fields, 'cwd');
  const place = { ...transport, startDir: cwd };
  const input = fields.toolArgs ?? fields.tool_input;
  const client = clientProcess(transport.clientPid);
  const terminal = isInteractive(client);
  const mayLeaveSandbox = isObject(input) && Object.keys(input).some((field) => /sandbox/i.test(field));
  const session = {
    agent: 'copilot',
    sessionId: parent ?? ownId,
    startDir: cwd,
    cwd,
    shell: 'bash',
    subagent: parent && (optionalText(fields.agentType) ?? 'subagent'),
  } as const;
  const base = baseEvent(transport, session, {
    terminal,
    ask: terminal,
    grant: mayLeaveSandbox || mayHaveDenyRules(client, place) ? 'never' : 'gate',
    racesDialog: false,
    takesContext: true,
    endsTurn: false,
    wake: terminal,
    longestWait: INSTALLED_WAIT,
  });
  if (!base.isProbe && leavesToUserHook(transport)) return undefined;
  switch (name) {
    case 'preToolUse': {
      const call = copilotCall(optionalText(fields.tool_name) ?? required(fields, 'toolName'), input, () =>
        mcpServers(place),
      );
      return { ...base, kind: 'call', call, subagentId: parent && ownId };
    }
    case 'sessionStart':
      return { ...base, kind: 'session-start', cause: 'new' };
    case 'userPromptSubmitted':
      return { ...base, kind: 'prompt', text: optionalText(fields.prompt) };
    case 'agentStop':
      return { ...base, kind: 'turn-end', resumes: false };
    case 'sessionEnd':
      return { ...base, kind: 'session-end', cleared: false };
    default:
      throw unhandled(name);
  }
}

function decision(permissionDecision: string, reason: string): Fields {
  return { permissionDecision, permissionDecisionReason: `afk: ${reason}` };
}

function reply({ kind, abilities }: AgentEvent, result: Result): Reply {
  if (result.kind === 'instruct') return { output: { decision: 'block', reason: result.text } };
  if (result.kind === 'failed') return { note: `afk: ${result.cause}` };
  const note = result.warning && `afk: ${result.warning}`;
  const decides = 'reason' in result && (result.kind !== 'allow' || abilities.grant === 'gate');
  if (kind !== 'call' || (!decides && !result.context)) return { note };
  return { output: { ...(decides && decision(result.kind, result.reason)), additionalContext: result.context }, note };
}

export const copilot: Agent = {
  parse,
  reply,
  // After exit code 2 the model would not hear the cause.
  refuse: (_payload, cause, { event = 'preToolUse' }) =>
    event === 'preToolUse' ? { output: decision('deny', cause) } : { note: `afk: ${cause}` },
};
