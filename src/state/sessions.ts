import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Rule } from '../decide/rule.ts';
import { readState, statePath, writeState } from './files.ts';
import { isAlive } from './lock.ts';

/** A Claude Code session, as of its start or its latest prompt. */
export interface Session {
  sessionId: string;
  root: string;
  startDir: string;
  /** The latest prompt, shortened and redacted. */
  task?: string;
  promptId?: string;
  /** Claude Code's process. */
  pid?: number;
  lastSeen: number;
}

/** For a session that ended without a word, and whose process is not known. */
const PRESUMED_OVER_AFTER = 24 * 3_600_000;

export function sessionPath(home: string, sessionId: string, file = ''): string {
  const name = sessionId.slice(0, 80).replace(/[^a-zA-Z\d-]/g, (character) => `_${character.charCodeAt(0)}`);
  return statePath(home, 'sessions', name, file);
}

export function readSession(home: string, sessionId: string): Session | undefined {
  return readState(sessionPath(home, sessionId, 'session.json'));
}

export function writeSession(home: string, session: Session): void {
  writeState(sessionPath(home, session.sessionId, 'session.json'), session);
}

/** What Allow All saved for this session only, keyed by the request that each came from. */
function learnedRules(home: string, sessionId: string): Record<string, Rule[]> {
  return readState<{ learned: Record<string, Rule[]> }>(sessionPath(home, sessionId, 'rules.json'))?.learned ?? {};
}

export function sessionRules(home: string, sessionId: string): Rule[] {
  return Object.values(learnedRules(home, sessionId)).flat();
}

/** Only the daemon calls this, so it needs no lock. */
export function setSessionRules(home: string, sessionId: string, requestId: string, rules: Rule[]): void {
  const learned = { ...learnedRules(home, sessionId), [requestId]: rules };
  writeState(sessionPath(home, sessionId, 'rules.json'), { learned });
}

export function removeSession(home: string, sessionId: string): void {
  rmSync(sessionPath(home, sessionId), { recursive: true, force: true });
}

function storedSessions(home: string): { folder: string; session?: Session; live: boolean }[] {
  const parent = statePath(home, 'sessions');
  return (existsSync(parent) ? readdirSync(parent) : []).map((name) => {
    const folder = join(parent, name);
    const session = readState<Session>(join(folder, 'session.json'));
    const changed = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return { folder, session, live: session?.pid ? isAlive(session.pid) : Date.now() - changed < PRESUMED_OVER_AFTER };
  });
}

/** The most recently used comes first. */
export function liveSessions(home: string): Session[] {
  return storedSessions(home)
    .flatMap(({ session, live }) => (live && session ? [session] : []))
    .sort((a, b) => b.lastSeen - a.lastSeen);
}

export function removeDeadSessions(home: string): void {
  for (const { folder, live } of storedSessions(home)) if (!live) rmSync(folder, { recursive: true, force: true });
}
