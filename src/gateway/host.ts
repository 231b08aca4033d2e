import { basename, dirname } from 'node:path';
import type { CallEvent, SessionEvent } from '../agents/claude/payload.ts';
import { type Mode, modeOf } from '../state/modes.ts';
import { readSession } from '../state/sessions.ts';

/** What a transport knows besides the payload. */
export interface Host {
  home: string;
  /** The command hook's environment, or what the HTTP headers carry of it. */
  env: Record<string, string | undefined>;
  /** Names the wiring, to tell two installs apart. */
  via: string;
  /** This entry runs in the background and may wait for an instruction. */
  waits: boolean;
  /** When Claude Code started the hook, in epoch milliseconds. */
  startedAt: number;
  /** Gives a signal that aborts when Claude Code hangs up. A command hook is killed instead. */
  hangUp?(): AbortSignal;
}

export function isRunner({ env }: Host): boolean {
  return env.AFK_RUN === '1';
}

/** False in `claude -p`, the SDK and the tmux runner, where nobody would see a dialog. */
export function hasTerminal(host: Host): boolean {
  const { CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entrypoint } = host.env;
  return !isRunner(host) && (attended ? attended !== '0' : !entrypoint?.startsWith('sdk'));
}

/** An application built on the SDK has no terminal, but may answer prompts itself. */
export function canPrompt(host: Host): boolean {
  return hasTerminal(host) || (!isRunner(host) && /^sdk-(?!cli$)/.test(host.env.CLAUDE_CODE_ENTRYPOINT ?? ''));
}

export function modeFor(host: Host, sessionId: string, startDir: string): Mode {
  return isRunner(host) ? 'on' : modeOf(host.home, { sessionId, startDir });
}

/** Where the session started, which decides its policy. `cwd` is no guide, since it follows `cd`. */
export function startFolder({ sessionId, cwd, transcriptPath }: CallEvent | SessionEvent, host: Host): string {
  const known = host.env.CLAUDE_PROJECT_DIR || readSession(host.home, sessionId)?.startDir;
  if (known) return known;
  // A transcript's folder is named for the start folder, with a dash for everything but letters and digits.
  const name = transcriptPath && basename(dirname(transcriptPath));
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (folder.replace(/[^a-zA-Z\d]/g, '-') === name) return folder;
  }
  return cwd;
}
