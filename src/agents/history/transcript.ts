import { closeSync, existsSync, openSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../core/action.ts';
import { type Fields, isObject } from '../../text/json.ts';
import { headOf } from './head.ts';
import { eachLine } from './transcript-lines.ts';

const [OPEN, CLOSE] = Buffer.from('{}');

export interface TranscriptCall {
  id: string;
  call: Call;
  session: string;
  /** Epoch milliseconds. */
  time?: number;
  /** The first folder that the transcript names. */
  startDir?: string;
  cwd?: string;
  branch?: string;
  permissionMode?: string;
}

export interface TranscriptVisitor {
  call(call: TranscriptCall): void;
  /** A person turned down a call that was reported before. */
  rejected(call: TranscriptCall): void;
  /** A line is torn, too long, or of no shape that afk knows. */
  skipped(): void;
  /** So many bytes have been read. */
  reached(position: number): void;
}

export interface TranscriptFile {
  path: string;
  size: number;
  /** Epoch milliseconds. */
  modified: number;
}

/** A file, or the transcripts at any depth in a folder, which takes in those of subagents. */
export function transcriptsAt(path: string): TranscriptFile[] {
  const entry = statSync(path);
  if (entry.isFile()) return [{ path, size: entry.size, modified: entry.mtimeMs }];
  return readdirSync(path, { withFileTypes: true }).flatMap((each) =>
    each.isDirectory() || (each.isFile() && each.name.endsWith('.jsonl')) ? transcriptsAt(join(path, each.name)) : [],
  );
}

/** The transcripts in a folder whose first line names a working folder that starts like `root`. */
export function startedIn(folder: string, root: string): TranscriptFile[] {
  const start = `"cwd":${JSON.stringify(root).slice(0, -1)}`;
  return existsSync(folder) ? transcriptsAt(folder).filter(({ path }) => headOf(path).includes(start)) : [];
}

export function timeOf(timestamp: unknown): number | undefined {
  return Date.parse(String(timestamp)) || undefined;
}

/** Keys or values to look for in a line. Inside a JSON string, their quotes would be escaped. */
export function marks(...words: string[]): Buffer[] {
  return words.map((word) => Buffer.from(`"${word}"`));
}

function looksWhole(line: Buffer): boolean {
  return line[0] === OPEN && (line.at(-1) === CLOSE || line.at(-2) === CLOSE);
}

function parseLine(line: Buffer): Fields | undefined {
  try {
    const fields: unknown = JSON.parse(line.toString().trim() || '{}');
    return isObject(fields) ? fields : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reads the lines of a JSONL file that hold one of `wanted`, and reports the calls that `callsIn` finds in each.
 * A line for which it throws is skipped.
 */
export function eachEntry(
  path: string,
  wanted: Buffer[],
  visitor: TranscriptVisitor,
  callsIn: (entry: Fields) => TranscriptCall[] | undefined,
): void {
  const callsOrNone = (entry: Fields): TranscriptCall[] => {
    try {
      return callsIn(entry) ?? [];
    } catch {
      visitor.skipped();
      return [];
    }
  };
  const file = openSync(path, 'r');
  try {
    eachLine(file, { withLast: true }, (line, position) => {
      visitor.reached(position);
      if (line && looksWhole(line) && !wanted.some((mark) => line.includes(mark))) return;
      const entry = line && parseLine(line);
      if (entry) for (const call of callsOrNone(entry)) visitor.call(call);
      else visitor.skipped();
    });
  } finally {
    closeSync(file);
  }
}
