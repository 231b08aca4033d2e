import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import type { ToolCall } from '../src/core/action.ts';
import type { Platform } from '../src/effects/paths.ts';

/** A recorded call. */
export interface CorpusLine extends ToolCall {
  label?: 'routine' | 'gate' | 'unclear';
  /** Set in a file that holds every call of its sessions. */
  session?: string;
  /** Default: `/home/dev/project` on Linux, with `/home/dev` as the home folder. */
  project?: { root: string; home: string; platform: Platform };
  cwd?: string;
}

/** The JSON Lines files that AFK_CORPUS names, parted as in PATH. */
export function corpusFiles(): string[] {
  return process.env.AFK_CORPUS?.split(delimiter).filter(Boolean) ?? [];
}

/** A line holds `command`, or `tool_name` and `tool_input`. */
export function readCorpus(file: string): CorpusLine[] {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return lines.map((line) => {
    const { command, tool_name: tool = 'Bash', tool_input: input = { command }, ...rest } = JSON.parse(line);
    const { label, session, project, cwd } = rest;
    return { tool, input, label, session, project, cwd };
  });
}

/** The Bash commands of all those files, if there are any. */
export function corpus(): string[] | undefined {
  const calls = corpusFiles().flatMap(readCorpus);
  const commands = calls.flatMap(({ tool, input }) => (tool === 'Bash' ? String(input.command) : []));
  return commands.length > 0 ? commands : undefined;
}
