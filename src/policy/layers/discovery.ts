import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cosmiconfigSync } from 'cosmiconfig';
import { packageRoot } from '../../installation.ts';
import { errorCode, statePath } from '../../state/files.ts';
import { managedFolder } from '../../state/managed-folder.ts';
import { remembered } from '../../text/remembered.ts';
import { folderInProject, type Project } from '../project.ts';
import type { Placement } from '../syntax/compile-rule.ts';
import { isPolicyName } from './policy-tree.ts';

export const POLICY_NAMES = ['afk.policy.yaml', 'afk.policy.yml'] as const;
export const LOCAL_POLICY_NAMES = ['afk.policy.local.yaml', 'afk.policy.local.yml'] as const;

/** A folder in which a layer's file may stand. */
export interface PolicyFolder extends Omit<Placement, 'file'> {
  dir: string;
  names: readonly string[];
}

/** Strictest authority first. `managedDir` is for tests. */
export function policyFoldersOf(
  { home, startDir, root, mainRoot }: Project,
  managedDir: string = managedFolder(),
): PolicyFolder[] {
  const folders: PolicyFolder[] = [
    { layer: 'managed', dir: managedDir, names: POLICY_NAMES, folder: '' },
    { layer: 'user', dir: statePath(home), names: POLICY_NAMES, folder: '' },
  ];
  const dirs = [startDir];
  for (let dir = startDir; dir !== root && dir !== dirname(dir); dir = dirname(dir)) dirs.unshift(dirname(dir));
  for (const dir of dirs) {
    const folder = folderInProject(dir, root) ?? '';
    folders.push({ layer: 'project', dir, names: POLICY_NAMES, folder });
    for (const localDir of new Set([join(mainRoot, folder), dir])) {
      folders.push({ layer: 'local', dir: localDir, names: LOCAL_POLICY_NAMES, folder });
    }
  }
  return folders;
}

/** Every spelling that exists: a file that is passed over would be rules that silently fail to apply. */
export function filesAt({ dir, names }: Pick<PolicyFolder, 'dir' | 'names'>): string[] {
  return names.flatMap((name) =>
    isOdd(join(dir, name)) ? join(dir, name) : (explorerFor(name).search(dir)?.filepath ?? []),
  );
}

/** cosmiconfig skips what it cannot read, and would hang on a link to a device. The loader reports those. */
function isOdd(file: string): boolean {
  try {
    if (!lstatSync(file).isFile()) return true;
    accessSync(file, constants.R_OK);
    return false;
  } catch (error) {
    return errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR';
  }
}

/**
 * Creating an explorer runs `.config/config.js` from the working directory, and its YAML loader follows `$import`.
 * So it is created in a folder of afk's own, and its loader hands back nothing to follow.
 */
const explorerFor = remembered((name: string) => {
  const workingDir = process.cwd();
  process.chdir(join(packageRoot, 'policies'));
  try {
    const found = (): object => ({});
    return cosmiconfigSync('afk', {
      searchPlaces: [name],
      ignoreEmptySearchPlaces: false,
      cache: false,
      loaders: { '.yaml': found, '.yml': found },
    });
  } finally {
    process.chdir(workingDir);
  }
});

/** The project and local policies that apply here, and those of the repository's other folders. */
export function projectPolicyFiles(project: Project): string[] {
  const applying = policyFoldersOf(project).flatMap((folder) =>
    folder.layer === 'project' || folder.layer === 'local' ? filesAt(folder) : [],
  );
  const patterns = POLICY_NAMES.map((name) => `:(glob)**/${name}`);
  const listing = [
    '-c',
    'core.fsmonitor=false',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    ...patterns,
  ];
  const { stdout } = spawnSync('git', listing, { cwd: project.root, encoding: 'utf8' });
  const elsewhere = (stdout ?? '').split('\0').flatMap((file) => (file ? join(project.root, file) : []));
  return [...new Set([...applying, ...elsewhere.filter((file) => isPolicyName(file) && existsSync(file))])];
}
