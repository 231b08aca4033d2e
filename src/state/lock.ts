import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../user-error.ts';
import { errorCode, makePrivateFolder } from './files.ts';
import { pause } from './pause.ts';
import { isRunning, processId } from './process.ts';

/** Longer than any holder needs. It frees a lock whose holder's process id has been reused, or cannot be seen. */
const STALE_AFTER = 30_000;
const HELD = new Set<string | undefined>(['ENOTEMPTY', 'EEXIST', 'EPERM']);

/** Removes the holders that are gone, and then the lock if that left it empty. */
function clearStale(path: string): void {
  try {
    for (const holder of readdirSync(path)) if (isStale(path, holder)) rmSync(join(path, holder), { recursive: true });
    rmdirSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') rmSync(path, { force: true });
    // Otherwise it is held, or another process cleared it first.
  }
}

function release(path: string, holder: string): void {
  try {
    rmdirSync(join(path, holder));
    rmdirSync(path);
  } catch {
    // Another process has taken the lock since.
  }
}

function isStale(path: string, holder: string): boolean {
  const [pid, namespace = ''] = holder.split('-');
  if (isRunning({ pid: Number(pid), namespace }) === false) return true;
  return Math.abs(Date.now() - statSync(join(path, holder)).mtimeMs) > STALE_AFTER;
}

/**
 * Takes the lock and returns its release, or undefined if it is held.
 *
 * A lock is a folder that holds one entry, named for its holder. A rename cannot replace a folder that has an entry,
 * and a stale holder is removed by name, so two processes that break the same stale lock cannot both take it.
 */
export function tryLock(path: string): (() => void) | undefined {
  const { pid, namespace } = processId(process.pid);
  const self = `${pid}-${namespace}-${Math.random().toString(36).slice(2)}`;
  const draft = `${path}.${self}`;
  makePrivateFolder(dirname(path));
  clearStale(path);
  try {
    mkdirSync(join(draft, self), { recursive: true });
    renameSync(draft, path);
    return () => release(path, self);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (HELD.has(errorCode(error))) return undefined;
    throw error;
  }
}

/** Runs `work` while no other caller, in any process, holds the lock at `path`. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  for (const end = performance.now() + 2 * STALE_AFTER; performance.now() < end; await pause(5 + Math.random() * 20)) {
    const unlock = tryLock(path);
    if (!unlock) continue;
    try {
      return await work();
    } finally {
      unlock();
    }
  }
  throw new UserError(`another afk process keeps \`${path}\` locked`, 'try again, or remove that folder', 1);
}
