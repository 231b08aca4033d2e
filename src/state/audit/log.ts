import { closeSync, fstatSync, readSync, renameSync, rmSync, statSync, writeSync } from 'node:fs';
import { errorCode, namesIn, openForAppend, statePath } from '../files.ts';
import { tryLock } from '../lock.ts';
import { readCursors } from './cursors.ts';
import type { AuditLine } from './record.ts';

export const AUDIT_VERSION = 1;
export const ROTATE_AT_BYTES = 8 * 1024 * 1024;
const ROTATED_FILES_KEPT = 15;
/** Those that have not been exported are kept too, up to a gibibyte in all. */
const UNSENT_FILES_KEPT = 127;
const NEWLINE = 10;

export function auditFile(home: string): string {
  return statePath(home, 'audit.jsonl');
}

/** The time in a rotated file's name; 0 for the live file. */
export function rotatedAt(file: string): number {
  return Number(/audit\.(\d+)-\d+\.jsonl$/.exec(file)?.[1] ?? 0);
}

/** Oldest first. */
export function rotatedAuditFiles(home: string): string[] {
  return namesIn(statePath(home))
    .filter((name) => /^audit\.\d+-\d+\.jsonl$/.test(name))
    .sort((a, b) => rotatedAt(a) - rotatedAt(b) || (a < b ? -1 : 1))
    .map((name) => statePath(home, name));
}

/** One process rotates at a time. The others go on appending, to whichever file they opened. */
function rotate(home: string): void {
  const release = tryLock(statePath(home, 'audit.lock'));
  if (!release) return;
  try {
    // Another process may have rotated since this one looked at the size.
    if (statSync(auditFile(home)).size < ROTATE_AT_BYTES) return;
    const earlier = rotatedAuditFiles(home);
    // The names give the order, so the new one comes last even if the clock has gone back.
    const stamp = Math.max(Date.now(), rotatedAt(earlier.at(-1) ?? '') + 1);
    renameSync(auditFile(home), statePath(home, `audit.${stamp}-${process.pid}.jsonl`));
    const exported = Math.min(...Object.values(readCursors(home)).map(({ after }) => after));
    const spare = earlier.slice(0, 1 - ROTATED_FILES_KEPT).filter((file) => rotatedAt(file) <= exported);
    for (const file of [...spare, ...earlier.slice(0, 1 - UNSENT_FILES_KEPT)]) rmSync(file, { force: true });
  } catch (error) {
    // It is gone already or, on Windows, open elsewhere, and then a later call rotates it.
    if (!/^(ENOENT|EPERM|EACCES|EBUSY)$/.test(errorCode(error) ?? '')) throw error;
  } finally {
    release();
  }
}

function endsMidLine(file: number, size: number): boolean {
  const last = new Uint8Array(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

/** One write in append mode, so lines from several processes never mix. The caller has redacted the line. */
export function appendAudit(home: string, line: AuditLine): void {
  const file = openForAppend(auditFile(home));
  let size: number;
  try {
    size = fstatSync(file).size;
    // A full disk may have cut the previous line short.
    const text = `${endsMidLine(file, size) ? '\n' : ''}${JSON.stringify({ version: AUDIT_VERSION, ...line })}\n`;
    if (writeSync(file, text) < Buffer.byteLength(text)) throw new Error('no space left on device');
  } finally {
    closeSync(file);
  }
  if (size >= ROTATE_AT_BYTES) rotate(home);
}
