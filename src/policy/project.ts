import { resolve } from 'node:path';
import { findRepository } from '../effects/repository.ts';

/** Whose policies apply, and where. Native paths. */
export interface Project {
  home: string;
  startDir: string;
  /** The repository's root, or the start folder outside a repository. */
  root: string;
  /** Shared by all worktrees: trust and learned rules belong to it. */
  mainRoot: string;
}

export function projectAt(home: string, dir: string): Project {
  const startDir = resolve(dir);
  const { root = startDir, mainRoot = startDir } = findRepository(startDir) ?? {};
  return { home, startDir, root, mainRoot };
}
