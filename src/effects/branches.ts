import { UNKNOWN } from '../core/effect.ts';
import { pathBelow } from './paths.ts';
import type { Checkout } from './repository.ts';
import type { Site, Trace } from './trace.ts';

type Point = Pick<Site, 'trace' | 'branches'>;

/** The repository that holds a folder before the call. */
export function repositoryOf(folder: string, { world }: Trace): Checkout | undefined {
  return world.checkoutOf(folder);
}

/** The root of the innermost working tree around a folder. It may be one that the call itself makes. */
export function workingTreeOf(folder: string, { trace, branches }: Point): string | undefined {
  let root = repositoryOf(folder, trace)?.root;
  if (branches.size === 0) return root;
  for (const made of branches.keys()) {
    const holds = pathBelow(made, trace.world.files.realPath(folder)) !== undefined;
    if (holds && made.length > (root?.length ?? 0)) root = made;
  }
  return root;
}

/** Where the call starts, there may be no repository, only a branch that a test or a replay states. */
export function startingTree(trace: Trace): string {
  return repositoryOf(trace.world.cwd, trace)?.root ?? trace.world.root;
}

/** The branch of a folder at one point of the call; empty for none. Outside any repository it is the session's. */
export function branchAt(folder: string, point: Point): string {
  const { trace, branches } = point;
  if (folder.includes(UNKNOWN) || branches.has(UNKNOWN)) return UNKNOWN;
  const start = startingTree(trace);
  const root = workingTreeOf(folder, point) ?? start;
  const stated = root === start ? trace.world.branch : undefined;
  return branches.get(root)?.current ?? stated ?? repositoryOf(root, trace)?.branch ?? '';
}
