import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Call } from '../../core/action.ts';
import { type Fields, isObject, optionalText } from '../../text/json.ts';
import type { StartPlace } from '../agent.ts';
import { batchOf, callOf } from '../claude/tools.ts';
import { eachEntry, marks, startedIn, type TranscriptVisitor, timeOf } from '../history/transcript.ts';
import type { History } from '../integration.ts';
import { fileCalls, type PatchedFile } from '../translate/patch.ts';
import { mcpCall } from '../translate/tool-table.ts';
import { codexCall } from './tools.ts';

const MARKS = marks(
  'session_meta',
  'function_call',
  'custom_tool_call',
  'CommandExecution',
  'FileChange',
  'McpToolCall',
);

export function codexFolder({ home, env }: StartPlace): string {
  return resolve(env.CODEX_HOME || join(home, '.codex'));
}

interface Found {
  id: unknown;
  call: Call;
  cwd?: string;
}

/** A call as the model made it. In code mode it makes none, and writes a script instead. */
function requested({ name, call_id: id, input, arguments: json }: Fields): Found | undefined {
  if (name === 'apply_patch') return { id, call: codexCall(name, { command: input }) };
  if (name === 'view_image') return { id, call: codexCall(name, JSON.parse(String(json))) };
  if (name !== 'exec_command') return undefined;
  const { cmd: command, workdir: cwd } = JSON.parse(String(json));
  return { id, call: codexCall('Bash', { command }), cwd };
}

function patchedFile([path, change]: [string, Fields]): PatchedFile {
  const kind = change.type === 'add' || change.type === 'delete' ? change.type : 'update';
  const lines = String(change.content ?? change.unified_diff)
    .trimEnd()
    .split('\n');
  return {
    kind,
    path,
    movedTo: optionalText(change.move_path),
    lines: kind === 'add' ? lines.map((line) => `+${line}`) : lines,
  };
}

/** A call as it ran. */
function completed(item: Fields): Found | undefined {
  const { id, type, command, cwd, changes } = item;
  if (type === 'McpToolCall') return { id, call: mcpCall(String(item.server), String(item.tool), item.arguments) };
  if (type === 'CommandExecution' && Array.isArray(command) && item.source !== 'user_shell') {
    return {
      id,
      call: codexCall('Bash', { command: command.at(-1) }),
      cwd: String(cwd).startsWith('file:') ? fileURLToPath(String(cwd)) : optionalText(cwd),
    };
  }
  if (type !== 'FileChange' || !isObject(changes)) return undefined;
  const files = Object.entries(changes as Record<string, Fields>).map(patchedFile);
  return { id, call: callOf(batchOf(files.flatMap(fileCalls))) };
}

function read(path: string, visitor: TranscriptVisitor): void {
  const seen = new Set<unknown>();
  let meta: Fields | undefined;
  eachEntry(path, MARKS, visitor, ({ type, timestamp, payload }) => {
    if (!isObject(payload)) return undefined;
    if (type === 'session_meta') meta ??= payload;
    const isItem = payload.type === 'item_completed' && isObject(payload.item);
    const found = isItem ? completed(payload.item as Fields) : requested(payload);
    if (!found || seen.has(found.id)) return undefined;
    seen.add(found.id);
    const startDir = optionalText(meta?.cwd);
    const cwd = startDir && resolve(startDir, found.cwd ?? '');
    const session = String(meta?.session_id ?? meta?.id);
    return [{ id: String(found.id), call: found.call, session, time: timeOf(timestamp), startDir, cwd }];
  });
}

export const codexHistory: History = {
  mark: /^\{[^{]*"type":"session_meta"/,
  transcripts: (place, root) => startedIn(join(codexFolder(place), 'sessions'), root),
  read,
};
