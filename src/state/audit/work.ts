import { readState, writeState } from '../files.ts';
import { sessionPath } from '../sessions.ts';
import { type AuditRecord, loggedResult } from './record.ts';
import { redactedAgain } from './redacted-again.ts';

/** What one session did, as far as its calls tell. Whether a call that ran also succeeded is not known. */
export interface SessionWork {
  session: string;
  project: string;
  calls: number;
  /** The files that it wrote or deleted, and how many more the log left out. */
  files: string[];
  moreFiles: number;
  /** The first line of each commit's message, and each push as it was typed. */
  commits: string[];
  pushes: string[];
  denied: AuditRecord[];
  /** The calls that still wait for a late answer. */
  parked: AuditRecord[];
  /** The files of which afk kept a copy. */
  kept: string[];
  lastMessage?: string;
}

function messagePath(home: string, sessionId: string): string {
  return sessionPath(home, sessionId, 'last-message.json');
}

/** The caller has redacted it. */
export function noteLastMessage(home: string, sessionId: string, text: string): void {
  writeState(messagePath(home, sessionId), { text });
}

function noWork(session: string, project: string): SessionWork {
  return {
    session,
    project,
    calls: 0,
    files: [],
    moreFiles: 0,
    commits: [],
    pushes: [],
    denied: [],
    parked: [],
    kept: [],
  };
}

/** Sorts audit records into the work of their sessions. */
export class WorkTally {
  private readonly sessions = new Map<string, SessionWork>();

  constructor(private readonly home: string) {}

  add(record: AuditRecord): void {
    const { session, project, does = {}, answer } = record;
    const work = this.sessions.get(session) ?? noWork(session, project);
    // The session that was active last comes last.
    this.sessions.delete(session);
    this.sessions.set(session, work);
    work.calls++;
    const result = loggedResult(record);
    if (result === 'denied') work.denied.push(redactedAgain(record));
    if (result === 'parked' && answer?.how === 'parked') work.parked.push(record);
    // A call that was approved late did not run. Its repeat has a line of its own.
    const wasParked = record.earlierAnswers?.some(({ how }) => how === 'parked');
    if (wasParked || (result !== 'allowed' && result !== 'passed')) return;
    work.files.push(...(does.files ?? []));
    work.moreFiles += does.moreFiles ?? 0;
    work.commits.push(...(does.commits ?? []));
    work.pushes.push(...(does.pushes ?? []));
    work.kept.push(...(record.kept?.paths ?? []));
  }

  /** The most recently active comes first. */
  all(): SessionWork[] {
    const once = (texts: string[]): string[] => [...new Set(texts)];
    return [...this.sessions.values()].reverse().map((work) => ({
      ...work,
      files: once(work.files),
      commits: once(work.commits),
      kept: once(work.kept),
      lastMessage: readState<{ text: string }>(messagePath(this.home, work.session))?.text,
    }));
  }
}
