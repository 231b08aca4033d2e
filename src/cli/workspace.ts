import type { StartPlace } from '../agents/agent.ts';
import { settingsIn } from '../agents/claude/settings-files.ts';
import type { Workspace } from '../core/session.ts';
import { homeFolder } from '../state/files.ts';

/** The workspace of a session that would be started from this terminal. */
export function workspaceHere(startDir: string = process.cwd()): Workspace {
  return { home: homeFolder(), startDir, configDir: settingsIn(process.env).configDir };
}

/** The same, with the variables by which the agents find their files. */
export function placeHere(): StartPlace {
  return { ...workspaceHere(), env: process.env };
}
