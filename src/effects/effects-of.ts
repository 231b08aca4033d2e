import { LimitPassed } from '../shell/limits.ts';
import { recordShell } from './command-effects.ts';
import { type Effect, type ToolCall, UNKNOWN } from './effect.ts';
import { localFileOf, recordFetch } from './fetch-effects.ts';
import { kindAt, recordFile, resolvePath } from './file-effects.ts';
import { entryOf, type ProgramTable } from './program.ts';
import { newTrace, type Origin, recordImplied, recordOpaque } from './trace.ts';
import type { World } from './world.ts';

interface FileTool {
  kind: 'read' | 'write';
  field: string;
}

const FILE_TOOLS: Record<string, FileTool> = {
  Read: { kind: 'read', field: 'file_path' },
  NotebookRead: { kind: 'read', field: 'notebook_path' },
  Write: { kind: 'write', field: 'file_path' },
  Edit: { kind: 'write', field: 'file_path' },
  MultiEdit: { kind: 'write', field: 'file_path' },
  NotebookEdit: { kind: 'write', field: 'notebook_path' },
};

/** Everything that a call would do, its `tool` effect first. What cannot be worked out is an opaque effect. */
export function effectsOf(call: ToolCall, world: World, teamPrograms?: ProgramTable): Effect[] {
  const { tool, input } = call;
  const trace = newTrace(world, teamPrograms);
  trace.effects.push({ kind: 'tool', tool, input, part: tool });
  try {
    recordCall(call, { trace, part: tool, cwd: world.cwd, cause: undefined, altered: undefined });
  } catch (error) {
    const reason = error instanceof LimitPassed ? error.message : `afk failed to read it (${String(error)})`;
    trace.effects.push({ kind: 'opaque', reason, part: typeof input?.command === 'string' ? input.command : tool });
  }
  return trace.effects;
}

function recordCall({ tool, input }: ToolCall, origin: Origin): void {
  const withField = (field: string, value: unknown, use: (text: string) => void): void => {
    if (typeof value !== 'string' || (value === '' && field !== 'command'))
      recordOpaque(`it has no \`${field}\``, origin);
    else if (value.includes(UNKNOWN)) recordOpaque(`its \`${field}\` holds a NUL character`, origin);
    else use(value);
  };
  const fileTool = entryOf(FILE_TOOLS, tool);
  if (fileTool) {
    withField(fileTool.field, input[fileTool.field], (path) =>
      recordFile(fileTool.kind, withHome(path, origin), false, origin),
    );
  } else if (tool === 'Monitor' && input.command === undefined) {
    withField('ws.url', (input.ws as { url?: unknown } | undefined)?.url, (url) => recordFetch(url, origin));
  } else if (tool === 'Bash' || tool === 'Monitor') {
    withField('command', input.command, (command) => recordCommandLine(command, origin));
  } else if (tool === 'PowerShell') {
    recordOpaque('afk does not read PowerShell', { ...origin, part: String(input.command ?? tool) });
  } else if (tool === 'WebFetch') {
    withField('url', input.url, (url) => {
      recordFetch(url, origin);
      recordFile('read', localFileOf(url) ?? '', false, origin);
    });
  } else if (tool === 'Grep' || tool === 'Glob' || tool === 'LS') {
    withField('path', input.path || '.', (path) => recordSearch(tool, withHome(path, origin), input, origin));
  }
}

function recordCommandLine(command: string, origin: Origin): void {
  const { effects } = origin.trace;
  recordShell(command, { environment: new Map() }, origin);
  // A line of comments, tests and assignments does what `true` does.
  if (effects.length === 1) recordImplied(['true'], { ...origin, part: command }, true);
}

function recordSearch(tool: string, path: string, input: ToolCall['input'], origin: Origin): void {
  const folder = resolvePath(path, origin.cwd, origin.trace);
  if (tool === 'Grep') {
    recordFile('read', path, kindAt(folder, origin.trace) !== 'file', origin);
    const filter = typeof input.glob === 'string' && input.glob[0] !== '!' ? input.glob : '';
    recordFile('read', filter.replace(/^\*\*\//, ''), false, { ...origin, cwd: folder });
    return;
  }
  // The pattern's fixed folders can lead out of `path`.
  const fixed = typeof input.pattern === 'string' ? (/^[^*?[{]*\//.exec(input.pattern)?.[0] ?? '.') : '.';
  recordFile('read', withHome(fixed, origin), false, { ...origin, cwd: folder });
}

function withHome(path: string, { trace }: Origin): string {
  return path.replace(/^~(?=[/\\]|$)/, () => trace.world.home);
}
