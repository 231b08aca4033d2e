import { type ChildProcess, spawn } from 'node:child_process';
import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { MAX_PAYLOAD_BYTES, payloadTooLarge, type Reply } from '../agents/agent.ts';
import { bundlePath } from '../installation.ts';
import { messageOf } from '../user-error.ts';
import { LOOPBACK, RESIDENT_PATH, type Resident, readResident, VARIABLE_HEADERS } from './resident-endpoint.ts';

/** The hook's own handler. `hangUp` is only called by one that has to wait, since most never do. */
export type HandleHook = (payload: string, env: Record<string, string>, hangUp: () => AbortSignal) => Promise<Reply>;

/** Judging and redacting a payload takes about 100 ms a megabyte, in which the daemon would answer nobody. */
export const LARGEST_HANDLED_IN_DAEMON = 512 * 1024;

function objectionTo(
  { headers, method, url }: IncomingMessage,
  { port, secret }: Resident,
): [number, string] | undefined {
  // A page can post to loopback, and can point a name of its own at it.
  if (
    headers.origin !== undefined ||
    headers['sec-fetch-site'] !== undefined ||
    headers.host !== `${LOOPBACK}:${port}`
  ) {
    return [403, 'afk does not answer browsers'];
  }
  const [given, wanted] = [Buffer.from(headers.authorization ?? ''), Buffer.from(`Bearer ${secret}`)];
  if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) {
    return [401, 'wrong secret: run `afk install --resident` again'];
  }
  return method === 'POST' && url === RESIDENT_PATH ? undefined : [404, 'not found'];
}

function send(response: ServerResponse, status: number, body: object): void {
  const text = JSON.stringify(body);
  response
    .writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) })
    .end(text);
}

function variablesOf({ headers }: IncomingMessage): Record<string, string> {
  return Object.fromEntries(
    Object.entries(VARIABLE_HEADERS).map(([name, header]) => [name, String(headers[header] ?? '')]),
  );
}

/** Passes the payload to a process of its own as it arrives. It rejects if that process gives no reply. */
function handleApart(home: string, request: IncomingMessage, hangUp: AbortSignal): Promise<Reply> {
  const child = spawn(process.execPath, [bundlePath('large-payload'), home], {
    stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  });
  // The child takes a closed IPC channel as a hang-up. The channel also closes if the daemon dies.
  const disconnect = (): void => void (child.connected && child.disconnect());
  child.send(variablesOf(request), () =>
    hangUp.aborted ? disconnect() : hangUp.addEventListener('abort', disconnect),
  );
  const input = child.stdin?.on('error', () => {});
  if (input) request.on('error', () => input.destroy()).pipe(input);
  return new Promise((resolve, reject) => {
    child.on('message', resolve).on('error', reject);
    child.on('close', (code, signal) => reject(new Error(`its process exited with ${signal ?? `code ${code}`}`)));
  });
}

/** Any status but 200 blocks the call, as does no response at all. */
function serve(
  request: IncomingMessage,
  response: ServerResponse,
  resident: Resident,
  home: string,
  handle: HandleHook,
): void {
  const refuse = (status: number, error: string): void =>
    send(response.setHeader('connection', 'close'), status, { error });
  const hangUp = (): AbortSignal => {
    const controller = new AbortController();
    if (response.destroyed) controller.abort();
    response.on('close', () => controller.abort());
    return controller.signal;
  };
  const answer = ({ interrupts, note = '', output = {} }: Reply): void =>
    interrupts ? refuse(400, note) : send(response, 200, output);
  const objection = objectionTo(request, resident);
  // A payload of no stated length counts as large.
  const length = Number(request.headers['content-length']);
  if (objection) {
    refuse(...objection);
  } else if (length <= LARGEST_HANDLED_IN_DAEMON) {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => handle(Buffer.concat(chunks).toString(), variablesOf(request), hangUp).then(answer));
  } else if (length > MAX_PAYLOAD_BYTES) {
    request.on('end', () => refuse(413, payloadTooLarge().message)).resume();
  } else {
    handleApart(home, request, hangUp()).then(answer, (error) =>
      refuse(500, `afk could not judge this call: ${messageOf(error)}`),
    );
  }
}

/** Answers Claude Code's `http` hook, for as long as the resident hook is installed. */
export class ResidentServer {
  private listening?: Resident & { server: Server; watchdog: ChildProcess };
  private following: Promise<void> = Promise.resolve();
  problem?: string;

  constructor(
    private readonly home: string,
    private readonly handle: HandleHook,
  ) {}

  get port(): number | undefined {
    return this.listening?.port;
  }

  /** Starts, stops or moves, to match what is installed. */
  follow(): Promise<void> {
    this.following = this.following.then(() => this.match(readResident(this.home)));
    return this.following;
  }

  close(): void {
    this.listening?.server.close();
    this.listening?.watchdog.kill();
    this.listening = undefined;
  }

  private async match(resident: Resident | undefined): Promise<void> {
    this.problem = undefined;
    if (resident?.port === this.port && resident?.secret === this.listening?.secret) return;
    this.close();
    if (!resident?.secret) return;
    const { createServer } = await import('node:http');
    // Closing an idle connection just as Claude Code reuses it would block that call.
    const server = createServer({ keepAliveTimeout: 0 }, (request, response) =>
      serve(request, response, resident, this.home, this.handle),
    );
    try {
      await once(server.listen(resident.port, LOOPBACK), 'listening');
      const watchdog = spawn(process.execPath, [bundlePath('watchdog'), this.home], {
        stdio: ['pipe', 'ignore', 'ignore'],
        detached: true,
        windowsHide: true,
      });
      watchdog.on('error', () => {});
      this.listening = { ...resident, server, watchdog };
    } catch (error) {
      this.problem = `the resident hook cannot listen: ${messageOf(error)}`;
    }
  }
}
