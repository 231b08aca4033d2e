import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Session, Workspace } from '../../core/session.ts';
import { claudeFolder } from './settings-files.ts';

/** The status file that Claude Code keeps for each process. It is not documented. Throws if it cannot be read. */
export function readStatusFile(workspace: Workspace, pid: number): Record<string, unknown> {
  return JSON.parse(readFileSync(join(claudeFolder(workspace), 'sessions', `${pid}.json`), 'utf8'));
}

/** Whether a session's terminal shows a dialog, and since when that has been so. Undefined if that cannot be told. */
export function dialogState(
  session: Workspace & Pick<Session, 'sessionId' | 'pid'>,
): { isOpen: boolean; since: number } | undefined {
  try {
    const { sessionId, status, statusUpdatedAt: since } = readStatusFile(session, session.pid ?? 0);
    const isKnown = status === 'waiting' || status === 'busy' || status === 'idle';
    if (!isKnown || sessionId !== session.sessionId || typeof since !== 'number') return undefined;
    return { isOpen: status === 'waiting', since };
  } catch {
    return undefined;
  }
}
