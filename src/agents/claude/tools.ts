import { posix } from 'node:path';
import type { Action, Call, FileChange, Replacement, Search, ShellDialect, ToolCall } from '../../core/action.ts';
import { isObject, objectsIn } from '../../text/json.ts';
import { skillOf } from './skills.ts';

// Policies, their tests and the audit log name tools as Claude Code does, whichever agent made the call.

type Input = ToolCall['input'];

export const SHELL_TOOL = 'Bash';
export const FETCH_TOOL = 'WebFetch';

/** How to read one tool's input. */
interface Tool {
  /** The fields that the action is made from. */
  fields: string[];
  /** The least input that makes a call. */
  sample?: Input;
  older?: string;
  actionOf(input: Input, shell: ShellDialect): Action;
}

/** The input is not of the shape that its tool is known to take. */
class OddInput extends Error {}

function textAt(input: Input, field: string, { mayBeEmpty = false } = {}): string {
  const value = input[field];
  if (typeof value !== 'string' || (value === '' && !mayBeEmpty)) throw new OddInput(`it has no \`${field}\``);
  if (value.includes('\0')) throw new OddInput(`its \`${field}\` holds a NUL character`);
  return value;
}

function shellTool(dialect?: ShellDialect): Tool {
  return {
    fields: ['command'],
    sample: { command: 'example' },
    older: SHELL_TOOL,
    actionOf: (input, shell) => ({
      kind: 'shell',
      dialect: dialect ?? shell,
      text: textAt(input, 'command', { mayBeEmpty: true }),
      ...(Boolean(input.dangerouslyDisableSandbox) && { unsandboxed: true }),
      grepSkipsIgnored: true,
    }),
  };
}

function readTool(field: string): Tool {
  return {
    fields: [field],
    sample: { [field]: 'example' },
    actionOf: (input) => ({ kind: 'read', paths: [textAt(input, field)] }),
  };
}

function changeTool([field = '', ...others]: string[], changeOf: (path: string, input: Input) => FileChange): Tool {
  return {
    fields: [field, ...others],
    sample: { [field]: 'example' },
    actionOf: (input) => ({ kind: 'change', changes: [changeOf(textAt(input, field), input)] }),
  };
}

/** A policy's test may name the file alone, and the audit log leaves the contents out. */
function contentOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function replacementOf({ old_string, new_string, replace_all }: Input): Replacement {
  return { before: contentOf(old_string), after: contentOf(new_string), everywhere: replace_all === true };
}

function searchedFolder(input: Input): string {
  return input.path ? textAt(input, 'path') : '.';
}

/** The tool runs ripgrep on hidden files too, and by default prints only the names of the files. */
function searchOf(input: Input): Search {
  const lines = (field: string): number => Number(input[field] ?? input['-C'] ?? input.context ?? 0);
  return {
    patterns: input.multiline ? undefined : [contentOf(input.pattern)],
    ignoresCase: Boolean(input['-i']),
    before: lines('-B'),
    after: lines('-A'),
    prints: input.output_mode === 'content' ? 'lines' : 'names',
    globs: contentOf(input.glob).match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? [],
    globsOverride: true,
    types: typeof input.type === 'string' ? [input.type] : [],
    skipsIgnored: true,
  };
}

