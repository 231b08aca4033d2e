import { randomBytes } from 'node:crypto';
import { lstatSync, statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { MAX_PAYLOAD_BYTES } from '../agents/agent.ts';
import { executable } from '../installation.ts';
import { makePrivateFolder, readState, statePath, writeState } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import { sha256 } from '../text/sha256.ts';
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
  return join(shortFolder(), `${sha256(usual, 24)}.sock`);
}

/** Names the process that listens, for when it has to be ended. */
export function daemonFile(home: string): string {
  return statePath(home, 'run', 'daemon.json');
}

// A connection carries three lines of JSON: the daemon's greeting, one message, and its response.

export const PROTOCOL_VERSION = 2;

export interface Greeting {
  protocol: number;
  pid: number;
  build: string;
  installedAt: number;
}

export type ResponseLine = { result: unknown } | { error: string; help?: string; exitCode?: 1 | 2 };

/** Of two different builds, the one installed later runs the daemon, so they never take turns replacing each other. */
export function installedAt(): number {
  return statSync(executable, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

/** A request holds a call and the parts of it that ask. */
const LONGEST_LINE = 2 * MAX_PAYLOAD_BYTES;

export function writeLine(socket: Socket, value: unknown): void {
  socket.write(`${JSON.stringify(value)}\n`);
}

/** The next line, parsed; undefined if the connection ends first. Each side waits its turn, so nothing follows it. */
export function readLine(socket: Socket): Promise<unknown> {
  return new Promise((resolve, reject) => {
    let line = '';
    const onClose = (): void => resolve(undefined);
    const onData = (chunk: string): void => {
      const end = chunk.indexOf('\n');
      line += end < 0 ? chunk : chunk.slice(0, end);
      if (end < 0 && line.length <= LONGEST_LINE) return;
      socket.off('data', onData).off('close', onClose);
      if (end < 0) {
        reject(new Error('the message is too long'));
        return;
      }
      try {
        resolve(JSON.parse(line));
      } catch {
        reject(new Error('the message is not JSON'));
      }
    };
    if (socket.destroyed) onClose();
    else socket.setEncoding('utf8').on('data', onData).once('close', onClose);
  });
}
