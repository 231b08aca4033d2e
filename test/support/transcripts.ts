import { join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

let calls = 0;

/** The lines that Claude Code writes for a call and its result. A string is a shell command. */
export function exchange(
  call: string | [string, object],
  cwd: string,
  { result = 'ok', ...fields }: Record<string, string> = {},
): string {
  const [name, input] = typeof call === 'string' ? ['Bash', { command: call }] : call;
  const id = `toolu_${String(++calls).padStart(24, '0')}`;
  const line = (type: string, block: object): string =>
    `${JSON.stringify({ type, cwd, timestamp: new Date().toISOString(), ...fields, message: { role: type, content: [block] } })}\n`;
  return (
    line('assistant', { type: 'tool_use', id, name, input }) +
    line('user', { type: 'tool_result', tool_use_id: id, content: result })
  );
}

export const REJECTED = { result: "The user doesn't want to proceed with this tool use. The tool use was rejected." };

/** Where Claude Code keeps the transcripts of sessions that started in `dir`. */
export function transcriptPath({ home }: Pick<Sandbox, 'home'>, dir: string, name = 'session.jsonl'): string {
  return join(home, '.claude', 'projects', dir.replace(/[^a-zA-Z\d]/g, '-'), name);
}

export function writeTranscript(box: Sandbox, history: (string | [string, object])[], name?: string): string {
  return box.write(transcriptPath(box, box.project, name), history.map((call) => exchange(call, box.project)).join(''));
}
