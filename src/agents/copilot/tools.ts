import type { Call, ToolCall } from '../../core/action.ts';
import type { Fields } from '../../text/json.ts';
import { patchCalls } from '../translate/patch.ts';
import { inert, mcpCall, renamed, splitMcpName, translate, type Vocabulary } from '../translate/tool-table.ts';

/** One search for each of its `paths`. */
function searches(tool: string): (input: Fields) => ToolCall[] {
  return ({ paths, ...others }) => {
    const { input } = renamed('copilot', { tool, fields: { pattern: 'pattern', glob: 'glob' } }, others);
    const folders = [paths ?? []].flat();
    return folders.length > 0 ? folders.map((path) => ({ tool, input: { ...input, path } })) : [{ tool, input }];
  };
}

const SHELL = { fields: { command: 'command', description: 'description' }, ignored: ['shellId', 'initial_wait'] };

const COPILOT: Vocabulary = {
  agent: 'copilot',
  tools: {
    bash: { tool: 'Bash', ...SHELL },
    powershell: { tool: 'PowerShell', ...SHELL },
    view: { tool: 'Read', fields: { path: 'file_path' }, ignored: ['view_range', 'forceReadLargeFiles'] },
    create: { tool: 'Write', fields: { path: 'file_path', file_text: 'content' } },
    edit: { tool: 'Edit', fields: { path: 'file_path', old_str: 'old_string', new_str: 'new_string' } },
    apply_patch: ({ input, patch }) => patchCalls(input ?? patch),
    grep: searches('Grep'),
    rg: searches('Grep'),
    glob: searches('Glob'),
    web_fetch: { tool: 'WebFetch', fields: { url: 'url' } },
    task: { tool: 'Agent', fields: { agent_type: 'subagent_type', prompt: 'prompt', description: 'description' } },
    ...inert({
      skill: 'Skill',
      web_search: 'WebSearch',
      read_bash: 'TaskOutput',
      stop_bash: 'TaskStop',
      list_bash: 'TaskList',
      read_agent: 'TaskOutput',
      list_agents: 'ListAgents',
      write_agent: 'SendMessage',
      // The session's own database, which holds its list of things to do.
      sql: 'TodoWrite',
      update_todo: 'TodoWrite',
      report_intent: 'TodoWrite',
      task_complete: 'StructuredOutput',
      ask_user: 'AskUserQuestion',
      exit_plan_mode: 'ExitPlanMode',
      fetch_copilot_cli_documentation: 'ToolSearch',
    }),
  },
};

/** To a hook in Claude Code's settings, Copilot CLI gives Claude Code's names for its tools, with its own arguments. */
const OWN_NAMES = new Map(
  Object.entries({
    Bash: 'bash',
    Read: 'view',
    Write: 'create',
    Edit: 'edit',
    Grep: 'grep',
    Glob: 'glob',
    WebFetch: 'web_fetch',
    WebSearch: 'web_search',
    Agent: 'task',
    AskUserQuestion: 'ask_user',
    TodoWrite: 'update_todo',
  }),
);

/** `servers` gives the names of the MCP servers that are set up. */
export function copilotCall(given: string, input: unknown, servers: () => string[]): Call {
  const name = OWN_NAMES.get(given) ?? given;
  if (typeof input === 'string' && (name === 'edit' || name === 'apply_patch')) {
    return translate(COPILOT, 'apply_patch', { input });
  }
  // None of its own tools has a hyphen.
  const last = name.lastIndexOf('-');
  if (last < 0) return translate(COPILOT, name, input);
  const [server, tool] = splitMcpName(name, '-', servers()) ?? [name.slice(0, last), name.slice(last + 1)];
  return mcpCall(server, tool, input);
}
