import { spawnSync } from 'node:child_process';
import type { AgentName } from '../src/agents/agent.ts';
import { shellPayload } from '../test/agents/recorded.ts';
import { callPayload, hookEnvironment, installedCommand } from '../test/support/installed-hook.ts';
import type { Sandbox } from '../test/support/sandbox.ts';
import type { Figure } from './measure.ts';

export type Command = [program: string, args: string[]];

export const BARE_NODE: Command = [process.execPath, ['-e', '']];

/** The shell text that `afk install` gives each other agent to run before a call. */
const GATES = {
  codex: (box: Sandbox): string => JSON.parse(box.read('~/.codex/hooks.json')).hooks.PreToolUse[0].hooks[0].command,
  gemini: (box: Sandbox): string =>
    JSON.parse(box.read('~/.gemini/settings.json')).hooks.BeforeTool[0].hooks[0].command,
  copilot: (box: Sandbox): string => JSON.parse(box.read('~/.copilot/hooks/afk.json')).hooks.preToolUse[0].bash,
  opencode: (box: Sandbox): string =>
    JSON.parse(/COMMAND = (".*");/.exec(box.read('~/.config/opencode/plugins/afk.js'))[1]),
};

/** Trusts the box's policy, installs the hook for an agent, and gives what that agent runs before a call. */
export async function installGate(box: Sandbox, agent: AgentName = 'claude'): Promise<Command> {
  await box.afk(['trust', '--yes']);
  await box.afk(['install', '--agent', agent, '--scope', 'user']);
  return agent === 'claude' ? installedCommand(box, 'PreToolUse') : ['/bin/sh', ['-c', GATES[agent](box)]];
}

export function shellCall(box: Sandbox, command: string, agent: AgentName = 'claude'): object {
  return agent === 'claude' ? callPayload(box, 'Bash', { command }) : JSON.parse(shellPayload(agent, command, box)[1]);
}

/** Runs a command as an agent runs a hook, and gives what it prints. Throws unless that holds `expected`. */
export function runHook(box: Sandbox, [program, args]: Command, payload: object = {}, expected = ''): string {
  const options = { cwd: box.project, env: hookEnvironment(box), input: JSON.stringify(payload) };
  const { status, stdout } = spawnSync(program, args, options);
  if (status !== 0 || !stdout.includes(expected))
    throw new Error(`${options.input.slice(0, 500)} gave ${status}: ${stdout}`);
  return stdout.toString();
}

/** A time as a multiple of a bare Node's. */
export function timesNode(name: string, time: number, node: number, goal?: number): Figure {
  return {
    name,
    value: `${time.toFixed(1)} ms, ${(time / node).toFixed(2)} x node`,
    goal: goal ? `at most ${goal} x node` : undefined,
  };
}
