import type { Policy } from '../decide/policy.ts';
import { type CompiledPolicy, isCurrent, readCache } from './cache.ts';
import { projectAt } from './project.ts';

const MOST_IN_MEMORY = 16;

/** Spares a long-lived process the cache file. */
const inMemory = new Map<string, CompiledPolicy>();

/** The policy in force for a session that started in `startDir`. A broken file shows in `problems` and in verdicts. */
export async function livePolicy(home: string, startDir: string): Promise<Policy> {
  const project = projectAt(home, startDir);
  const remembered = inMemory.get(startDir);
  if (remembered && isCurrent(remembered, project)) return remembered.policy;

  const compiled = readCache(project) ?? (await import('./recompile.ts')).recompile(project);
  if (inMemory.size >= MOST_IN_MEMORY) inMemory.clear();
  inMemory.set(startDir, compiled);
  return compiled.policy;
}
