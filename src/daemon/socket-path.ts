import { createHash, randomBytes } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, readState, statePath, writeState } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import { UserError } from '../user-error.ts';

/** macOS allows 103 bytes and Linux 107. Node cuts a longer path without a word. */
const LONGEST_SOCKET_PATH = 100;

/** Pipe names are shared by all users, so this one cannot be guessed and taken first. */
function pipeName(home: string): Promise<string> {
  const file = statePath(home, 'run', 'pipe.json');
  return withLock(`${file}.lock`, () => {
    const known = readState<{ name: string }>(file)?.name;
    const name = known ?? `\\\\.\\pipe\\afk-${randomBytes(16).toString('hex')}`;
    if (!known) writeState(file, { name });
    return name;
  });
}

/** Not under `TMPDIR`, which differs between the processes that have to meet here. */
function shortFolder(): string {
  const user = process.getuid?.();
  const folder = `/tmp/afk-${user}`;
  makePrivateFolder(folder);
  const found = lstatSync(folder);
  if (!found.isDirectory() || found.uid !== user || (found.mode & 0o077) !== 0) {
    throw new UserError(`\`${folder}\` is not private to this user`, 'remove it, and afk will make it again', 1);
  }
  return folder;
}

export async function socketPath(home: string): Promise<string> {
  if (process.platform === 'win32') return pipeName(home);
  const usual = statePath(home, 'run', 'daemon.sock');
  if (Buffer.byteLength(usual) <= LONGEST_SOCKET_PATH) return usual;
  return join(shortFolder(), `${createHash('sha256').update(usual).digest('hex').slice(0, 24)}.sock`);
}
