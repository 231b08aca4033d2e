import { spawnSync } from 'node:child_process';
import type { Environment } from '../../core/session.ts';
import type { AgentName } from '../agent.ts';

// Claude Code, Codex and Gemini CLI keep their hooks in JSON of the same outline.

/** One entry of a settings file's `hooks`. */
export interface Handler {
  type: string;
  name?: string;
  command?: string;
  args?: string[];
  url?: string;
  headers?: Record<string, string>;
  allowedEnvVars?: string[];
  /** Seconds, but milliseconds for Gemini CLI. */
  timeout?: number;
  onFailure?: 'block';
  statusMessage?: string;
  async?: boolean;
  asyncRewake?: boolean;
  rewakeSummary?: string;
  rewakeMessage?: string;
}

interface HandlerGroup {
  matcher?: string;
  hooks: Handler[];
}

/** Keyed by event. */
export type Hooks = Record<string, HandlerGroup[]>;

/** How long an agent's program, or a hook that is being tried, gets to answer. */
export const PATIENCE = 30_000;

const PIN = '~/.afk/hook.sh';

export const INSTALL_HINT = 'To install it, run `npm ci && npm install -g --install-links .` in a clone of afk.';

/** What the hook before a call says where afk is missing. */
export const CANNOT_CHECK = `afk checks this call against a policy, but afk is not on PATH. ${INSTALL_HINT}`;

/** A shell command that ends the hook before Node starts, unless a request waits that the event could settle. */
export const EXIT_UNLESS_WAITING = '[ -e ~/.afk/run/waiting ] || exit 0';

/**
 * Shell commands that replace their shell with `afk hook`, and fall through where afk is missing.
 * `NODE_OPTIONS` is cleared since a preloaded module that prints a line would void the answer, a deny included.
 */
export function startAfk(args: string[]): string {
  return [
    `set -- ${args.join(' ')}`,
    `[ -r ${PIN} ] && . ${PIN}`,
    'command -v afk >/dev/null && NODE_OPTIONS= exec afk hook "$@"',
  ].join('; ');
}

/** Whether afk wrote this handler, under any options. A hook of the user's that merely calls afk is theirs. */
export function isOwnHandler(value: unknown): value is Handler {
  const { command, args, headers } = Object(value) as Record<string, unknown>;
  if (headers) return Object.keys(headers).some((name) => name.startsWith('x-afk-'));
  if (Array.isArray(args)) return /[\\/]afk\.cjs$/.test(String(args[0])) && args[1] === 'hook';
  return typeof command === 'string' && command.includes(`[ -r ${PIN} ] && . ${PIN};`);
}

/** The version of an agent's program on PATH; undefined if there is none that runs. */
export function clientVersion(program: AgentName, env?: Environment): string | undefined {
  // npm installs a `.cmd` file on Windows, which only a shell can start.
  const { stdout } = spawnSync(`${program} --version`, { shell: true, env, encoding: 'utf8', timeout: PATIENCE });
  return /\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0];
}
