import type { Socket } from 'node:net';
import { MAX_PAYLOAD_BYTES } from '../agents/claude/payload.ts';

/** A request holds a call and the parts of it that ask. */
const LONGEST_LINE = 2 * MAX_PAYLOAD_BYTES;

export function writeLine(socket: Socket, value: unknown): void {
  socket.write(`${JSON.stringify(value)}\n`);
}

/** The next line, parsed; undefined if the connection ends first. Each side waits its turn, so nothing follows it. */
export function readLine(socket: Socket): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const onClose = (): void => resolve(undefined);
    const onData = (chunk: Buffer): void => {
      const end = chunk.indexOf('\n');
      chunks.push(end < 0 ? chunk : chunk.subarray(0, end));
      length += chunk.length;
      if (end < 0 && length <= LONGEST_LINE) return;
      socket.off('data', onData).off('close', onClose);
      try {
        resolve(JSON.parse(end < 0 ? '' : Buffer.concat(chunks).toString()));
      } catch {
        reject(new Error(end < 0 ? 'the message is too long' : 'the message is not JSON'));
      }
    };
    if (socket.destroyed) onClose();
    else socket.on('data', onData).once('close', onClose);
  });
}
