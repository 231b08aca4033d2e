import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Call, ToolCall } from '../../core/action.ts';
import { type Fields, isObject } from '../../text/json.ts';
import { UserError } from '../../user-error.ts';
import { inert, renamed, translate, type Vocabulary } from '../translate/tool-table.ts';

/** More ways to read one path than this are no accident. */
const MOST_SPELLINGS = 16;

const REWRITES: ((path: string) => string)[] = [
  (path) => path.replace(/^@[\\/]*(?=.)/, ''),
  (path) => (path.startsWith('file://') ? fileURLToPath(path) : path),
  decodeURIComponent,
];

/** Gemini CLI rewrites a path after the hook has seen it, and how often depends on the tool and on what exists. */
export function spellings(typed: string): string[] {
  const paths = new Set([typed]);
  for (const path of paths) {
    if (paths.size > MOST_SPELLINGS)
      throw new UserError('afk cannot tell which file this path means: write it plainly');
    for (const rewrite of REWRITES) {
      try {
        paths.add(rewrite(path));
      } catch {
        // Gemini CLI leaves a malformed escape as it is, too.
      }
    }
  }
  return [...paths];
}

/** The addresses are words of the prompt. */
function fetches({ prompt, url, ...others }: Fields): ToolCall[] {
  const words = [prompt, url].flatMap((text) => (typeof text === 'string' ? text.split(/\s+/) : []));
  const urls = words.filter((word) => word.includes('://'));
  const { input } = renamed('gemini', { tool: 'WebFetch' }, others);
  return (urls.length > 0 ? urls : [undefined]).map((each) => ({
    tool: 'WebFetch',
    input: { url: each, prompt, ...input },
  }));
}

const FILE = { file_path: 'file_path' };
const SEARCH = { pattern: 'pattern', dir_path: 'path' };

const GEMINI: Vocabulary = {
  agent: 'gemini',
  spellings,
  tools: {
    run_shell_command: {
      tool: 'Bash',
      fields: { command: 'command', description: 'description', is_background: 'run_in_background' },
      ignored: ['dir_path', 'delay_ms'],
    },
    read_file: { tool: 'Read', fields: FILE, ignored: ['start_line', 'end_line'] },
    write_file: { tool: 'Write', fields: { ...FILE, content: 'content' } },
    replace: {
      tool: 'Edit',
      fields: { ...FILE, old_string: 'old_string', new_string: 'new_string', allow_multiple: 'replace_all' },
      ignored: ['instruction'],
    },
    grep_search: { tool: 'Grep', fields: { ...SEARCH, include_pattern: 'glob' }, ignored: ['max_matches_per_file'] },
    glob: { tool: 'Glob', fields: SEARCH },
    list_directory: { tool: 'LS', fields: { dir_path: 'path' }, ignored: ['ignore', 'file_filtering_options'] },
    web_fetch: fetches,
    invoke_agent: { tool: 'Agent', fields: { agent_name: 'subagent_type', prompt: 'prompt' } },
    activate_skill: { tool: 'Skill', fields: { name: 'skill' } },
    ...inert({
      google_web_search: 'WebSearch',
      complete_task: 'StructuredOutput',
      update_topic: 'TodoWrite',
      write_todos: 'TodoWrite',
      list_background_processes: 'TaskList',
      read_background_output: 'TaskOutput',
      enter_plan_mode: 'EnterPlanMode',
      exit_plan_mode: 'ExitPlanMode',
      ask_user: 'AskUserQuestion',
      list_mcp_resources: 'ListMcpResourcesTool',
      read_mcp_resource: 'ReadMcpResourceTool',
    }),
  },
};

/** Gemini CLI offers `wait_for_previous` with any tool, to order its calls. */
export function withoutOrdering(input: unknown): unknown {
  if (!isObject(input)) return input;
  const { wait_for_previous: _, ...others } = input;
  return others;
}

export function geminiCall(name: string, input: unknown): Call {
  return translate(GEMINI, name, withoutOrdering(input));
}

/** The folder that a call runs in. */
export function folderOf(name: string, input: unknown, cwd: string): string {
  const folder = name === 'run_shell_command' && isObject(input) ? input.dir_path : undefined;
  if (typeof folder !== 'string') return cwd;
  if (spellings(folder).length > 1) throw new UserError('afk cannot tell which folder `dir_path` means: use `cd`');
  return resolve(cwd, folder);
}
