import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { objectsIn, optionalText } from '../../text/json.ts';
import type { StartPlace } from '../agent.ts';
import { headOf } from '../history/head.ts';
import {
  eachEntry,
  marks,
  type TranscriptFile,
  type TranscriptVisitor,
  timeOf,
  transcriptsAt,
} from '../history/transcript.ts';
import type { History } from '../integration.ts';
import { mcpCall } from '../translate/tool-table.ts';
import { folderOf, geminiCall, withoutOrdering } from './tools.ts';

const MARKS = marks('projectHash', 'toolCalls');

export function geminiFolder({ home, env }: StartPlace): string {
  return resolve(env.GEMINI_CLI_HOME || home, '.gemini');
}

/** A transcript does not name its folder. A file beside `chats` does. */
function startDirOf(project: string): string | undefined {
  return optionalText(headOf(join(project, '.project_root')).trim());
}

function transcripts(place: StartPlace, root: string): TranscriptFile[] {
  const parent = join(geminiFolder(place), 'tmp');
  return (existsSync(parent) ? readdirSync(parent) : []).flatMap((name) => {
    const chats = join(parent, name, 'chats');
    return startDirOf(join(parent, name))?.startsWith(root) && existsSync(chats) ? transcriptsAt(chats) : [];
  });
}

function read(path: string, visitor: TranscriptVisitor): void {
  const [, project, parent] = /^(.*)[\\/]chats[\\/](?:([^\\/]+)[\\/])?/.exec(resolve(path)) ?? [];
  const startDir = project && startDirOf(project);
  // A message is written again each time that it changes.
  const seen = new Set<unknown>();
  let session = parent;
  eachEntry(path, MARKS, visitor, ({ sessionId, toolCalls }) => {
    session ??= optionalText(sessionId);
    return objectsIn(toolCalls).flatMap(({ id, name, args, timestamp }) => {
      if (seen.has(id)) return [];
      seen.add(id);
      const [, server, tool = ''] = /^mcp_([^_]+)_(.+)$/.exec(String(name)) ?? [];
      const call = server ? mcpCall(server, tool, withoutOrdering(args)) : geminiCall(String(name), args);
      const cwd = startDir && folderOf(String(name), args, startDir);
      return { id: String(id), call, session: session ?? path, time: timeOf(timestamp), startDir, cwd };
    });
  });
}

export const geminiHistory: History = { mark: /^\{"sessionId":"[^"]*","projectHash"/, transcripts, read };
