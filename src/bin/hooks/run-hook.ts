import { readSync, writeSync } from 'node:fs';
import { type Agent, MAX_PAYLOAD_BYTES, payloadTooLarge, type Reply, type Transport } from '../../agents/agent.ts';
import { handleHook } from '../../gateway/handle.ts';
import { blockFor, errorCode, homeFolder } from '../../state/files.ts';
import { messageOf } from '../../user-error.ts';

// The descriptors are used directly: setting up `process.stdin` and `process.stdout` costs more than the verdict.

/** Tries a read or a write until it goes through, since a pipe may be in non-blocking mode. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) === 'EOF') return 0;
      if (errorCode(error) !== 'EAGAIN') throw error;
      blockFor(1);
    }
  }
}

function readPayload(): string {
  let buffer = Buffer.allocUnsafe(65_536);
  for (let length = 0; length <= MAX_PAYLOAD_BYTES; ) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(length * 2, MAX_PAYLOAD_BYTES + 1));
    const count = whenReady(() => readSync(0, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.toString('utf8', 0, length);
    length += count;
  }
  throw payloadTooLarge();
}

function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  for (let written = 0; written < bytes.length; ) written += whenReady(() => writeSync(descriptor, bytes, written));
}

/**
 * `afk hook [--agent NAME] [--via NAME] [--event NAME] [--pid PID] [--wait]`.
 * `adapterFor` picks the adapter in place of `own`, for a hook that other agents may send their payloads to.
 */
export async function runHook(
  args: string[],
  own: Agent,
  adapterFor?: (payload: string) => Promise<Agent>,
): Promise<void> {
  const option = (name: string): string | undefined => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
  const transport: Transport = {
    home: '',
    env: process.env,
    via: args.join(' '),
    waits: args.includes('--wait'),
    startedAt: Math.round(Date.now() - process.uptime() * 1000),
    event: option('--event'),
    cwd: () => process.cwd(),
    clientPid: Number(option('--pid')) || process.ppid,
    say: (text) => writeAll(2, `afk: ${text}`),
  };
  let reply: Reply;
  let payload = '';
  try {
    payload = readPayload();
    const agent = (await adapterFor?.(payload)) ?? own;
    reply = await handleHook(agent, payload, { ...transport, home: homeFolder() });
  } catch (error) {
    reply = own.refuse(payload, messageOf(error), transport);
  }
  if (reply.output) writeAll(1, JSON.stringify(reply.output));
  if (reply.note) writeAll(2, reply.note);
  // Everything is written, and an orderly teardown would only make the agent wait.
  process.exit(reply.interrupts ? 2 : 0);
}
