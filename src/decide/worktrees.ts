import { statSync } from 'node:fs';
import { type Effect, UNKNOWN } from '../core/effect.ts';
import { canonicalPath, folderOf, LONGEST_PATH, nativePath, pathBelow } from '../effects/paths.ts';
import { findRepository } from '../effects/repository.ts';
import type { FileSystem, World } from '../effects/world.ts';
import { orNothing } from '../text/or-nothing.ts';
import { remembered } from '../text/remembered.ts';
import { isFileEffect } from './match/effect.ts';
import { AGENT_WORKTREES } from './match/path.ts';
import type { Places, Policy } from './policy.ts';

export type WorktreeFinder = (path: string) => string | undefined;

/** Stays the same when a folder is renamed. A new folder may reuse an inode, but not with the same time of birth. */
export function folderId(folder: string): string | undefined {
  const entry = orNothing(() => statSync(folder, { throwIfNoEntry: false }));
  return entry?.birthtimeMs ? `${entry.dev} ${entry.ino} ${entry.birthtimeMs}` : undefined;
}

/** Finds the innermost of the project's other worktrees that holds a path. It looks at each path once. */
export function worktreeFinder({ platform, anchors, repository }: Places, files: FileSystem): WorktreeFinder {
  const real = (path: string): string => files.realPath(canonicalPath(path, '/', platform));
  const isWorktree = (folder: string): boolean => {
    // The agent's own count before they exist, since one call can make a worktree and write in it.
    const parent = `${folderOf(folder)}/`;
    if (parent.endsWith(`/${AGENT_WORKTREES}`)) {
      const owner = parent.slice(0, -AGENT_WORKTREES.length - 1);
      if (anchors.root.some((root) => pathBelow(root, owner) === '') || find(owner) === owner) return true;
    }
    if (!repository || files.kindOf(folder) !== 'folder') return false;
    const native = nativePath(folder, platform);
    const found = files.kindOf(`${folder}/.git`) && findRepository(native);
    if (found && real(found.mainRoot) === real(repository.mainRoot)) return true;
    return wasRenamed() && repository.rootId !== undefined && folderId(native) === repository.rootId;
  };
  let renamed: boolean | undefined;
  const wasRenamed = (): boolean => {
    renamed ??= folderId(nativePath(anchors.root[0] ?? '', platform)) !== repository?.rootId;
    return renamed;
  };

  const find: WorktreeFinder = remembered((path: string) => {
    if (path.length <= 1 || anchors.root.includes(path)) return undefined;
    return isWorktree(path) ? path : find(folderOf(path));
  });
  return (path) => {
    if (path[0] !== '/') return undefined;
    const end = path.includes(UNKNOWN) ? path.indexOf(UNKNOWN) : LONGEST_PATH;
    if (end < path.length) return find(path.slice(0, path.lastIndexOf('/', end)));
    // The files of a glob share their folder's answer.
    return find(files.kindOf(path) === 'file' && !path.includes(AGENT_WORKTREES) ? folderOf(path) : path);
  };
}

/** Where git says that the project's worktrees are. */
function listedWorktrees({ platform, repository }: Places, files: FileSystem): string[] {
  if (!repository) return [];
  const main = canonicalPath(repository.mainRoot, '/', platform);
  const gitFolder = findRepository(repository.mainRoot)?.commonDir ?? '.git';
  const records = canonicalPath(`${gitFolder}/worktrees`, main, platform);
  const linked = files.list(records).flatMap((name) => {
    const link = files.read?.(`${records}/${name}/gitdir`)?.toString().trim();
    return link ? folderOf(canonicalPath(link, `${records}/${name}`, platform)) : [];
  });
  return [main, ...linked].map((folder) => files.realPath(folder));
}

/** The policy with the worktrees that a call reaches as further roots. */
export function withWorktrees(
  policy: Policy,
  effects: Effect[],
  { cwd, files, worktreeOf }: World & { worktreeOf: WorktreeFinder },
): Policy {
  const found = new Set<string>();
  // A worktree inside another is also a part of that one.
  const addAround = (path: string): void => {
    for (let root = worktreeOf(path); root; root = worktreeOf(folderOf(root))) found.add(root);
  };
  let listed: string[] | undefined;
  for (const effect of effects.filter(isFileEffect)) {
    const { cause, path, realPath } = effect;
    const subcommand = cause?.program === 'git' && cause.operands[0] === 'worktree' ? cause.operands[1] : undefined;
    // Adding, moving or removing a worktree handles a copy as a whole, and is no change to the files in it.
    const isMade = subcommand === 'add' && effects.some((other) => isFileEffect(other) && pathBelow(path, other.path));
    if (isMade) found.add(path);
    if (subcommand) continue;
    addAround(path);
    if (realPath !== path) addAround(realPath);
    if (!effect.recursive || (effect.kind !== 'delete' && effect.kind !== 'write')) continue;
    listed ??= listedWorktrees(policy, files);
    for (const root of listed) if (pathBelow(realPath, root) && worktreeOf(root) === root) found.add(root);
  }
  if (found.size === 0) return policy;
  const withRoots = (roots: string[]): Policy => ({
    ...policy,
    anchors: { ...policy.anchors, root: [...policy.anchors.root, ...roots] },
  });
  // A session that works in a worktree is there to leave the main checkout alone, so no allow reaches into that.
  const main = canonicalPath(policy.repository?.mainRoot ?? policy.root, '/', policy.platform);
  const allowed = [...found].filter((root) => root !== main || worktreeOf(cwd) === main);
  return { ...withRoots([...found]), forAllows: withRoots(allowed) };
}
