import type { Agent } from '../../agents/agent.ts';
import { claude } from '../../agents/claude/agent.ts';
import { cursor, senderOf } from '../../agents/sender.ts';

const SENDERS: Record<ReturnType<typeof senderOf>, () => Promise<Agent>> = {
  claude: async () => claude,
  cursor: async () => cursor,
  codex: async () => (await import('./codex.ts')).codex,
  gemini: async () => (await import('./gemini.ts')).gemini,
  copilot: async () => (await import('./copilot.ts')).copilot,
};

/** The adapter for a payload that came through Claude Code's settings. */
export async function adapterFor(payload: string): Promise<Agent> {
  return SENDERS[senderOf(payload)]();
}
