/** Claude Code's own tools, with the least input that makes a call of each. */
const SAMPLE_INPUTS: Record<string, Record<string, unknown>> = {
  Bash: { command: 'example' },
  Monitor: { command: 'example' },
  PowerShell: { command: 'example' },
  Read: { file_path: 'example' },
  Write: { file_path: 'example' },
  Edit: { file_path: 'example' },
  MultiEdit: { file_path: 'example' },
  NotebookRead: { notebook_path: 'example' },
  NotebookEdit: { notebook_path: 'example' },
  WebFetch: { url: 'https://example.invalid/' },
};

export const TOOL_NAMES: string[] = [
  ...Object.keys(SAMPLE_INPUTS),
  ...['Grep', 'Glob', 'LS', 'LSP', 'WebSearch', 'Agent', 'Task', 'Skill', 'SlashCommand', 'Workflow', 'ToolSearch'],
  ...['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode', 'EnterWorktree', 'ExitWorktree', 'TodoRead', 'TodoWrite'],
  ...['TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate', 'TaskOutput', 'TaskStop', 'BashOutput', 'KillShell'],
  ...['KillBash', 'CronCreate', 'CronDelete', 'CronList', 'SendMessage', 'ListMcpResourcesTool', 'ReadMcpResourceTool'],
];

/** Rules hold a tool's name in lower case. Undefined for a tool that is not Claude Code's own. */
export function toolNamed(name: string): string | undefined {
  return TOOL_NAMES.find((each) => each.toLowerCase() === name);
}

export function sampleInput(tool: string): Record<string, unknown> {
  return Object.hasOwn(SAMPLE_INPUTS, tool) ? { ...SAMPLE_INPUTS[tool] } : {};
}
