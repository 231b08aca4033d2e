import { readFileSync } from 'node:fs';
import type { Agent, AgentName, Transport } from '../../src/agents/agent.ts';
import { claude } from '../../src/agents/claude/agent.ts';
import { codex } from '../../src/agents/codex/agent.ts';
import { copilot } from '../../src/agents/copilot/agent.ts';
import { gemini } from '../../src/agents/gemini/agent.ts';
import { opencode } from '../../src/agents/opencode/agent.ts';

export const ADAPTERS: Record<AgentName, Agent> = { claude, codex, gemini, copilot, opencode };

/** What the real clients sent, by `<agent>-<event>-<tool>`. */
const PAYLOADS = new Map<string, object>(
  readFileSync(new URL('payloads.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);

interface Place {
  home: string;
  project: string;
}

export const NOWHERE: Place = { home: '/home/dev', project: '/home/dev/project' };

export function agentOf(name: string): AgentName {
  return name.split('-')[0] as AgentName;
}

/** A recorded payload, moved to `place`. OpenCode's is put as afk's plugin sends it. */
export function recorded(name: string, changes: object = {}, { home, project }: Place = NOWHERE): string {
  const moved = JSON.stringify(PAYLOADS.get(name)).replace(/\/home\/dev(\/project)?/g, (_, isProject) =>
    JSON.stringify(isProject ? project : home).slice(1, -1),
  );
  const fields = JSON.parse(moved);
  if (agentOf(name) !== 'opencode') return JSON.stringify({ ...fields, ...changes });
  const { input, output, directory } = fields;
  return JSON.stringify({
    event: 'tool.execute.before',
    ...input,
    ...output,
    directory,
    servers: ['demo'],
    ...changes,
  });
}

/** As the installed command for this payload would have it. */
export function transportFor(
  name: string,
  { home, project }: Place = NOWHERE,
  more: Partial<Transport> = {},
): Transport {
  const event = /^copilot-([a-z]+[A-Z]\w+)/.exec(name)?.[1];
  return { home, env: {}, via: '--via user', waits: false, startedAt: Date.now(), event, cwd: () => project, ...more };
}

/** A recorded call of each agent's shell, with another command. */
export function shellPayload(agent: Exclude<AgentName, 'claude'>, command: string, place?: Place): [string, string] {
  const [name, field] = {
    codex: ['codex-PreToolUse-Bash', 'tool_input'],
    gemini: ['gemini-BeforeTool-run_shell_command', 'tool_input'],
    copilot: ['copilot-preToolUse-bash', 'toolArgs'],
    opencode: ['opencode-tool.execute.before-bash', 'args'],
  }[agent];
  return [name, recorded(name, { [field]: { command } }, place)];
}
