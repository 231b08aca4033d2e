import { resolve } from 'node:path';
import type { Call, ShellDialect } from '../../core/action.ts';
import { isObject } from '../../text/json.ts';
import { patchCalls } from '../translate/patch.ts';
import { inert, mcpCall, splitMcpName, translate, type Vocabulary } from '../translate/tool-table.ts';

const FILE = { filePath: 'file_path' };
const SEARCH = { pattern: 'pattern', path: 'path' };

const OPENCODE: Vocabulary = {
  agent: 'opencode',
  tools: {
    bash: {
      tool: 'Bash',
      fields: { command: 'command', description: 'description', timeout: 'timeout' },
      ignored: ['workdir'],
    },
    read: { tool: 'Read', fields: { ...FILE, offset: 'offset', limit: 'limit' } },
    write: { tool: 'Write', fields: { ...FILE, content: 'content' } },
    edit: {
      tool: 'Edit',
      fields: { ...FILE, oldString: 'old_string', newString: 'new_string', replaceAll: 'replace_all' },
    },
    apply_patch: ({ patchText }) => patchCalls(patchText),
    grep: { tool: 'Grep', fields: { ...SEARCH, include: 'glob' } },
    glob: { tool: 'Glob', fields: SEARCH },
    webfetch: { tool: 'WebFetch', fields: { url: 'url' }, ignored: ['format', 'timeout'] },
    skill: { tool: 'Skill', fields: { name: 'skill' } },
    ...inert({
      task: 'Agent',
      todowrite: 'TodoWrite',
      todoread: 'TodoRead',
      question: 'AskUserQuestion',
      websearch: 'WebSearch',
      lsp: 'LSP',
      plan_enter: 'EnterPlanMode',
      plan_exit: 'ExitPlanMode',
      // It stands in for a call that OpenCode could not read, and only tells the model so.
      invalid: 'StructuredOutput',
    }),
  },
};

/** `servers` are the names of the MCP servers that are set up. */
export function opencodeCall(name: string, input: unknown, servers: string[], shell?: ShellDialect): Call {
  const prefixes = servers.map((server) => server.replace(/[^\w-]/g, '_'));
  const mcp = Object.hasOwn(OPENCODE.tools, name) ? undefined : splitMcpName(name, '_', prefixes);
  return mcp ? mcpCall(...mcp, input) : translate(OPENCODE, name, input, shell);
}

/** The folder that a call runs in. */
export function folderOf(name: string, input: unknown, directory: string): string {
  const folder = name === 'bash' && isObject(input) ? input.workdir : undefined;
  return typeof folder === 'string' ? resolve(directory, folder) : directory;
}
