import { existsSync, rmSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../user-error.ts';
import type { Config } from '../config-keys.ts';
import { blockFor, makePrivateFolder, namesIn, readState, statePath, writeState } from '../files.ts';
import { tryLock } from '../lock.ts';

/** A file as it was. It has either `content` or `link`. */
export interface KeptFile {
  /** Native and absolute, with no link above it. */
  path: string;
  mode: number;
  size: number;
  /** When it was last changed, in epoch milliseconds. */
  changedAt: number;
  /** The SHA-256 under which its bytes are stored. */
  content?: string;
  /** The target of a symbolic link. */
  link?: string;
}

/** What one call was about to lose. */
export interface KeptCopy {
  id: string;
  /** ISO 8601, in UTC. */
  time: string;
  project: string;
  /** The call, redacted. */
  call: string;
  files: KeptFile[];
  /** The modes of the folders above the files. */
  folders: Record<string, number>;
  /** When it was last restored. */
  restoredAt?: string;
}

export type KeepLimits = Pick<Config, 'undo_max_size' | 'undo_max_age'>;

/** Saves reading every record for each new copy. `bytes` may be too high, never too low. */
interface Usage {
  bytes: number;
  prunedAt: number;
}

const BLOCK = 4096;
const PRUNE_EVERY = 3_600_000;
const LOCK_WAIT = 5000;

/** This much of the disk stays free, or a twentieth of a small one. */
const RESERVE = 1024 ** 3;

export function contentPath(home: string, hash: string): string {
  return statePath(home, 'kept', 'contents', hash);
}

export function recordPath(home: string, id: string): string {
  return statePath(home, 'kept', 'copies', `${id}.json`);
}

/** The room that a file of this size takes on the disk. */
export function roomFor(size: number): number {
  return Math.ceil(size / BLOCK) * BLOCK;
}

/** The copies that have not expired, newest first. */
export function keptCopies(home: string, { undo_max_age }: KeepLimits): KeptCopy[] {
  const folder = statePath(home, 'kept', 'copies');
  return namesIn(folder)
    .flatMap((name) => (name.endsWith('.json') && readState<KeptCopy>(join(folder, name))) || [])
    .filter(({ time, files }) => Array.isArray(files) && Date.now() - Date.parse(time) <= undo_max_age)
    .sort((a, b) => b.time.localeCompare(a.time));
}

/** Runs `work` while no other process changes the store. */
export function withStore<Result>(home: string, work: () => Result): Result {
  const lock = statePath(home, 'kept', 'lock');
  for (const end = Date.now() + LOCK_WAIT; Date.now() < end; ) {
    const release = tryLock(lock);
    if (!release) {
      blockFor(10);
      continue;
    }
    try {
      return work();
    } finally {
      release();
    }
  }
  throw new UserError('another afk process is busy with the kept copies', 'try again', 1);
}

/** Removes expired copies, and the oldest ones past `room`. Contents in `spared` stay. Returns the bytes in use. */
function prune(home: string, limits: KeepLimits, room: number, spared: Set<string>): number {
  const contents = new Set(spared);
  const records = new Set<string>();
  let bytes = 0;
  for (const copy of keptCopies(home, limits)) {
    const added = new Map(
      copy.files.flatMap(({ content, size }) => (content && !contents.has(content) ? [[content, size]] : [])),
    );
    const size = [...added.values(), JSON.stringify(copy).length].reduce((sum, each) => sum + roomFor(each), 0);
    if (bytes + size > room) break;
    bytes += size;
    records.add(`${copy.id}.json`);
    for (const hash of added.keys()) contents.add(hash);
  }
  for (const [name, wanted] of [
    ['copies', records],
    ['contents', contents],
  ] as const) {
    const folder = statePath(home, 'kept', name);
    for (const each of namesIn(folder)) if (!wanted.has(each)) rmSync(join(folder, each), { force: true });
  }
  return bytes;
}

/**
 * Makes room for a record and its contents, given by hash with their sizes. Throws, and removes nothing, if they can
 * never fit under the ceiling or would fill the disk. The caller holds the lock.
 */
export function makeRoom(home: string, limits: KeepLimits, recordSize: number, contents: Map<string, number>): void {
  const folder = statePath(home, 'kept');
  const roomOf = (sizes: number[]): number => sizes.reduce((sum, size) => sum + roomFor(size), roomFor(recordSize));
  const isStored = (hash: string): boolean =>
    statSync(contentPath(home, hash), { throwIfNoEntry: false })?.size === contents.get(hash);
  const whole = roomOf([...contents.values()]);
  const added = roomOf([...contents].flatMap(([hash, size]) => (isStored(hash) ? [] : size)));
  if (whole > limits.undo_max_size)
    throw new UserError('the copy is larger than `undo_max_size` in the config', undefined, 1);
  makePrivateFolder(folder);
  const { bavail, bsize, blocks } = statfsSync(folder);
  if (bavail * bsize - added < Math.min(RESERVE, (blocks * bsize) / 20))
    throw new UserError('the disk is nearly full', undefined, 1);

  const path = join(folder, 'usage.json');
  const usage = readState<Usage>(path);
  if (usage && usage.bytes + added <= limits.undo_max_size && Math.abs(Date.now() - usage.prunedAt) < PRUNE_EVERY) {
    writeState(path, { ...usage, bytes: usage.bytes + added });
    return;
  }
  // A tenth is left free, so that a full store is not pruned for every call.
  const bytes = prune(home, limits, limits.undo_max_size * 0.9 - whole, new Set(contents.keys()));
  writeState(path, { bytes: bytes + whole, prunedAt: Date.now() } satisfies Usage);
}

/** Deletes the copies that are past their age. */
export function removeExpired(home: string, limits: KeepLimits): void {
  if (existsSync(statePath(home, 'kept'))) withStore(home, () => prune(home, limits, limits.undo_max_size, new Set()));
}
