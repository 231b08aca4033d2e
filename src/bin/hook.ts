import { readSync, writeSync } from 'node:fs';
import type { Reply } from '../agents/agent.ts';
import { MAX_PAYLOAD_BYTES, payloadTooLarge } from '../agents/agent.ts';
import { claude } from '../agents/claude/agent.ts';
import { handleHook } from '../gateway/handle.ts';
import { errorCode, homeFolder } from '../state/files.ts';
import { messageOf } from '../user-error.ts';

// The descriptors are used directly: setting up `process.stdin` and `process.stdout` costs more than the verdict.

/** A pipe may be in non-blocking mode. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) === 'EOF') return 0;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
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

/** `afk hook [--via NAME] [--wait]` */
export async function main(args: string[]): Promise<void> {
  let reply: Reply;
  try {
    reply = await handleHook(claude, readPayload(), {
      home: homeFolder(),
      env: process.env,
      via: args.join(' '),
      waits: args.includes('--wait'),
      startedAt: Math.round(Date.now() - process.uptime() * 1000),
    });
  } catch (error) {
    reply = claude.refuse('', messageOf(error));
  }
  if (reply.output) writeAll(1, JSON.stringify(reply.output));
  if (reply.note) writeAll(2, reply.note);
  // Everything is written, and an orderly teardown would only make the agent wait.
  process.exit(reply.interrupts ? 2 : 0);
}
