import type { Workspace } from '../../core/session.ts';
import type { Policy } from '../../decide/policy.ts';
import { projectOf } from '../project.ts';
import { type CompiledPolicy, isCurrent, readCache } from './cache.ts';

const MOST_IN_MEMORY = 16;

/** Spares a long-lived process the cache file. */
const inMemory = new Map<string, CompiledPolicy>();

/** The policy in force for a workspace. A broken file shows in `problems` and in verdicts. */
export async function livePolicy(workspace: Workspace): Promise<Policy> {
  const project = projectOf(workspace);
  const { startDir } = project;
  const remembered = inMemory.get(startDir);
  if (remembered && isCurrent(remembered, project)) return remembered.policy;

  const compiled = readCache(project) ?? (await import('./recompile.ts')).recompile(project);
  if (inMemory.size >= MOST_IN_MEMORY) inMemory.clear();
  inMemory.set(startDir, compiled);
  return compiled.policy;
}
