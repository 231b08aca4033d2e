import { once } from 'node:events';
import { chmodSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { build } from '../installation.ts';
import { writeState } from '../state/files.ts';
import { processId } from '../state/process.ts';
import { isUserError, messageOf } from '../user-error.ts';
import {
  daemonFile,
  type Greeting,
  installedAt,
  PROTOCOL_VERSION,
  type ResponseLine,
  readLine,
  socketPath,
  writeLine,
} from './connection.ts';
import { type Envelope, parseEnvelope } from './protocol.ts';

const MESSAGE_WITHIN = 30_000;

/** `hangUp` aborts when the caller goes away. */
type Serve = (envelope: Envelope, hangUp: AbortSignal) => Promise<unknown>;

export interface SocketServer {
  /** How many callers are connected. */
  callers(): number;
  /** False once its socket has been removed or replaced, so that nobody can reach it. */
  isReachable(): boolean;
  close(): void;
}

function isAnswered(path: string): Promise<boolean> {
  return new Promise((settle) => {
    const probe = connect(path, () => {
      probe.destroy();
      settle(true);
    }).on('error', () => settle(false));
  });
}

async function respond(socket: Socket, serve: Serve): Promise<ResponseLine | undefined> {
  const hangUp = new AbortController();
  socket.on('close', () => hangUp.abort());
  try {
    socket.setTimeout(MESSAGE_WITHIN, () => socket.destroy());
    const line = await readLine(socket);
    socket.setTimeout(0);
    return line === undefined ? undefined : { result: (await serve(parseEnvelope(line), hangUp.signal)) ?? null };
  } catch (error) {
    return { error: messageOf(error), ...(isUserError(error) && { help: error.help, exitCode: error.exitCode }) };
  }
}

/** Undefined if another daemon listens. The caller holds the daemon's lock. */
export async function listenOnSocket(home: string, serve: Serve): Promise<SocketServer | undefined> {
  const path = await socketPath(home);
  if (await isAnswered(path)) return undefined;
  const isFile = process.platform !== 'win32';
  if (isFile) rmSync(path, { force: true, recursive: true });

  const greeting: Greeting = {
    protocol: PROTOCOL_VERSION,
    pid: process.pid,
    build: build.id,
    installedAt: installedAt(),
  };
  let callers = 0;
  const server = createServer(async (socket) => {
    callers++;
    socket.on('error', () => {}).on('close', () => callers--);
    writeLine(socket, greeting);
    const response = await respond(socket, serve);
    if (response) writeLine(socket, response);
    socket.destroySoon();
  });
  await once(server.listen(path), 'listening');
  if (isFile) chmodSync(path, 0o600);
  writeState(daemonFile(home), processId(process.pid));
  const inode = (): number | undefined => (isFile ? statSync(path, { throwIfNoEntry: false })?.ino : 0);
  const own = inode();
  const isReachable = (): boolean => inode() === own;
  // Closing removes whatever is at the path, which by now may be another daemon's socket.
  return { callers: () => callers, isReachable, close: () => void (isReachable() && server.close()) };
}
