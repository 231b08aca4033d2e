import { isAbsolute, relative, resolve } from 'node:path';
import type { Workspace } from '../core/session.ts';
import type { Places } from '../decide/policy.ts';
import { folderId } from '../decide/worktrees.ts';
import type { Platform } from '../effects/paths.ts';
import { canonicalPath } from '../effects/paths.ts';
import { findRepository } from '../effects/repository.ts';
import { realFiles } from '../effects/world.ts';

/** Whose policies apply, and where. Native paths. */
export interface Project extends Workspace {
  /** The repository's root, or the start folder outside a repository. */
  root: string;
  /** Shared by all worktrees: trust and learned rules belong to it. */
  mainRoot: string;
  /** Tells the root's folder after it has been renamed. */
  rootId?: string;
}

export function projectOf({ home, startDir: given, configDir }: Workspace): Project {
  const startDir = resolve(given);
  const { root = startDir, mainRoot = startDir } = findRepository(startDir) ?? {};
  return { home, startDir, configDir, root, mainRoot, rootId: folderId(root) };
}

/** `dir` below the project's root, with forward slashes; undefined outside it. */
export function folderInProject(dir: string, root: string): string | undefined {
  const folder = relative(root, dir).replaceAll('\\', '/');
  return /^\.\.(\/|$)/.test(folder) || isAbsolute(folder) ? undefined : folder;
}

/** Fixed, since a repository can set `TMPDIR` for the hook. */
function tempFolders(home: string, platform: Platform): string[] {
  if (platform === 'win32') return ['/tmp', `${home}/AppData/Local/Temp`];
  const shared = ['/tmp', '/var/tmp'];
  if (platform === 'linux') return shared;
  return [...shared, '/var/folders'].flatMap((folder) => [folder, `/private${folder}`]);
}

export function placesOf(project: Project, platform: Platform): Places {
  const [home, root] = [canonicalPath(project.home, '/', platform), canonicalPath(project.root, '/', platform)];
  const files = realFiles(platform);
  const withReal = (...paths: string[]): string[] => [
    ...new Set([...paths, ...paths.map((path) => files.realPath(path))]),
  ];
  const anchors = { root: withReal(root), home: withReal(home), temp: withReal(...tempFolders(home, platform)) };
  return { platform, home, root, anchors, repository: { mainRoot: project.mainRoot, rootId: project.rootId } };
}
