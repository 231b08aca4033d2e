import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../core/session.ts';
import { readState, statePath, writeState } from '../state/files.ts';

// The guard names the usual places of the files that can switch an agent's hooks off. Variables move those files, and
// neither the daemon nor another agent's hook sees the variables, so each move that afk has seen is kept in a list.

const PLUGINS = ['plugin', 'plugins'];

/** For each variable, those files below the path that it holds. */
const MOVED_BY: Record<string, string[]> = {
  CLAUDE_CONFIG_DIR: ['settings.json', 'plugins', '.claude.json'],
  CODEX_HOME: ['hooks.json', 'config.toml'],
  GEMINI_CLI_HOME: ['.gemini/settings.json', '.gemini/trustedFolders.json'],
  COPILOT_HOME: ['hooks', 'settings.json', 'config.json'],
  XDG_CONFIG_HOME: PLUGINS.map((folder) => `opencode/${folder}`),
  OPENCODE_CONFIG_DIR: PLUGINS,
};

type Move = [variable: string, folder: string];

export function movesFile(home: string): string {
  return statePath(home, 'moved-settings.json');
}

function movesIn(file: string): Move[] {
  return readState<{ moves: Move[] }>(file)?.moves ?? [];
}

/** The files that the guard has to cover besides the usual ones. */
export function movedSettings(file: string): string[] {
  return movesIn(file).flatMap(([variable, folder]) => (MOVED_BY[variable] ?? []).map((name) => join(folder, name)));
}

/** Adds the moves that `env` makes, and then drops those whose folder has gone. */
export function noteMovedSettings(home: string, env: Environment): void {
  const known = movesIn(movesFile(home));
  const fresh = Object.keys(MOVED_BY)
    .flatMap((variable): Move[] => (env[variable] ? [[variable, resolve(env[variable])]] : []))
    .filter((move) => !known.some((each) => each.join() === move.join()));
  if (fresh.length === 0) return;
  writeState(movesFile(home), { moves: [...known.filter(([, folder]) => existsSync(folder)), ...fresh] });
}
