import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { filesAt, POLICY_NAMES, spotsOf } from './discovery.ts';
import type { Project } from './project.ts';

/** The project and local policies that apply here, and those of the repository's other folders. */
export function projectPolicyFiles(project: Project): string[] {
  const applying = spotsOf(project).flatMap((spot) =>
    spot.layer === 'project' || spot.layer === 'local' ? filesAt(spot) : [],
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
  return [...new Set([...applying, ...elsewhere.filter(existsSync)])];
}
