import {
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { orNothing } from '../text/or-nothing.ts';
import { UserError } from '../user-error.ts';

const BUSY_TRIES = 40;
const BUSY_PAUSE = 50;

/** Reads what `os.homedir` reads first, without loading `node:os` on every tool call. */
export function homeFolder(): string {
  const home = process.env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'];
  return home || process.getBuiltinModule('node:os').homedir();
}

/** A path in `~/.afk`. Whoever creates that folder gives it mode 0700. */
export function statePath(home: string, ...names: string[]): string {
  return join(home, '.afk', ...names);
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Opens for appending and reading. The folder is nearly always there, so it is made only on a miss. */
export function openForAppend(path: string): number {
  try {
    return openSync(path, 'a+', 0o600);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    makePrivateFolder(dirname(path));
    return openSync(path, 'a+', 0o600);
  }
}

/** A file written by `writeState`; undefined if it is missing, damaged or of another version. */
export function readState<T extends object>(path: string): T | undefined {
  if (!existsSync(path)) return undefined;
  try {
    const { version, ...state } = JSON.parse(readFileSync(path, 'utf8'));
    return version === 1 ? state : undefined;
  } catch {
    return undefined;
  }
}

/** The names in a folder. None if it is missing, as it may be a moment after it was seen. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/** Removes a file, and then its folder unless that holds others. Hooks take such a folder as the sign that there is work. */
export function removeWithFolder(path: string): void {
  rmSync(path, { force: true });
  orNothing(() => rmdirSync(dirname(path)));
}

/** Waits between two tries of a file, in code that cannot await. */
export function blockFor(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Runs a step that renames over `path`. Windows refuses that while any program, even a reader, has the file open. */
export function retryWhileOpen(path: string, replace: () => void): void {
  for (let tries = 1; ; tries++) {
    try {
      replace();
      return;
    } catch (error) {
      if (process.platform !== 'win32' || !/^(?:EPERM|EACCES|EBUSY)$/.test(errorCode(error) ?? '')) throw error;
      if (tries === BUSY_TRIES) {
        const message = `cannot replace \`${path}\`: another program has it open, or it is read-only`;
        throw new UserError(message, 'close that program, or make the file writable, and try again', 1);
      }
      blockFor(BUSY_PAUSE);
    }
  }
}

/** Replaces a private file of afk's own. Readers see the old content or the new, never a part. */
export function replaceFile(path: string, content: string | Uint8Array, { flush = false } = {}): void {
  makePrivateFolder(dirname(path));
  // A pid would not do: a container that shares HOME gives out the same ones.
  const draft = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flush });
    retryWhileOpen(path, () => renameSync(draft, path));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function writeState(path: string, state: object, { flush = false } = {}): void {
  replaceFile(path, `${JSON.stringify({ version: 1, ...state })}\n`, { flush });
}
