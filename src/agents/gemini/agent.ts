import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Call } from '../../core/action.ts';
import { type Fields, isObject, optionalText } from '../../text/json.ts';
import { UserError } from '../../user-error.ts';
import {
  type Abilities,
  type Agent,
  type AgentEvent,
  HOOK_TIMEOUT_SECONDS,
  type Reply,
  type Result,
  type Transport,
} from '../agent.ts';
import { baseEvent, INSTALLED_WAIT, parseFields, refuseByExit, required, unhandled, withWarning } from '../payload.ts';
import { clientProcess, isInteractive } from '../translate/client-process.ts';
import { mcpCall } from '../translate/tool-table.ts';
import { folderOf, geminiCall, spellings, withoutOrdering } from './tools.ts';

/** Given a relative path that does not exist, `replace` looks for any file whose path ends like it. */
function requireExactPath(input: unknown, cwd: string): void {
  const { file_path: path, old_string: before } = isObject(input) ? input : {};
  if (typeof path !== 'string' || isAbsolute(path) || before === '') return;
  if (spellings(path).some((each) => existsSync(resolve(cwd, each)))) return;
  throw new UserError('there is no such file, and Gemini CLI would pick another: give the full path');
}

function callIn(fields: Fields, cwd: string): Call {
  const name = required(fields, 'tool_name');
  const { mcp_context: mcp, tool_input: input } = fields;
  if (isObject(mcp)) return mcpCall(required(mcp, 'server_name'), required(mcp, 'tool_name'), withoutOrdering(input));
  if (name === 'replace') requireExactPath(input, cwd);
  return geminiCall(name, input);
}

/** Only a question needs to know of a terminal, and on macOS finding out starts `ps`. So it is done on first use. */
function abilitiesOf({ env, clientPid, event }: Transport): Abilities {
  let isAtTerminal: boolean | undefined;
  return {
    get terminal() {
      isAtTerminal ??= env.CI !== 'true' && env.GITHUB_ACTIONS !== 'true' && isInteractive(clientProcess(clientPid));
      return isAtTerminal;
    },
    // Without its terminal UI, Gemini CLI hangs on an `ask`.
    get ask() {
      return this.terminal;
    },
    get wake() {
      return this.terminal;
    },
    grant: 'never',
    racesDialog: false,
    takesContext: false,
    endsTurn: true,
    // An entry that was copied from Claude Code's settings has a timeout in seconds, which is read as milliseconds.
    longestWait: event ? INSTALLED_WAIT : HOOK_TIMEOUT_SECONDS,
  };
}

function parse(payload: string, transport: Transport): AgentEvent {
  const fields = parseFields(payload);
  const name = required(fields, 'hook_event_name');
  const startDir = required(fields, 'cwd');
  const session = {
    agent: 'gemini',
    sessionId: required(fields, 'session_id'),
    startDir,
    cwd: folderOf(String(fields.tool_name), fields.tool_input, startDir),
    shell: 'bash',
  } as const;
  const base = baseEvent(transport, session, abilitiesOf(transport));
  switch (name) {
    case 'BeforeTool':
      return { ...base, kind: 'call', call: callIn(fields, startDir) };
    case 'SessionStart':
      return { ...base, kind: 'session-start', cause: fields.source === 'clear' ? 'clear' : 'new' };
    case 'BeforeAgent':
      return { ...base, kind: 'prompt', text: optionalText(fields.prompt) };
    case 'AfterAgent':
      return { ...base, kind: 'turn-end', message: optionalText(fields.prompt_response), resumes: false };
    case 'SessionEnd':
      return { ...base, kind: 'session-end', cleared: fields.reason === 'clear' };
    default:
      throw unhandled(name);
  }
}

/** An `allow` changes nothing in Gemini CLI, so none is sent. */
function replyTo(result: Result): Reply {
  if (result.kind === 'instruct') return { output: { decision: 'deny', reason: result.text } };
  if (result.kind !== 'deny' && result.kind !== 'ask') return {};
  const reason = `afk: ${result.reason}`;
  const ending = result.endsTurn && { continue: false, stopReason: reason };
  const systemMessage = result.kind === 'ask' ? reason : undefined;
  return { output: { ...ending, decision: result.kind, reason, systemMessage } };
}

export const gemini: Agent = {
  parse,
  reply: (_event, result) => withWarning(replyTo(result), result),
  refuse: refuseByExit('BeforeTool'),
};
