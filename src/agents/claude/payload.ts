import type { Call } from '../../core/action.ts';
import type { Fields } from '../../text/json.ts';
import { isObject, objectsIn, optionalText } from '../../text/json.ts';
import { messageOf, UserError } from '../../user-error.ts';
import { callOf } from './tools.ts';

export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

interface BaseEvent {
  sessionId: string;
  cwd: string;
  transcriptPath?: string;
  promptId?: string;
  permissionMode?: string;
  /** Set inside a subagent. */
  agentId?: string;
  agentType?: string;
}

export interface CallEvent extends BaseEvent {
  name: 'PreToolUse' | 'PermissionRequest';
  call: Call;
  /** PermissionRequest has none. */
  toolUseId?: string;
}

/** Calls that are over. A batch also lists the ones that were refused. */
export interface CallsDoneEvent extends BaseEvent {
  name: 'PostToolUse' | 'PostToolUseFailure' | 'PostToolBatch';
  toolUseIds: string[];
  /** How long the call ran, in milliseconds. */
  duration: number;
}

export type SessionEvent = BaseEvent &
  (
    | { name: 'SessionStart'; source?: string }
    | { name: 'SessionEnd'; reason?: string }
    /** `prompt` is absent when a background task, not a person, started the turn. */
    | { name: 'UserPromptSubmit'; prompt?: string }
    | { name: 'UserPromptExpansion'; command: string }
    | { name: 'Stop'; message?: string; subagentsRunning: boolean }
    | { name: 'StopFailure'; error: string; message?: string }
  );

export type HookEvent = CallEvent | CallsDoneEvent | SessionEvent | { name: 'other'; actual: string };

export function payloadTooLarge(): UserError {
  return new UserError(`the hook payload is larger than ${MAX_PAYLOAD_BYTES / 1024 / 1024} MiB`);
}

function required(fields: Fields, key: string): string {
  const value = optionalText(fields[key]);
  if (value === undefined) throw new UserError(`the hook payload has no \`${key}\``);
  return value;
}

function parseFields(text: string): Fields {
  let fields: unknown;
  try {
    fields = JSON.parse(text.trimStart());
  } catch (error) {
    // V8 quotes the text around the fault, which may be a secret.
    throw new UserError(`the hook payload is not JSON (${messageOf(error).replace(/, \S*".*/s, '')})`);
  }
  if (!isObject(fields)) throw new UserError('the hook payload is not a JSON object');
  return fields;
}

/** Throws a `UserError` for a payload that lacks what a verdict depends on. Unknown fields are ignored. */
export function parsePayload(text: string): HookEvent {
  const fields = parseFields(text);
  const name = required(fields, 'hook_event_name');
  const base = (): BaseEvent => ({
    sessionId: required(fields, 'session_id'),
    cwd: required(fields, 'cwd'),
    transcriptPath: optionalText(fields.transcript_path),
    promptId: optionalText(fields.prompt_id),
    permissionMode: optionalText(fields.permission_mode),
    agentId: optionalText(fields.agent_id),
    agentType: optionalText(fields.agent_type),
  });
  const message = optionalText(fields.last_assistant_message);
  switch (name) {
    case 'PreToolUse':
    case 'PermissionRequest': {
      const tool = required(fields, 'tool_name');
      if (!isObject(fields.tool_input)) throw new UserError('the hook payload has no `tool_input`');
      return {
        ...base(),
        name,
        call: callOf({ tool, input: fields.tool_input }),
        toolUseId: optionalText(fields.tool_use_id),
      };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
    case 'PostToolBatch': {
      const calls = name === 'PostToolBatch' ? objectsIn(fields.tool_calls) : [fields];
      return {
        ...base(),
        name,
        toolUseIds: calls.flatMap((call) => optionalText(call.tool_use_id) ?? []),
        duration: Number(fields.duration_ms) || 0,
      };
    }
    case 'SessionStart':
      return { ...base(), name, source: optionalText(fields.source) };
    case 'SessionEnd':
      return { ...base(), name, reason: optionalText(fields.reason) };
    case 'UserPromptSubmit': {
      const prompt = optionalText(fields.prompt);
      return { ...base(), name, prompt: prompt?.startsWith('<task-notification>') ? undefined : prompt };
    }
    case 'UserPromptExpansion':
      return { ...base(), name, command: optionalText(fields.command_name) ?? '' };
    case 'Stop': {
      const subagentsRunning = objectsIn(fields.background_tasks).some((task) => task.type === 'subagent');
      return { ...base(), name, message, subagentsRunning };
    }
    case 'StopFailure':
      return { ...base(), name, error: optionalText(fields.error) ?? 'unknown', message };
    default:
      return { name: 'other', actual: name };
  }
}

export type EventNamed<Name extends SessionEvent['name']> = Extract<SessionEvent, { name: Name }>;
