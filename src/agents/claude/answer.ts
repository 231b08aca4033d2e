import type { CallEvent } from './payload.ts';

/** The `timeout` of every hook entry that can wait for a person. */
export const HOOK_TIMEOUT_SECONDS = 86_400;

/** What a hook tells Claude Code. Empty means no opinion. */
export interface Reply {
  /** For stdout, or the body of the HTTP response. */
  output?: Record<string, unknown>;
  /** For stderr. */
  note?: string;
  /** Exit code 2: it blocks a call, and from an `asyncRewake` hook it wakes the session with `note`. */
  interrupts?: boolean;
}

export interface Approval {
  /** Claude Code ignores a bare allow of a question or a plan. */
  updatedInput?: Record<string, unknown>;
  acceptEdits?: boolean;
}

function specific(hookEventName: CallEvent['name'], fields: Record<string, unknown>): Reply {
  return { output: { hookSpecificOutput: { hookEventName, ...fields } } };
}

function permissionDecision(decision: string, reason: string, fields?: Record<string, unknown>): Reply {
  return specific('PreToolUse', {
    permissionDecision: decision,
    permissionDecisionReason: `afk: ${reason}`,
    ...fields,
  });
}

export function allow(event: CallEvent['name'], reason: string, { updatedInput, acceptEdits }: Approval = {}): Reply {
  if (event === 'PreToolUse') return permissionDecision('allow', reason, { updatedInput });
  const updatedPermissions = acceptEdits
    ? [{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }]
    : undefined;
  return specific(event, { decision: { behavior: 'allow', updatedInput, updatedPermissions } });
}

export function deny(event: CallEvent['name'], reason: string): Reply {
  if (event === 'PreToolUse') return permissionDecision('deny', reason);
  return specific(event, { decision: { behavior: 'deny', message: `afk: ${reason}` } });
}

/** Opens the terminal's dialog, or leaves it open. */
export function prompt(event: CallEvent['name'], reason: string): Reply {
  return event === 'PreToolUse' ? permissionDecision('ask', reason) : {};
}

/** Adds a line that the user sees and the model does not. */
export function withWarning(reply: Reply, line: string): Reply {
  return { ...reply, output: { ...reply.output, systemMessage: `afk: ${line}` } };
}

/** Answers a slash command with no model turn. */
export function commandResult(text: string): Reply {
  return { output: { decision: 'block', reason: text } };
}
