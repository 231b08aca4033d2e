import type { ShellDialect } from '../core/action.ts';
import type { Environment, Session, Workspace } from '../core/session.ts';
import { findRepository } from '../effects/repository.ts';
import { type Fields, isObject, optionalText } from '../text/json.ts';
import { messageOf, UserError } from '../user-error.ts';
import {
  type Abilities,
  type Agent,
  type BaseEvent,
  HOOK_TIMEOUT_SECONDS,
  type Reply,
  type Result,
  type Transport,
} from './agent.ts';
import { settingsIn } from './claude/settings-files.ts';

// What the adapters have in common.

/** The session that `afk doctor` sends its calls from. */
export const PROBE_SESSION = 'doctor';

export function required(fields: Fields, key: string): string {
  const value = optionalText(fields[key]);
  if (value === undefined) throw new UserError(`the hook payload has no \`${key}\``);
  return value;
}

export function parseFields(text: string): Fields {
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

export function unhandled(event: string): UserError {
  return new UserError(`ignored the event \`${event}\`, which it does not handle`);
}

export function loginShell({ SHELL }: Environment): ShellDialect {
  return settingsIn({ SHELL }).shell;
}

/** How long an agent waits for the hooks that `afk install` writes, in milliseconds. */
export const INSTALLED_WAIT: number = HOOK_TIMEOUT_SECONDS * 1000;

/**
 * What every event holds, for the agents other than Claude Code. Claude Code's own permissions are a layer of the policy
 * under every agent, so its folder is part of each session.
 */
export function baseEvent(transport: Transport, session: Omit<Session, 'home'>, abilities: Abilities): BaseEvent {
  const { home, env, clientPid } = transport;
  return {
    session: { ...session, home, configDir: settingsIn(env).configDir, pid: clientPid },
    abilities,
    // These agents wait for every hook, even for an entry that Claude Code would run in the background.
    transport: { ...transport, waits: false },
    isRun: false,
    // A repository can set the variable, but not the session's id.
    isProbe: env.AFK_PROBE === '1' && session.sessionId === PROBE_SESSION,
  };
}

/** Adds the result's warning, which is for the user alone. If afk failed, the reply is only a note of the cause. */
export function withWarning(reply: Reply, result: Result): Reply {
  const { warning } = result;
  if (result.kind === 'failed') return { note: `afk: ${result.cause}` };
  return warning ? { ...reply, output: { ...reply.output, systemMessage: `afk: ${warning}` } } : reply;
}

/** Blocks whatever may be the `gate` event. On other events, exit code 2 would swallow a prompt or start a turn. */
export function refuseByExit(gate: string): Agent['refuse'] {
  return (payload, cause, { event }) => {
    const mayBeGate = event ? event === gate : !payload.includes('"hook_event_name"') || payload.includes(gate);
    return { note: `afk: ${cause}`, interrupts: mayBeGate };
  };
}

export function projectRoot({ startDir }: Workspace): string {
  return findRepository(startDir)?.root ?? startDir;
}
