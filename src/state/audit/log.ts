import { closeSync, existsSync, fstatSync, readdirSync, readSync, renameSync, rmSync, writeSync } from 'node:fs';
import { errorCode, openForAppend, statePath } from '../files.ts';
import type { AuditLine } from './record.ts';

export const AUDIT_VERSION = 1;
export const ROTATE_AT_BYTES = 8 * 1024 * 1024;
const ROTATED_FILES_KEPT = 15;
const NEWLINE = 10;

export function auditFile(home: string): string {
  return statePath(home, 'audit.jsonl');
}

/** Oldest first. */
export function rotatedAuditFiles(home: string): string[] {
  const names = existsSync(statePath(home)) ? readdirSync(statePath(home)) : [];
  return names
    .filter((name) => /^audit\.\d+-\d+\.jsonl$/.test(name))
    .sort()
    .map((name) => statePath(home, name));
}

/** Each rotation picks a new name, so two at once overwrite nothing. */
function rotate(home: string): void {
  try {
    renameSync(auditFile(home), statePath(home, `audit.${Date.now()}-${process.pid}.jsonl`));
  } catch (error) {
    // Another process rotated it first or, on Windows, has it open.
    if (!/^(ENOENT|EPERM|EBUSY)$/.test(errorCode(error) ?? '')) throw error;
  }
  for (const file of rotatedAuditFiles(home).slice(0, -ROTATED_FILES_KEPT)) rmSync(file, { force: true });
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
