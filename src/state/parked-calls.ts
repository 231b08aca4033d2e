import { existsSync, renameSync } from 'node:fs';
import type { Person } from '../core/person.ts';
import type { Session } from '../core/session.ts';
import type { Verdict } from '../core/verdict.ts';
import { namesIn, readState, removeWithFolder, writeState } from './files.ts';
import { sessionPath } from './sessions.ts';

// The daemon notes each parked call in its session's folder, and adds the grant when a late approval comes. So the gate
// can honour a grant with no daemon, and a rename makes sure that only one call ever gets it.

/** A late approval. It holds for one call, and only while that call has the effects that the card showed. */
export interface LateApproval {
  by: Person;
  acceptEdits?: boolean;
  until: number;
}

export interface ParkedCall {
  requestId: string;
  /** Hashes of the call, and of what it would do. */
  digest: string;
  effects: string;
  verdict: Verdict;
  grant?: LateApproval;
}

type SessionPlace = Pick<Session, 'home' | 'sessionId'>;

function parkedPath({ home, sessionId }: SessionPlace, requestId?: string): string {
  return sessionPath(home, sessionId, requestId ? `parked/${requestId}.json` : 'parked');
}

/** A grant that has been used is named for its request and for the call that used it. */
function usedNames({ home, sessionId }: SessionPlace): string[] {
  return namesIn(sessionPath(home, sessionId)).filter((name) => name.startsWith('used.'));
}

/** The folder exists only while it holds a call, so a session with none pays for one look at the disk. */
export function hasParkedCalls(session: SessionPlace): boolean {
  return existsSync(parkedPath(session));
}

export function parkedCalls(session: SessionPlace): ParkedCall[] {
  const names = namesIn(parkedPath(session));
  return names.flatMap((name) => readState<ParkedCall>(parkedPath(session, name.replace(/\.json$/, ''))) ?? []);
}

/** Does nothing once the request's grant has been used, so that a daemon which repeats itself grants nothing twice. */
export function noteParkedCall(session: SessionPlace, call: ParkedCall): void {
  if (usedNames(session).some((name) => name.startsWith(`used.${call.requestId}.`))) return;
  writeState(parkedPath(session, call.requestId), call);
}

export function forgetParkedCall(session: SessionPlace, requestId: string): void {
  removeWithFolder(parkedPath(session, requestId));
}

/** Gives a grant to the call with this audit id, unless another call was quicker. */
export function useGrant(session: SessionPlace, requestId: string, auditId: string): void {
  try {
    renameSync(
      parkedPath(session, requestId),
      sessionPath(session.home, session.sessionId, `used.${requestId}.${auditId}`),
    );
    forgetParkedCall(session, requestId);
  } catch {
    // `grantUsedBy` then tells whether it was this call's twin that took it.
  }
}

export function grantUsedBy(session: SessionPlace, auditId: string): ParkedCall | undefined {
  const name = usedNames(session).find((each) => each.endsWith(`.${auditId}`));
  return name ? readState<ParkedCall>(sessionPath(session.home, session.sessionId, name)) : undefined;
}
