import type { Workspace } from '../../core/session.ts';
import type { Policy } from '../../decide/policy.ts';
import { type Project, projectOf } from '../project.ts';
import { type CacheSlot, type CompiledPolicy, cachePath, isCurrent, readCache } from './cache.ts';

const MOST_IN_MEMORY = 16;

/** Spares a long-lived process the cache file. */
const inMemory = new Map<string, CompiledPolicy>();

/** The policy on disk for a workspace. A broken file shows in `problems` and in verdicts. */
export async function livePolicy(workspace: Workspace): Promise<Policy> {
  return (await compiledPolicy(projectOf(workspace))).policy;
}

export async function compiledPolicy(project: Project): Promise<CompiledPolicy> {
  const slot = { path: cachePath(project) };
  return cachedPolicy(project, slot) ?? remember(slot, (await import('./recompile.ts')).recompile(project));
}

/** Undefined if there is none, or if a file has changed since. */
export function cachedPolicy(project: Project, slot: CacheSlot): CompiledPolicy | undefined {
  const remembered = inMemory.get(slot.path);
  if (remembered && isCurrent(remembered, project, slot)) return remembered;
  const compiled = readCache(project, slot);
  return compiled && remember(slot, compiled);
}

function remember({ path }: CacheSlot, compiled: CompiledPolicy): CompiledPolicy {
  if (inMemory.size >= MOST_IN_MEMORY) inMemory.clear();
  inMemory.set(path, compiled);
  return compiled;
}
