import { existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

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

/** Readers see the old content or the new, never a part. */
export function writeState(path: string, state: object): void {
  makePrivateFolder(dirname(path));
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, `${JSON.stringify({ version: 1, ...state })}\n`, { mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
