import { shortPath } from '../../decide/explain.ts';
import type { Places } from '../../decide/policy.ts';
import type { ToolCall } from '../../effects/effect.ts';

/** A call in a few words: a command as it stands, else the tool and what it acts on. Never a file's contents. */
export function callText({ tool, input }: ToolCall, places: Pick<Places, 'platform' | 'home' | 'root'>): string {
  const { command, file_path, notebook_path, url } = input;
  const path = file_path ?? notebook_path;
  if (typeof command === 'string' && tool === 'Bash') return command;
  if (tool.startsWith('mcp__')) return `${tool} ${JSON.stringify(input)}`;
  if (typeof path === 'string') return `${tool} ${shortPath(path, places)}`;
  return `${tool} ${typeof url === 'string' ? url : JSON.stringify(input)}`;
}
