import { closeSync, openSync } from 'node:fs';
import { basename } from 'node:path';
import type { Call } from '../../../core/action.ts';
import { isObject, objectsIn, optionalText } from '../../../text/json.ts';
import { callOf } from '../tools.ts';
import { eachLine } from './transcript-lines.ts';

/** Only a line with one of these is parsed. Inside a JSON string, their quotes would be escaped. */
const MARKS = ['"tool_use"', '"permissionMode"', '"reject"', 'User rejected tool use', "The user doesn't want to"].map(
  (mark) => Buffer.from(mark),
);
const REJECTION = /^(?:Error: )?(?:User rejected tool use|The user doesn't want to)/;

const [OPEN, CLOSE] = Buffer.from('{}');

/** A result follows its call closely. */
const CALLS_KEPT = 32;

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

function looksWhole(line: Buffer): boolean {
  return line[0] === OPEN && (line.at(-1) === CLOSE || line.at(-2) === CLOSE);
}

function parseLine(line: Buffer): Record<string, unknown> | undefined {
  try {
    const fields: unknown = JSON.parse(line.toString().trim() || '{}');
    return isObject(fields) ? fields : undefined;
  } catch {
    return undefined;
  }
}

function isRejection({ toolUseResult, permissionDecision }: Record<string, unknown>, content: unknown): boolean {
  const { decision, source } = isObject(permissionDecision) ? permissionDecision : {};
  if (decision === 'reject' && source !== 'config') return true;
  return [toolUseResult, content].some((text) => typeof text === 'string' && REJECTION.test(text));
}

/** Streams the tool calls of one of Claude Code's transcripts. */
export function readTranscript(path: string, visitor: TranscriptVisitor): void {
  const recent: TranscriptCall[] = [];
  const session = /([^\\/]+)[\\/]subagents[\\/]/.exec(path)?.[1] ?? basename(path, '.jsonl');
  let startDir: string | undefined;
  let permissionMode: string | undefined;

  const take = (fields: Record<string, unknown>): void => {
    const cwd = optionalText(fields.cwd);
    startDir ??= cwd;
    permissionMode = optionalText(fields.permissionMode) ?? permissionMode;
    for (const block of objectsIn(isObject(fields.message) && fields.message.content)) {
      if (block.type === 'tool_result' && isRejection(fields, block.content)) {
        const call = recent.findLast(({ id }) => id === block.tool_use_id);
        if (call) visitor.rejected(call);
      }
      if (block.type !== 'tool_use') continue;
      if (fields.type !== 'assistant' || typeof block.name !== 'string' || !isObject(block.input)) {
        visitor.skipped();
        continue;
      }
      const call: TranscriptCall = {
        id: optionalText(block.id) ?? '',
        call: callOf({ tool: block.name, input: block.input }),
        session: optionalText(fields.sessionId) ?? session,
        time: Date.parse(optionalText(fields.timestamp) ?? '') || undefined,
        startDir,
        cwd,
        branch: optionalText(fields.gitBranch),
        permissionMode,
      };
      if (recent.push(call) > CALLS_KEPT) recent.shift();
      visitor.call(call);
    }
  };

  const file = openSync(path, 'r');
  try {
    eachLine(file, { withLast: true }, (line, position) => {
      visitor.reached(position);
      if (line && looksWhole(line) && !MARKS.some((mark) => line.includes(mark))) return;
      const fields = line && parseLine(line);
      if (fields) take(fields);
      else visitor.skipped();
    });
  } finally {
    closeSync(file);
  }
}
