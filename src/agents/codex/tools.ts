import type { Call, ShellDialect } from '../../core/action.ts';
import { isObject } from '../../text/json.ts';
import { callOf } from '../claude/tools.ts';
import { patchCalls } from '../translate/patch.ts';
import { inert, renamed, translate, type Vocabulary } from '../translate/tool-table.ts';

/** Codex applies this itself, and starts no shell. The groups are a folder, the quote, the end word and the patch. */
const PATCH_IN_SHELL = /^(?:cd ([\w./][\w./-]*) && )?apply_?patch << ?(['"])(\w+)\2\n([\s\S]*)\n\3\n?$/;

/** A dialog adds the model's `description` to the call that it is about. */
const SHELL = { tool: 'Bash', fields: { command: 'command' }, ignored: ['description'] };

const CODEX: Vocabulary = {
  agent: 'codex',
  tools: {
    Bash(input) {
      const [, folder, , end = '', patch] = PATCH_IN_SHELL.exec(String(input.command)) ?? [];
      return patch && !patch.split('\n').includes(end) ? patchCalls(patch, folder) : [renamed('codex', SHELL, input)];
    },
    apply_patch: ({ command }) => patchCalls(command),
    view_image: { tool: 'Read', fields: { path: 'file_path' }, ignored: ['detail'] },
    ...inert({
      spawn_agent: 'Agent',
      send_input: 'SendMessage',
      send_message: 'SendMessage',
      followup_task: 'SendMessage',
      resume_agent: 'SendMessage',
      wait_agent: 'TaskOutput',
      close_agent: 'TaskStop',
      interrupt_agent: 'TaskStop',
      list_agents: 'ListAgents',
      list_agent_models: 'ListAgents',
      update_plan: 'TodoWrite',
      request_user_input: 'AskUserQuestion',
      list_mcp_resources: 'ListMcpResourcesTool',
      list_mcp_resource_templates: 'ListMcpResourcesTool',
      read_mcp_resource: 'ReadMcpResourceTool',
    }),
  },
};

export function codexCall(name: string, input: unknown, shell?: ShellDialect): Call {
  if (name.startsWith('mcp__') && isObject(input)) return callOf({ tool: name, input });
  // Under some models the tools for subagents have their namespace in front.
  return translate(CODEX, name.replace(/^(collaboration|multi_agent_v\d)/, ''), input, shell);
}
