import { fieldsIn } from '../text/json.ts';
import type { Agent } from './agent.ts';

/** Most payloads are Claude Code's own, and hold none of these. */
const FOREIGN_MARKS = ['"timestamp"', '"hookName"', '"turn_id"', '"cursor_version"', '"conversation_id"', 'rollout-'];

/**
 * Who sent a payload to a hook in Claude Code's settings. Copilot CLI and Cursor read those settings, and Gemini CLI
 * and Codex can copy them. Variables do not tell, since one agent can be started from another.
 */
export function senderOf(payload: string): 'claude' | 'codex' | 'gemini' | 'copilot' | 'cursor' {
  if (!FOREIGN_MARKS.some((mark) => payload.includes(mark))) return 'claude';
  // One that does not parse is left to Claude Code's adapter, which refuses it.
  const fields = fieldsIn(payload);
  const transcript = String(fields.transcript_path);
  if ('cursor_version' in fields || 'conversation_id' in fields) return 'cursor';
  if (/[\\/]projects[\\/][^\\/]+[\\/][\da-f-]{36}\.jsonl$/.test(transcript)) return 'claude';
  if (/[\\/]rollout-[^\\/]+$/.test(transcript) || 'turn_id' in fields) return 'codex';
  if (/[\\/]chats[\\/]/.test(transcript) || /^(Before|After)/.test(String(fields.hook_event_name))) return 'gemini';
  return 'hookName' in fields || 'timestamp' in fields ? 'copilot' : 'claude';
}

/** Cursor's calls are not Claude Code's, and it does not enforce an `ask`. So each is blocked, with the way out. */
export const cursor: Agent = {
  parse() {
    throw new Error(
      "Cursor runs afk's hooks from Claude Code's settings, but afk cannot judge Cursor's calls. Turn off third-party hooks in Cursor's settings.",
    );
  },
  reply: () => ({}),
  refuse(payload, cause) {
    const message = `afk: ${cause}`;
    const isBeforeCall = /"hook_event_name"\s*:\s*"(pre|before(Shell|MCP|Read))/i.test(payload);
    if (!isBeforeCall && payload.includes('"hook_event_name"')) return {};
    const output = { permission: 'deny', user_message: message, agent_message: message };
    return { output, note: message, interrupts: true };
  },
};
