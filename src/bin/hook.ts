import { claude } from '../agents/claude/agent.ts';
import { adapterFor } from './hooks/adapter-for.ts';
import { runHook } from './hooks/run-hook.ts';

// Claude Code's hook. Each other agent has an entry of its own in hooks/, so that no hook loads another's adapter.

export function main(args: string[]): Promise<void> {
  return runHook(args, claude, adapterFor);
}
