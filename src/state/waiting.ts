import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { readState, statePath, writeState } from './files.ts';

// `~/.afk/run/waiting` exists only while a later event could say how a question ended. Without it, the hooks for such
// events start no Node. It is a folder with a mark for each party that waits, and goes with the last of them.

/** The daemon's one mark, for all its requests. */
export const DAEMON_MARK = 'daemon';

function markPath(home: string, name = ''): string {
  return statePath(home, 'run', 'waiting', name);
}

export function setMark(home: string, name: string, content: object = {}): void {
  writeState(markPath(home, name), content);
}

export function hasMark(home: string, name: string): boolean {
  return existsSync(markPath(home, name));
}

/** `content` is absent if the mark is damaged, or is still being written. */
export function readMarks<T extends object>(home: string): { name: string; content?: T }[] {
  const names = hasMark(home, '') ? readdirSync(markPath(home)) : [];
  return names.map((name) => ({ name, content: readState<T>(markPath(home, name)) }));
}

export function removeMark(home: string, name: string): void {
  rmSync(markPath(home, name), { force: true });
  try {
    rmdirSync(markPath(home));
  } catch {
    // Someone else still waits, or has removed it.
  }
}
