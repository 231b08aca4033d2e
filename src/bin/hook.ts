import type { Agent } from '../agents/agent.ts';
import { claude } from '../agents/claude/agent.ts';
import { cursor, senderOf } from '../agents/sender.ts';
import { runHook } from './hooks/run-hook.ts';

// Claude Code's hook. Each other agent has an entry of its own in hooks/, so that no hook loads another's adapter.

const SENDERS: Record<ReturnType<typeof senderOf>, () => Promise<Agent>> = {
  claude: async () => claude,
  cursor: async () => cursor,
  codex: async () => (await import('./hooks/codex.ts')).codex,
  gemini: async () => (await import('./hooks/gemini.ts')).gemini,
  copilot: async () => (await import('./hooks/copilot.ts')).copilot,
};

export function main(args: string[]): Promise<void> {
  return runHook(args, claude, (payload) => SENDERS[senderOf(payload)]());
}
