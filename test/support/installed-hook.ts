import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import type { Sandbox } from './sandbox.ts';

let calls = 0;

/** A hook payload as Claude Code sends it for a tool call. */
export function callPayload(box: Sandbox, tool: string, input: object, event = 'PreToolUse'): object {
  return {
    session_id: '5b1f0c52-7a0e-4c1d-9b55-2f6d3f0a8e11',
    transcript_path: box.path('~/transcript.jsonl'),
    cwd: box.project,
    permission_mode: 'default',
    hook_event_name: event,
    tool_name: tool,
    tool_input: input,
    tool_use_id: `toolu_${++calls}`,
  };
}

/** The program and arguments that `afk install` wired to an event in the user's settings. */
export function installedCommand(box: Sandbox, event: string): [string, string[]] {
  const { command, args } = JSON.parse(box.read('~/.claude/settings.json')).hooks[event][0].hooks[0];
  return args ? [command, args] : ['/bin/sh', ['-c', command]];
}

/** What Claude Code adds to a hook's environment under `claude -p`. */
export function hookEnvironment(box: Sandbox): Sandbox['env'] {
  return { ...box.env, CLAUDE_PROJECT_DIR: box.project, CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' };
}

/** Runs the installed PreToolUse hook as `claude -p` would. The decision is `pass` if it prints none. */
export async function askInstalledHook(box: Sandbox, tool: string, input: object) {
  const child = spawn(...installedCommand(box, 'PreToolUse'), { cwd: box.project, env: hookEnvironment(box) });
  child.stdin.end(JSON.stringify(callPayload(box, tool, input)));
  const output = JSON.parse((await text(child.stdout)) || '{}').hookSpecificOutput;
  return { decision: output?.permissionDecision ?? 'pass', reason: output?.permissionDecisionReason ?? '' };
}
