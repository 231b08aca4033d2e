import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Workspace } from '../../core/session.ts';
import { type Fields, isObject, objectsIn, optionalText } from '../../text/json.ts';
import {
  eachEntry,
  type TranscriptCall,
  type TranscriptFile,
  type TranscriptVisitor,
  timeOf,
  transcriptsAt,
} from '../history/transcript.ts';
import type { History } from '../integration.ts';
import { claudeFolder, projectFolderName } from './settings-files.ts';
import { callOf } from './tools.ts';

/** Claude Code cuts a longer folder name, and adds a hash. */
const LONGEST_NAME = 200;

/**
 * Of sessions that started in `root` or below it; with an empty `root`, of all. A folder's name does not tell
 * `shop/api` from `shop-api`, so the caller still has to check where each session ran.
 */
function projectTranscripts(workspace: Workspace, root: string): TranscriptFile[] {
  const projects = join(claudeFolder(workspace), 'projects');
  const name = projectFolderName(root).slice(0, LONGEST_NAME);
  return (existsSync(projects) ? readdirSync(projects, { withFileTypes: true }) : [])
    .filter((folder) => folder.isDirectory() && folder.name.startsWith(name))
    .flatMap((folder) => transcriptsAt(join(projects, folder.name)));
}

/** Only a line with one of these is parsed. Inside a JSON string, their quotes would be escaped. */
const MARKS = ['"tool_use"', '"permissionMode"', '"reject"', 'User rejected tool use', "The user doesn't want to"].map(
  (mark) => Buffer.from(mark),
);
const REJECTION = /^(?:Error: )?(?:User rejected tool use|The user doesn't want to)/;

/** A result follows its call closely, so only this many calls are kept to match a rejection with. */
const CALLS_KEPT = 32;

function isRejection({ toolUseResult, permissionDecision }: Fields, content: unknown): boolean {
  const { decision, source } = isObject(permissionDecision) ? permissionDecision : {};
  if (decision === 'reject' && source !== 'config') return true;
  return [toolUseResult, content].some((text) => typeof text === 'string' && REJECTION.test(text));
}

/** Streams the tool calls of one of Claude Code's transcripts. */
function readTranscript(path: string, visitor: TranscriptVisitor): void {
  const recent: TranscriptCall[] = [];
  const session = /([^\\/]+)[\\/]subagents[\\/]/.exec(path)?.[1] ?? basename(path, '.jsonl');
  let startDir: string | undefined;
  let permissionMode: string | undefined;

  const callsIn = (fields: Fields): TranscriptCall[] => {
    const calls: TranscriptCall[] = [];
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
        time: timeOf(fields.timestamp),
        startDir,
        cwd,
        branch: optionalText(fields.gitBranch),
        permissionMode,
      };
      if (recent.push(call) > CALLS_KEPT) recent.shift();
      calls.push(call);
    }
    return calls;
  };

  eachEntry(path, MARKS, visitor, callsIn);
}

export const claudeHistory: History = { transcripts: projectTranscripts, read: readTranscript };