/** The fixed folders that a pattern starts with can lead out of `path`. */
function listing(input: Input): Action {
  const fixed = /^[^*?[{]*\//.exec(contentOf(input.pattern))?.[0] ?? '';
  const folder = searchedFolder(input);
  return { kind: 'read', paths: [/^([/~]|[a-z]:)/i.test(fixed) ? fixed : posix.join(folder, fixed)] };
}

const TOOLS: Record<string, Tool> = {
  Bash: shellTool(),
  PowerShell: shellTool('powershell'),
  Monitor: {
    ...shellTool(),
    fields: ['command', 'ws'],
    actionOf: (input, shell) =>
      input.command === undefined
        ? { kind: 'fetch', urls: [textAt({ 'ws.url': Object(input.ws).url }, 'ws.url')] }
        : shellTool().actionOf(input, shell),
  },
  Read: readTool('file_path'),
  NotebookRead: readTool('notebook_path'),
  Glob: { fields: ['path'], actionOf: listing },
  LS: { fields: ['path', 'ignore'], actionOf: listing },
  Grep: {
    fields: ['path'],
    actionOf: (input) => ({
      kind: 'search',
      paths: [searchedFolder(input)],
      filter: typeof input.glob === 'string' && input.glob[0] !== '!' ? input.glob : undefined,
      search: searchOf(input),
    }),
  },
  Write: changeTool(['file_path', 'content'], (path, input) => ({
    kind: 'write',
    path,
    content: contentOf(input.content),
  })),
  Edit: changeTool(['file_path', 'old_string', 'new_string'], (path, input) => ({
    kind: 'edit',
    path,
    replacements: [replacementOf(input)],
  })),
  MultiEdit: changeTool(['file_path', 'edits'], (path, input) => ({
    kind: 'edit',
    path,
    replacements: objectsIn(input.edits).map(replacementOf),
  })),
  NotebookEdit: {
    ...changeTool(['notebook_path', 'new_source'], (path, input) => ({
      kind: 'edit',
      path,
      replacements: [{ before: '', after: contentOf(input.new_source) }],
    })),
    older: 'Edit',
  },
  // Claude Code has no such tool, but a patch of another agent's can delete a file.
  Delete: { ...changeTool(['file_path'], (path) => ({ kind: 'delete', path })), older: 'Edit' },
  WebFetch: {
    fields: ['url'],
    sample: { url: 'https://example.invalid/' },
    actionOf: (input) => ({ kind: 'fetch', urls: [textAt(input, 'url')] }),
  },
  // Removing a worktree can discard its changes, which the input then has to say.
  ExitWorktree: { fields: [], actionOf: (input) => ({ kind: input.discard_changes ? 'unknown' : 'inert' }) },
};

/** They change nothing outside the session. What a subagent or a skill goes on to call is judged in its turn. */
const INERT_TOOLS = [
  ...['Agent', 'Task', 'Workflow', 'Skill', 'SlashCommand', 'SendMessage', 'ListAgents', 'ScheduleWakeup'],
  ...['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode', 'EnterWorktree', 'StructuredOutput', 'ReportFindings'],
  ...['TodoRead', 'TodoWrite', 'TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate', 'TaskOutput', 'TaskStop'],
  ...['BashOutput', 'KillShell', 'KillBash', 'CronList', 'CronDelete', 'ToolSearch', 'LSP', 'WebSearch'],
  ...['ListMcpResourcesTool', 'ReadMcpResourceTool', 'McpTaskCheck'],
  ...['exit_plan_mode', 'TeamCreate', 'TeamDelete', 'AgentOutputTool', 'MCPSearch'],
];

export const TOOL_NAMES: string[] = [
  ...Object.keys(TOOLS),
  ...INERT_TOOLS,
  ...['CronCreate', 'Artifact', 'Projects', 'RemoteTrigger'],
];

/** The one field that says what each of these tools would do. */
export const DEFINING_FIELD: ReadonlyMap<string, string> = new Map([
  ['Agent', 'subagent_type'],
  ['Skill', 'skill'],
  ['SlashCommand', 'command'],
]);

/**
 * Other agents send their own arguments under these tools' names. New switches and labels are harmless, but a further
 * field that could name a file or a command means that the action is not the whole call.
 */
function couldRedirect([field, value]: [string, unknown]): boolean {
  return Array.isArray(value) || isObject(value) || /path|dir|cwd|file|url|command|patch/i.test(field);
}

/** Other agents can do in one call what takes Claude Code several. */
const BATCH_TOOL = 'Batch';

export function batchOf(calls: ToolCall[]): ToolCall {
  return calls.length === 1 && calls[0] ? calls[0] : { tool: BATCH_TOOL, input: { calls } };
}

/** What a card shows of a batch. The verdict comes from its parts. */
function jointAction(actions: Action[]): Action {
  const changes = actions.flatMap((action) => (action.kind === 'change' ? action.changes : []));
  const paths = actions.flatMap((action) => ('paths' in action ? action.paths : []));
  const urls = actions.flatMap((action) => (action.kind === 'fetch' ? action.urls : []));
  if (changes.length > 0) return { kind: 'change', changes };
  if (actions[0]?.kind === 'search') return { kind: 'search', paths, search: actions[0].search };
  if (paths.length > 0) return { kind: 'read', paths };
  return urls.length > 0 ? { kind: 'fetch', urls } : { kind: 'unknown' };
}

function batchCall(input: Input): Call | undefined {
  const calls = Array.isArray(input.calls) && Object.keys(input).length === 1 ? input.calls : [];
  const isPart = (call: ToolCall): boolean => Object.hasOwn(TOOLS, call?.tool) && isObject(call.input);
  if (calls.length === 0 || !calls.every(isPart)) return undefined;
  const parts = calls.map((call) => callOf(call));
  const details = Object.assign({}, ...parts.map((part) => part.details));
  return { tool: BATCH_TOOL, input, action: jointAction(parts.map(({ action }) => action)), details, parts };
}

/** Reads a call. `shell` is the one that the session's commands run in. */
export function callOf({ tool, input }: ToolCall, shell: ShellDialect = 'bash', configDir = '~/.claude'): Call {
  const batch = tool === BATCH_TOOL && batchCall(input);
  if (batch) return batch;
  const untyped = (action: Action): Call => ({ tool, input, action, details: input });
  const known = Object.hasOwn(TOOLS, tool) ? TOOLS[tool] : undefined;
  if (!known) {
    const [, server, name = ''] = /^mcp__(.*?)(?:__(.*))?$/s.exec(tool) ?? [];
    if (server !== undefined) return untyped({ kind: 'mcp', server, tool: name });
    const skill = skillOf(tool, input, configDir);
    if (skill) return untyped({ kind: 'inert', skill });
    return untyped({ kind: INERT_TOOLS.includes(tool) ? 'inert' : 'unknown' });
  }
  try {
    const action = known.actionOf(input, shell);
    const others = Object.entries(input).filter(([field]) => !known.fields.includes(field));
    const [stray] = others.find(couldRedirect) ?? [];
    const oddity = stray && `afk does not know its field \`${stray}\``;
    return { tool, input, action, details: Object.fromEntries(others), oddity, olderTool: known.older };
  } catch (error) {
    if (error instanceof OddInput) return { ...untyped({ kind: 'unknown' }), oddity: error.message };
    throw error;
  }
}

export function shellCall(command: string, shell?: ShellDialect): Call {
  return callOf({ tool: SHELL_TOOL, input: { command } }, shell);
}

export function fileCall(access: 'read' | 'write', path: string): Call {
  return callOf({ tool: access === 'read' ? 'Read' : 'Write', input: { file_path: path } });
}

/** A call of `tool` with the least input that it needs, and with `fields`. */
export function sampleCall(tool: string, fields: Input = {}): Call {
  return callOf({ tool, input: { ...(Object.hasOwn(TOOLS, tool) && TOOLS[tool]?.sample), ...fields } });
}

/** Rules hold a tool's name in lower case. Undefined for a tool that is not Claude Code's own. */
export function toolNamed(name: string): string | undefined {
  return TOOL_NAMES.find((each) => each.toLowerCase() === name);
}

/** A call as a hook payload or a transcript spells it; undefined if `fields` holds none. */
export function toolCallIn({ tool_name: tool, tool_input: input = {} }: Input): ToolCall | undefined {
  return typeof tool === 'string' && isObject(input) ? { tool, input } : undefined;
}
