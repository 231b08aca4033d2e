import { type FileHandle, open } from 'node:fs/promises';
import { isObject } from '../../text/json.ts';
import { errorCode } from '../files.ts';
import { blocksBackwards, type FileBlock, linesWith, readBlock } from './blocks.ts';
import { AUDIT_VERSION, auditFile, rotatedAuditFiles } from './log.ts';
import type { AuditAnswer, AuditLine, AuditRecord, CallLine } from './record.ts';

/** The live file is opened before the others are listed, so a rotation in between hides nothing. */
async function openAll(home: string): Promise<FileHandle[]> {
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
  for (const path of rotatedAuditFiles(home).reverse()) await add(path);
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

function linesIn<Type extends AuditLine['type']>(bytes: Buffer, type: Type): Extract<AuditLine, { type: Type }>[] {
  return linesWith(`"type":"${type}"`, bytes).flatMap((text) => {
    try {
      const { version, ...line } = JSON.parse(text);
      return version === AUDIT_VERSION && line.type === type ? line : [];
    } catch (error) {
      // A line that a full disk cut short.
      if (error instanceof SyntaxError) return [];
      throw error;
    }
  });
}

/** The answers met while the log is read backwards. They follow their calls, so they are met first. */
class Answers {
  private readonly byCall = new Map<string, AuditAnswer[]>();

  collect(bytes: Buffer): void {
    for (const { type: _, id, ...answer } of linesIn(bytes, 'answer').reverse()) {
      this.byCall.set(id, [answer, ...(this.byCall.get(id) ?? [])]);
    }
  }

  foldInto(call: CallLine): AuditRecord {
    const all = this.byCall.get(call.id);
    return all ? { ...call, answer: all.at(-1), ...(all.length > 1 && { earlierAnswers: all.slice(0, -1) }) } : call;
  }
}

/** Times are not strictly in order, since a clock can be set back. So it takes this much of older lines to stop. */
const OLDER_BYTES_TO_STOP = 1024 * 1024;

function hasTimeSince(since: number, bytes: Buffer): boolean {
  for (const [, time = ''] of bytes.toString('latin1').matchAll(/"time":"([^"\n]*)"/g)) {
    if (Date.parse(time) >= since) return true;
  }
  return false;
}

/** The blocks that can hold a call from `since` on, newest first. */
async function* blocksSince(since: number | undefined, files: FileHandle[]): AsyncIterable<[FileBlock, Buffer]> {
  let olderBytes = 0;
  for await (const [block, bytes] of blocksBackwards(files)) {
    olderBytes = since === undefined || hasTimeSince(since, bytes) ? 0 : olderBytes + bytes.length;
    if (olderBytes >= OLDER_BYTES_TO_STOP) return;
    yield [block, bytes];
  }
}

function callsSince(since: number | undefined, bytes: Buffer): CallLine[] {
  if (since === undefined) return linesIn(bytes, 'call');
  return hasTimeSince(since, bytes) ? linesIn(bytes, 'call').filter(({ time }) => Date.parse(time) >= since) : [];
}

/** One record a call, oldest first, with its answers folded in. `since` is in epoch milliseconds. */
export async function* readAudit(home: string, since?: number): AsyncIterable<AuditRecord> {
  const files = await openAll(home);
  try {
    const answers = new Answers();
    const blocks: FileBlock[] = [];
    for await (const [block, bytes] of blocksSince(since, files)) {
      answers.collect(bytes);
      blocks.push(block);
    }
    for (const block of blocks.reverse()) {
      for (const call of callsSince(since, await readBlock(block))) yield answers.foldInto(call);
    }
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}

export interface LatestCalls {
  count: number;
  since?: number;
  matches?(call: CallLine): boolean;
}

/** The last records that match, oldest first. The log is read from its end, and only as far as they reach. */
export async function latestInAudit(
  home: string,
  { count, since, matches = () => true }: LatestCalls,
): Promise<AuditRecord[]> {
  const files = await openAll(home);
  try {
    const answers = new Answers();
    const newestFirst: CallLine[] = [];
    for await (const [, bytes] of blocksSince(since, files)) {
      answers.collect(bytes);
      newestFirst.push(...callsSince(since, bytes).filter(matches).reverse());
      if (newestFirst.length >= count) break;
    }
    return newestFirst
      .slice(0, count)
      .reverse()
      .map((call) => answers.foldInto(call));
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}
