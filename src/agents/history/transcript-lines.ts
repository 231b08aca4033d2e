import { readSync } from 'node:fs';

/** Longer lines are pictures and documents, not calls. */
const LONGEST_LINE = 16 * 1024 * 1024;
const CHUNK = 256 * 1024;
const NEWLINE = 10;

let buffer: Buffer | undefined;

/**
 * Hands over each whole line of an open file from `start` on, as bytes that are only good during the call, or
 * undefined for one that is too long. Most lines are never decoded, which is why this is not `readline`.
 * Returns where the unfinished last line starts; `withLast` hands that over too.
 */
export function eachLine(
  file: number,
  { start = 0, withLast = false },
  visit: (line: Buffer | undefined, position: number) => void,
): number {
  buffer ??= Buffer.allocUnsafe(LONGEST_LINE + CHUNK);
  let [position, held, overlong] = [start, 0, false];
  for (let size = 1; size > 0; ) {
    size = readSync(file, buffer, held, CHUNK, position + held);
    const filled = buffer.subarray(0, held + size);
    let from = 0;
    for (let end = filled.indexOf(NEWLINE, held); end >= 0; end = filled.indexOf(NEWLINE, from)) {
      visit(overlong ? undefined : filled.subarray(from, end), position + end);
      [from, overlong] = [end + 1, false];
    }
    if (filled.length - from > LONGEST_LINE) [from, overlong] = [filled.length, true];
    held = from > 0 ? filled.copy(buffer, 0, from) : filled.length;
    position += from;
  }
  if (withLast && (held > 0 || overlong)) visit(overlong ? undefined : buffer.subarray(0, held), position + held);
  return position;
}
