import { type FileHandle, open } from 'node:fs/promises';
import { isObject } from '../../text/json.ts';
import { errorCode } from '../files.ts';
import { AUDIT_VERSION, auditFile, rotatedAuditFiles } from './log.ts';
import type { AuditAnswer, AuditLine, AuditRecord } from './record.ts';

/** The live file is opened before the others are listed, so a rotation in between hides nothing. */
async function openAll(home: string, newest: number): Promise<FileHandle[]> {
  const byInode = new Map<bigint, FileHandle>();
  const add = async (path: string): Promise<void> => {
    try {
      const file = await open(path);
      const { ino } = await file.stat({ bigint: true });
      if (byInode.has(ino)) await file.close();
      else byInode.set(ino, file);
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  };
  await add(auditFile(home));
  for (const path of rotatedAuditFiles(home).reverse()) if (byInode.size < newest) await add(path);
  return [...byInode.values()].reverse();
}

/** The part of an OTLP request, as a collector's file exporter writes it, that holds the records' bodies. */
interface OtlpLogs {
  resourceLogs: { scopeLogs?: { logRecords?: { body?: { stringValue?: string } }[] }[] }[];
}

function isWhole(line: AuditLine): boolean {
  if (typeof line.id !== 'string' || Number.isNaN(Date.parse(line.time))) return false;
  if (line.type !== 'call') return line.type === 'answer';
  const { session, project, startDir, cwd, tool, verdict, input, rules } = line;
  const texts = [session, project, startDir, cwd, tool, verdict];
  return texts.every((each) => typeof each === 'string') && isObject(input) && Array.isArray(rules);
}

/** What one line of text holds: an audit line, many that were exported, or none if it is torn or something else. */
export function auditLinesIn(text: string): AuditLine[] {
  try {
    const { version, ...line } = JSON.parse(text.trim());
    if (!line.resourceLogs) return version === AUDIT_VERSION && isWhole(line) ? [line] : [];
    const records = (line as OtlpLogs).resourceLogs
      .flatMap(({ scopeLogs = [] }) => scopeLogs)
      .flatMap(({ logRecords = [] }) => logRecords);
    return records.flatMap(({ body }) => auditLinesIn(body?.stringValue ?? ''));
  } catch {
    return [];
  }
}

async function* linesOf<Type extends AuditLine['type']>(
  files: FileHandle[],
  type: Type,
): AsyncIterable<Extract<AuditLine, { type: Type }>> {
  const mark = `"type":"${type}"`;
  for (const file of files) {
    for await (const text of file.readLines({ start: 0, autoClose: false })) {
      if (!text.includes(mark)) continue;
      try {
        const { version, ...line } = JSON.parse(text);
        if (version === AUDIT_VERSION && line.type === type) yield line;
      } catch (error) {
        // A line that a full disk cut short.
        if (!(error instanceof SyntaxError)) throw error;
      }
    }
  }
}

/** One record a call, oldest first, with its answers folded in. `newestFiles` skips the older rotated files. */
export async function* readAudit(home: string, newestFiles = Number.POSITIVE_INFINITY): AsyncIterable<AuditRecord> {
  const files = await openAll(home, newestFiles);
  try {
    const answers = new Map<string, AuditAnswer[]>();
    for await (const { type: _, id, ...answer } of linesOf(files, 'answer')) {
      answers.set(id, [...(answers.get(id) ?? []), answer]);
    }
    for await (const call of linesOf(files, 'call')) {
      const all = answers.get(call.id);
      yield all ? { ...call, answer: all.at(-1), ...(all.length > 1 && { earlierAnswers: all.slice(0, -1) }) } : call;
    }
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}
