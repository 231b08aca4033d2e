import { closeSync, fstatSync, readSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { UNKNOWN } from '../core/effect.ts';
import type { Environment, Session } from '../core/session.ts';
import type { Rule } from '../decide/rule.ts';
import { namesIn, openForAppend, readState, statePath, writeState } from './files.ts';
import { isRunning, type ProcessId, processId } from './process.ts';

/** A session, as of its start or its latest prompt. */
export interface SessionRecord extends Omit<Session, 'pid'> {
  root: string;
  /** The latest prompt, shortened and redacted, and its id. */
  task?: string;
  turn?: string;
  /** The agent's processes. There are several when a session is continued while it still runs. */
  processes?: ProcessId[];
  /** What its commands inherit, for a hook that cannot see that. Most values are `UNKNOWN`. */
  variables?: Record<string, string>;
  lastSeen: number;
  ended?: boolean;
}

/** For a session whose process is not known, or runs where this one cannot see it. */
const PRESUMED_OVER_AFTER = 24 * 3_600_000;
/** An ended session can be resumed, and then still has the denies that it had. Agents keep theirs about as long. */
const KEPT_FOR = 30 * 24 * 3_600_000;
/** The files that are removed when a session ends. Resuming it does not bring them back. */
const [RULES, JOURNAL] = ['rules.json', 'journal.jsonl'];

export function sessionPath(home: string, sessionId: string, file = ''): string {
  const name = sessionId.slice(0, 80).replace(/[^a-zA-Z\d-]/g, (character) => `_${character.charCodeAt(0)}`);
  return statePath(home, 'sessions', name, file);
}

export function readSession(home: string, sessionId: string): SessionRecord | undefined {
  return readState(sessionPath(home, sessionId, 'session.json'));
}

/** What a session's commands inherit. Without a record, `names` are unknown. */
export function recordedVariables(
  { home, sessionId }: Pick<Session, 'home' | 'sessionId'>,
  names: string[],
): Environment {
  return readSession(home, sessionId)?.variables ?? Object.fromEntries(names.map((name) => [name, UNKNOWN]));
}

function writeSession(record: SessionRecord): void {
  writeState(sessionPath(record.home, record.sessionId, 'session.json'), record);
}

function otherProcesses({ processes = [] }: Pick<SessionRecord, 'processes'>, pid: number | undefined): ProcessId[] {
  const own = processId(pid ?? 0);
  return processes.filter(
    (each) => isRunning(each) !== false && (each.pid !== own.pid || each.namespace !== own.namespace),
  );
}

/** Notes that a session is alive. While another of its processes runs, that one's folders stay the session's. */
export function checkIn(
  { pid, ...session }: Session,
  news: Pick<SessionRecord, 'root' | 'task' | 'turn' | 'variables'>,
): void {
  const earlier = readSession(session.home, session.sessionId);
  const others = otherProcesses(earlier ?? {}, pid);
  writeSession({
    ...(earlier && others.length > 0 ? earlier : { ...session, root: news.root, variables: news.variables }),
    task: news.task ?? earlier?.task,
    turn: news.turn,
    processes: pid ? [...others, processId(pid)] : others,
    lastSeen: Date.now(),
  });
}

/** Returns false if the session lives on in another process. */
export function endSession({ pid, ...session }: Session): boolean {
  const { home, sessionId } = session;
  const record: SessionRecord = readSession(home, sessionId) ?? { ...session, root: session.startDir, lastSeen: 0 };
  const processes = otherProcesses(record, pid);
  const ended = !pid || processes.length === 0;
  if (ended) for (const file of [RULES, JOURNAL]) rmSync(sessionPath(home, sessionId, file), { force: true });
  writeSession({ ...record, processes, ended, task: ended ? undefined : record.task });
  return ended;
}

/** What Allow All saved for this session only, keyed by the request that each came from. */
function learnedRules(home: string, sessionId: string): Record<string, Rule[]> {
  return readState<{ learned: Record<string, Rule[]> }>(sessionPath(home, sessionId, RULES))?.learned ?? {};
}

export function sessionRules(home: string, sessionId: string): Rule[] {
  return Object.values(learnedRules(home, sessionId)).flat();
}

/** Only the daemon calls this, so it needs no lock. */
export function setSessionRules(home: string, sessionId: string, requestId: string, rules: Rule[]): void {
  const learned = { ...learnedRules(home, sessionId), [requestId]: rules };
  writeState(sessionPath(home, sessionId, RULES), { learned });
}

/**
 * The last `bytes` of a session's journal, oldest first, after `added` has been appended. Appends have one order, so
 * hooks that run at once agree on which came first. Without a writable disk the journal is empty.
 */
export function readJournal<Line extends object>({ home, sessionId }: Session, bytes: number, added?: Line): Line[] {
  let file: number | undefined;
  try {
    file = openForAppend(sessionPath(home, sessionId, JOURNAL));
    if (added) writeSync(file, `${JSON.stringify(added)}\n`);
    const start = Math.max(0, fstatSync(file).size - bytes);
    const buffer = Buffer.allocUnsafe(bytes);
    const lines = buffer.toString('utf8', 0, readSync(file, buffer, 0, bytes, start)).split('\n');
    // The first line may start before the part that was read, and the last may still be being written.
    return JSON.parse(`[${lines.slice(start > 0 ? 1 : 0, -1).join()}]`);
  } catch {
    return [];
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function storedSessions(home: string): { folder: string; record?: SessionRecord; age: number; live: boolean }[] {
  const parent = statePath(home, 'sessions');
  return namesIn(parent).map((name) => {
    const folder = join(parent, name);
    const record = readState<SessionRecord>(join(folder, 'session.json'));
    const age = Date.now() - (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    const states = record?.processes?.map(isRunning) ?? [];
    const isUncertain = states.length === 0 || states.includes(undefined);
    return {
      folder,
      record,
      age,
      live: !record?.ended && (states.includes(true) || (isUncertain && age < PRESUMED_OVER_AFTER)),
    };
  });
}

/** The most recently used comes first. */
export function liveSessions(home: string): SessionRecord[] {
  return storedSessions(home)
    .flatMap(({ record, live }) => (live && record ? [record] : []))
    .sort((a, b) => b.lastSeen - a.lastSeen);
}

/** Ends the sessions that died without a word, and forgets those that nobody will resume. */
export function tidySessions(home: string): void {
  for (const { folder, record, age, live } of storedSessions(home)) {
    if (live) continue;
    if (age > KEPT_FOR) rmSync(folder, { recursive: true, force: true });
    else if (record && !record.ended) endSession({ ...record, home });
  }
}

/** A session that afk has no record of, since it began before afk was installed, counts as live. */
export function isLive(home: string, sessionId: string): boolean {
  return !readSession(home, sessionId) || liveSessions(home).some((record) => record.sessionId === sessionId);
}
