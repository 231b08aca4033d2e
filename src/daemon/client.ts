import { existsSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { build } from '../installation.ts';
import { readState, statePath } from '../state/files.ts';
import { tryLock } from '../state/lock.ts';
import { pause } from '../state/pause.ts';
import { isRunning, type ProcessId } from '../state/process.ts';
import { UserError } from '../user-error.ts';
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
import { channelVariables, launchDaemon } from './launch.ts';
import type { Envelope, Message, Responses } from './protocol.ts';

const GREETING_WITHIN = 10_000;
const STARTED_WITHIN = 30_000;

interface Connection {
  socket: Socket;
  greeting: Greeting;
}

/** The daemon went away before it responded. Sending the message again is safe. */
export class ConnectionLost extends UserError {}

/** Undefined when no daemon listens, and `stuck` when one does but says nothing. */
async function greet(home: string, signal?: AbortSignal): Promise<Connection | 'stuck' | undefined> {
  if (!existsSync(statePath(home, 'run'))) return undefined;
  // A failure also closes the socket, which `readLine` reports.
  const socket = connect(await socketPath(home)).on('error', () => {});
  // The `signal` option would leave a listener behind for each attempt, and Node warns of that on stderr.
  const hangUp = (): void => void socket.destroy();
  signal?.addEventListener('abort', hangUp);
  socket.on('close', () => signal?.removeEventListener('abort', hangUp));
  let silent = false;
  socket.setTimeout(GREETING_WITHIN, () => {
    silent = true;
    socket.destroy();
  });
  const greeting = (await readLine(socket).catch(() => void socket.destroy())) as Greeting | undefined;
  socket.setTimeout(0);
  if (signal?.aborted) hangUp();
  signal?.throwIfAborted();
  return silent ? 'stuck' : greeting && { socket, greeting };
}

/** Kills the daemon and returns its pid. Nothing is lost: its requests are on disk, and their hooks start another. */
async function endStuckDaemon(home: string): Promise<number> {
  const daemon = readState<ProcessId>(daemonFile(home));
  if (!daemon || !isRunning(daemon)) {
    throw new UserError('the daemon does not respond', "end the process that runs afk's `daemon.cjs`", 1);
  }
  process.kill(daemon.pid, 'SIGKILL');
  await pause(100);
  return daemon.pid;
}

/** Returns the pid of the daemon if it had to be ended. */
export async function endDaemonIfStuck(home: string, beforeEnding?: () => void): Promise<number | undefined> {
  const connection = await greet(home);
  if (connection !== 'stuck') return void connection?.socket.destroy();
  beforeEnding?.();
  return endStuckDaemon(home);
}

/** Undefined when no daemon listens, or no longer. */
async function reach(home: string, signal?: AbortSignal): Promise<Connection | undefined> {
  const connection = await greet(home, signal);
  return connection === 'stuck' ? void (await endStuckDaemon(home)) : connection;
}

async function exchange({ socket, greeting }: Connection, message: Message, signal?: AbortSignal): Promise<unknown> {
  try {
    if (greeting.protocol !== PROTOCOL_VERSION && message.op !== 'stop') {
      throw new UserError('the daemon belongs to another version of afk', 'run `afk daemon stop`', 1);
    }
    writeLine(socket, { message, env: channelVariables() } satisfies Envelope);
    const response = (await readLine(socket)) as ResponseLine | undefined;
    signal?.throwIfAborted();
    if (!response) throw new ConnectionLost('the daemon stopped before it responded', 'try again', 1);
    if ('error' in response) throw new UserError(response.error, response.help, response.exitCode ?? 1);
    return response.result;
  } finally {
    socket.destroy();
  }
}

function isOutdated({ greeting }: Connection): boolean {
  return greeting.build !== build.id && greeting.installedAt < installedAt();
}

/** Of all the processes that need a daemon, the one with the lock starts it, and the others wait for it. */
async function reachOrStart(home: string, signal?: AbortSignal): Promise<Connection> {
  let release: (() => void) | undefined;
  let launched: ReturnType<typeof launchDaemon> | undefined;
  try {
    for (const end = performance.now() + STARTED_WITHIN; performance.now() < end && !launched?.failure; ) {
      signal?.throwIfAborted();
      const connection = await reach(home, signal);
      if (connection && !isOutdated(connection)) return connection;
      if (!release) {
        connection?.socket.destroy();
        release = tryLock(statePath(home, 'run', 'start.lock'));
        if (!release) await pause(25 + Math.random() * 50);
      } else if (connection) {
        await exchange(connection, { op: 'stop', handOver: true }).catch(() => pause(10));
        launched = undefined;
      } else {
        launched ??= launchDaemon(home);
        await pause(10);
      }
    }
  } finally {
    release?.();
  }
  const cause = launched?.failure ?? 'it took too long';
  const Failure = launched?.wasKilled ? ConnectionLost : UserError;
  throw new Failure(`the daemon did not start: ${cause}`, 'see `~/.afk/debug.log`', 1);
}

/**
 * Sends one message and returns its result. With `start`, a missing daemon is started and an outdated one replaced;
 * without, the result is undefined when none runs. Throws a `UserError` if the daemon fails or refuses.
 */
export async function callDaemon<Name extends Message['op'], Start extends boolean>(
  home: string,
  message: Message & { op: Name },
  { start, signal }: { start: Start; signal?: AbortSignal },
): Promise<Responses[Name] | (Start extends true ? never : undefined)> {
  const connection = await (start ? reachOrStart(home, signal) : reach(home, signal));
  return (connection && (await exchange(connection, message, signal))) as Responses[Name];
}
