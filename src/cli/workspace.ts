import { settingsIn } from '../agents/claude/settings-files.ts';
import type { Workspace } from '../core/session.ts';
import type { Examined } from '../doctor/diagnosis.ts';
import { homeFolder } from '../state/files.ts';
/** The workspace of a session that would be started from this terminal. */
export function workspaceHere(startDir: string = process.cwd()): Workspace {
  return { home: homeFolder(), startDir, configDir: settingsIn(process.env).configDir };
}

/** The same, with the variables by which the agents find their files. */
export function placeHere(): Examined {
  return { ...workspaceHere(), env: process.env };
}
