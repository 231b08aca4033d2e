import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import type { Cursor } from '../state/audit/cursors.ts';
import { auditFile, rotatedAt, rotatedAuditFiles } from '../state/audit/log.ts';
import { pause } from '../state/pause.ts';
import { sha256 } from '../text/sha256.ts';

/** Several times the longest line, and well below the 4 MiB that receivers commonly take in one request. */
const BATCH_BYTES = 1024 * 1024;
/** Enough to hold the id of a file's first line. */
const HEAD_BYTES = 64;
/** A hook that opened the log before it was rotated may still be adding its line. */
const SETTLE_MS = 2000;
const NEWLINE = 10;

export interface Batch {
  lines: string[];
  /** Where the cursor stands once they are sent. */
  next: Cursor;
}

function bytesAt(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, position));
}

/** The next lines after a cursor, across rotations. Undefined when there are none. */
export async function unsent(home: string, cursor: Cursor): Promise<Batch | undefined> {
  // The live file is opened before the others are listed, so a rotation in between cannot put them out of order.
  const live = existsSync(auditFile(home)) ? openSync(auditFile(home), 'r') : undefined;
  const rotated = rotatedAuditFiles(home).find((path) => rotatedAt(path) > cursor.after);
  if (rotated && live !== undefined) closeSync(live);
  const file = rotated ? openSync(rotated, 'r') : live;
  if (file === undefined) return undefined;
  try {
    if (rotated) await pause(Math.max(0, Math.min(SETTLE_MS, rotatedAt(rotated) + SETTLE_MS - Date.now())));
    const head = sha256(bytesAt(file, 0, HEAD_BYTES), 16);
    const start = head === cursor.head ? cursor.offset : 0;
    const bytes = bytesAt(file, start, BATCH_BYTES);
    // A full batch with no line break in it is no line of afk's, and is passed over.
    const length = bytes.lastIndexOf(NEWLINE) + 1 || (bytes.length === BATCH_BYTES ? BATCH_BYTES : 0);
    if (length === 0) return rotated ? { lines: [], next: { after: rotatedAt(rotated), offset: 0 } } : undefined;
    const lines = bytes.toString('utf8', 0, length).split('\n');
    return { lines, next: { after: cursor.after, offset: start + length, head } };
  } finally {
    closeSync(file);
  }
}
