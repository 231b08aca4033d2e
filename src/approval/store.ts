import { randomInt } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scrub } from '../secrets/scrub.ts';
import { readState, removeWithFolder, statePath, writeState } from '../state/files.ts';
import { cut } from '../text/visible.ts';
import { messageOf } from '../user-error.ts';
import type { Request } from './request.ts';

// `~/.afk/run/waiting` exists only while a later event could say how a question ended. Without it, the hooks for such
// events start no Node. It holds the prompts that stay at the desk, and one mark for all the daemon's requests.
const DAEMON_MARK = 'daemon';

/** Ended requests are kept for late taps, Undo and corrections. */
const ENDED_KEPT = 300;
const ENDED_KEPT_FOR = 7 * 24 * 3_600_000;
const UNCERTAIN_FOR = 24 * 3_600_000;
/** The limit on each text: enough to list an ordinary call whole while it waits, and to redraw its card afterwards. */
const CHARACTERS_KEPT = { waiting: 70_000, ended: 4500 };
const ITEMS_KEPT = 200;
/** No vowels, and nothing that looks like something else. */
const ID_LETTERS = 'bcdfghjkmnpqrstvwxz23456789';

export function newRequestId(): string {
  return Array.from({ length: 6 }, () => ID_LETTERS[randomInt(ID_LETTERS.length)]).join('');
}

export function looksLikeRequestId(word: string): boolean {
  return new RegExp(`^[${ID_LETTERS}]{6}$`, 'i').test(word);
}

/** A small copy that shares no string with the original, which can then be freed. */
export function abridged(request: Request): Request {
  const characters = CHARACTERS_KEPT[request.state.kind === 'ended' ? 'ended' : 'waiting'];
  let { isAbridged } = request;
  const shorten = (_: string, value: unknown): unknown => {
    if (typeof value !== 'string' && !Array.isArray(value)) return value;
    const short = typeof value === 'string' ? cut(value, characters) : value.slice(0, ITEMS_KEPT);
    if (short.length < value.length) isAbridged = true;
    return short;
  };
  return { ...JSON.parse(JSON.stringify(request, shorten)), state: request.state, isAbridged };
}

function writeRequest(folder: string, request: Request): void {
  // The state holds what a person typed, which nobody has redacted yet.
  const state = scrub(request.state, CHARACTERS_KEPT.ended).value;
  writeState(join(folder, `${request.id}.json`), { ...abridged(request), state });
}

/** Oldest first. What cannot be read is dropped: its hook, if it still waits, asks afresh. */
function readRequests(folder: string): Request[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const requests = names.flatMap((name) => {
    if (name === DAEMON_MARK || name.endsWith('.tmp')) return [];
    const request = readState<Request>(join(folder, name));
    if (request?.state && request.origin && name === `${request.id}.json`) return [request];
    rmSync(join(folder, name), { force: true, recursive: true });
    return [];
  });
  return requests.sort((a, b) => a.createdAt - b.createdAt);
}

function waitingPath(home: string, name = ''): string {
  return statePath(home, 'run', 'waiting', name);
}

/** A parked request waits for a person and not for the session's next event, so it has a mark of its own. */
function parkedMark(home: string): string {
  return statePath(home, 'run', 'parked');
}

/** Whether a daemon, running or not, has a request that could still change. */
export function daemonHasRequests(home: string): boolean {
  return existsSync(waitingPath(home, DAEMON_MARK)) || existsSync(parkedMark(home));
}

/** The requests that only the terminal shows. They need no daemon, yet the audit log should say how they ended. */
export const deskRequests = {
  read: (home: string): Request[] => readRequests(waitingPath(home)),
  write: (request: Request): void => writeRequest(waitingPath(request.origin.home), request),
  remove: ({ id, origin }: Request): void => removeWithFolder(waitingPath(origin.home, `${id}.json`)),
};

/** Whether a later event of its session could still end the request, or correct its outcome. */
function needsSessionEvents({ state }: Request): boolean {
  if (state.kind === 'ended') return state.uncertain === true && Date.now() - state.at < UNCERTAIN_FOR;
  return state.kind !== 'parked' || state.uncertain === true;
}

/** The daemon's requests, in memory and on disk. A failing disk stops none of them from being answered. */
export class RequestStore {
  private readonly requests = new Map<string, Request>();
  private readonly folder: string;
  private marks: { waiting?: boolean; parked?: boolean } = {};
  /** Why the latest write failed, if it did. */
  problem?: string;

  constructor(private readonly home: string) {
    this.folder = statePath(home, 'run', 'requests');
    for (const request of readRequests(this.folder)) this.requests.set(request.id, request);
    this.attempt(() => this.prune());
  }

  get(id: string): Request | undefined {
    return this.requests.get(id);
  }

  /** Oldest first. */
  all(): Request[] {
    return [...this.requests.values()];
  }

  waiting(): Request[] {
    return this.all().filter(({ state }) => state.kind !== 'ended');
  }

  put(request: Request): void {
    const hasEnded = request.state.kind === 'ended';
    this.requests.set(request.id, hasEnded ? abridged(request) : request);
    this.attempt(() => {
      if (hasEnded) this.prune();
      if (this.requests.has(request.id)) writeRequest(this.folder, request);
    });
  }

  private prune(): void {
    const ended = this.all().flatMap(({ id, state }) => (state.kind === 'ended' ? { id, at: state.at } : []));
    for (const [rank, { id, at }] of ended.sort((a, b) => b.at - a.at).entries()) {
      if (rank < ENDED_KEPT && Date.now() - at < ENDED_KEPT_FOR) continue;
      this.requests.delete(id);
      rmSync(join(this.folder, `${id}.json`), { force: true });
    }
  }

  /** Makes a change on disk and updates the marks. A failure is noted in `problem`, and not thrown. */
  attempt(change: () => void): void {
    try {
      change();
      this.updateMarks();
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  /** The marks are the files from which a hook can tell, without asking the daemon, that it has requests. */
  private updateMarks(): void {
    const all = this.all();
    const marks = { waiting: all.some(needsSessionEvents), parked: all.some(({ state }) => state.kind === 'parked') };
    if (marks.waiting !== this.marks.waiting) {
      if (marks.waiting) writeState(waitingPath(this.home, DAEMON_MARK), {});
      else removeWithFolder(waitingPath(this.home, DAEMON_MARK));
    }
    if (marks.parked !== this.marks.parked) {
      if (marks.parked) writeState(parkedMark(this.home), {});
      else rmSync(parkedMark(this.home), { force: true });
    }
    this.marks = marks;
  }
}
