import { closeSync, existsSync, fstatSync, openSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { eachLine } from '../../agents/history/transcript-lines.ts';
import { auditFile } from '../../state/audit/log.ts';
import { parseAuditLine } from '../../state/audit/reader.ts';
import type { AuditLine } from '../../state/audit/record.ts';

const POLL_EVERY = 200;

/** The lines that are added to the audit log from this call on, across rotations. It never ends. */
export function followAudit(home: string): AsyncIterable<AuditLine> {
  const path = auditFile(home);
  const open = (): number | undefined => (existsSync(path) ? openSync(path, 'r') : undefined);
  let file = open();
  let start = file === undefined ? 0 : fstatSync(file).size;
  return (async function* () {
    for (; ; await sleep(POLL_EVERY)) {
      file ??= open();
      if (file === undefined) continue;
      const { ino, size } = fstatSync(file);
      const isRotated = statSync(path, { throwIfNoEntry: false })?.ino !== ino;
      const lines: (AuditLine | undefined)[] = [];
      start = eachLine(file, { start: size < start ? 0 : start }, (line) => lines.push(parseAuditLine(String(line))));
      yield* lines.filter((line) => line !== undefined);
      if (!isRotated) continue;
      closeSync(file);
      [file, start] = [undefined, 0];
    }
  })();
}
