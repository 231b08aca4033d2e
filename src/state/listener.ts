import { readState, writeState } from './files.ts';
import { isRunning, type ProcessId, processId } from './process.ts';
import { readSession, sessionPath } from './sessions.ts';

/** The hook that waits beside an idle session, and can wake it. The latest one replaces the others. */
interface Listener extends ProcessId {
  /** The turn that had ended, and when. */
  turn?: string;
  since: number;
}

const FILE = 'listener.json';

export function becomeListener(
  home: string,
  sessionId: string,
  { turn, since }: Omit<Listener, keyof ProcessId>,
): void {
  writeState(sessionPath(home, sessionId, FILE), { ...processId(process.pid), turn, since });
}

/** The pid of the session's listener. Undefined if it has none, or has gone back to work. */
export function listenerOf(home: string, sessionId: string): number | undefined {
  const listener = readState<Listener>(sessionPath(home, sessionId, FILE));
  if (!listener || isRunning(listener) === false) return undefined;
  const record = readSession(home, sessionId);
  const hasMovedOn = record && (record.ended || (record.turn !== listener.turn && record.lastSeen > listener.since));
  return hasMovedOn ? undefined : listener.pid;
}
