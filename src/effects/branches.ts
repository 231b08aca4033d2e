import { UNKNOWN } from '../core/effect.ts';
import { canonicalPath, nativePath, pathBelow } from './paths.ts';
import { currentBranch, findRepository, type Repository } from './repository.ts';
import type { Site, Trace } from './trace.ts';

type Point = Pick<Site, 'trace' | 'branches'>;

/** The repository on the disk that holds a folder, with canonical paths. */
export function repositoryOf(
  folder: string,
  { checkouts, world }: Trace,
): (Repository & { branch: string }) | undefined {
  if (!checkouts.has(folder)) {
    const canonical = (path: string): string => canonicalPath(path, '/', world.platform);
    const found = findRepository(nativePath(world.files.realPath(folder), world.platform));
    checkouts.set(
      folder,
      found && {
        root: canonical(found.root),
        mainRoot: canonical(found.mainRoot),
        gitDir: canonical(found.gitDir),
        commonDir: canonical(found.commonDir),
        branch: currentBranch(found.gitDir) ?? '',
      },
    );
  }
  return checkouts.get(folder);
}

/** The root of the innermost working tree around a folder. It may be one that the call itself makes. */
export function workingTreeOf(folder: string, { trace, branches }: Point): string | undefined {
  let root = repositoryOf(folder, trace)?.root;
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
