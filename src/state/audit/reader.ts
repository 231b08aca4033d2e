import { type FileHandle, open } from 'node:fs/promises';
import { errorCode } from '../files.ts';
import { blocksBackwards, type FileBlock, linesWith, readBlock } from './blocks.ts';
import { AUDIT_VERSION, auditFile, rotatedAuditFiles } from './log.ts';
import { type AuditAnswer, type AuditLine, type AuditRecord, type CallLine, withAnswers } from './record.ts';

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

/** A line of this machine's log. Undefined if it is of another version, or a full disk has cut it short. */
export function parseAuditLine(text: string): AuditLine | undefined {
  try {
    const { version, ...line } = JSON.parse(text);
    return version === AUDIT_VERSION ? line : undefined;
  } catch {
    return undefined;
  }
}

function linesIn<Type extends AuditLine['type']>(bytes: Buffer, type: Type): Extract<AuditLine, { type: Type }>[] {
  return linesWith(`"type":"${type}"`, bytes)
    .map(parseAuditLine)
    .filter((line): line is Extract<AuditLine, { type: Type }> => line?.type === type);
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
    return withAnswers(call, this.byCall.get(call.id));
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

interface LatestCalls {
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
