import type { Action, Call, Search, ShellDialect, ToolCall } from '../../core/action.ts';
import { type Fields, isObject } from '../../text/json.ts';
import { UserError } from '../../user-error.ts';
import { batchOf, callOf } from '../claude/tools.ts';

/** One of an agent's tools, in Claude Code's terms. */
interface Counterpart {
  tool: string;
  /** The fields that carry over, with the names that Claude Code has for them. */
  fields?: Record<string, string>;
  /** The fields that bear on no verdict, or that the adapter has already applied. */
  ignored?: string[];
}

/** A function serves a tool that can do the work of several calls. */
type ToolTable = Record<string, Counterpart | ((input: Fields) => ToolCall[])>;

/** What an agent's calls are read with. */
export interface Vocabulary {
  agent: string;
  tools: ToolTable;
  /** Every path that the agent could take this one to mean. */
  spellings?(path: string): string[];
}

const PATH_FIELDS = ['file_path', 'path'];

/** A field that afk does not know gets the agent's name in front, so that it cannot pose as one of Claude Code's. */
export function renamed(agent: string, { tool, fields = {}, ignored = [] }: Counterpart, input: Fields): ToolCall {
  const kept = Object.entries(input).filter(([field, value]) => !ignored.includes(field) && value !== null);
  const named = kept.map(([field, value]) => [
    Object.hasOwn(fields, field) ? fields[field] : `${agent}.${field}`,
    value,
  ]);
  return { tool, input: Object.fromEntries(named) };
}

/** Tools that change nothing outside the session, each with the nearest of Claude Code's. */
export function inert(names: Record<string, string>): ToolTable {
  return Object.fromEntries(Object.entries(names).map(([name, tool]) => [name, (input: Fields) => [{ tool, input }]]));
}

export function mcpCall(server: string, tool: string, input: unknown): Call {
  return callOf({ tool: `mcp__${server}__${tool}`, input: isObject(input) ? input : {} });
}

/** Splits `<server><separator><tool>`. Either name may hold the separator, so the longest known server wins. */
export function splitMcpName(name: string, separator: string, servers: string[]): [string, string] | undefined {
  const [server] = servers.filter((each) => name.startsWith(each + separator)).sort((a, b) => b.length - a.length);
  return server === undefined ? undefined : [server, name.slice(server.length + 1)];
}

/** afk reads a leading `~` as the home folder, but an agent may take it for a folder of that name. */
function eachSpelling({ tool, input }: ToolCall, { spellings = (path) => [path] }: Vocabulary): ToolCall[] {
  const field = PATH_FIELDS.find((each) => typeof input[each] === 'string');
  if (!field) return [{ tool, input }];
  const paths = spellings(String(input[field])).flatMap((path) => (path[0] === '~' ? [path, `./${path}`] : path));
  return paths.map((path) => ({ tool, input: { ...input, [field]: path } }));
}

/** Reads an agent's call as the one that Claude Code would make. A tool that afk does not know is `<agent>.<name>`. */
export function translate(vocabulary: Vocabulary, name: string, input: unknown, shell?: ShellDialect): Call {
  const { agent, tools } = vocabulary;
  if (!isObject(input)) throw new UserError(`the hook payload has no arguments for \`${name}\``);
  const entry = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (!entry) return callOf({ tool: `${agent}.${name}`, input });
  const calls = typeof entry === 'function' ? entry(input) : [renamed(agent, entry, input)];
  const call = callOf(batchOf(calls.flatMap((each) => eachSpelling(each, vocabulary))), shell);
  return { ...call, action: withOwnSearch(call.action, input) };
}

/** Other agents leave the shell's `grep` alone, and their search tools print lines, some of them in any letter case. */
function withOwnSearch(action: Action, input: Fields): Action {
  if (action.kind === 'shell') return { ...action, grepSkipsIgnored: false };
  if (action.kind !== 'search') return action;
  const listsNames = input.names_only === true || /^(?:files_with_matches|count)$/.test(String(input.output_mode));
  const context = Math.max(
    ...['-A', '-B', '-C', 'after', 'before', 'context'].map((field) => Number(input[field] ?? 0)),
  );
  const search: Search = {
    ...action.search,
    ignoresCase: true,
    before: context,
    after: context,
    prints: listsNames ? 'names' : 'lines',
    skipsIgnored: input.no_ignore !== true,
  };
  return { ...action, search };
}
