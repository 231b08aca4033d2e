import { appendFileSync, renameSync, statSync } from 'node:fs';
import { scrubText } from '../secrets/scrub.ts';
import { statePath } from '../state/files.ts';
import { visibleLine } from '../text/visible.ts';

const ROTATE_AT_BYTES = 2 * 1024 * 1024;
const LONGEST_LINE = 4000;

export function debugLogFile(home: string): string {
  return statePath(home, 'debug.log');
}

export function writeDebugLine(home: string, line: string): void {
  const file = debugLogFile(home);
  try {
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_AT_BYTES) renameSync(file, `${file}.old`);
    const text = visibleLine(scrubText(line, LONGEST_LINE));
    appendFileSync(file, `${new Date().toISOString()} [${process.pid}] ${text}\n`, { mode: 0o600 });
  } catch {
    // There is nowhere left to report it.
  }
}
