import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/installation.ts';

/** The folder of a program from conda-forge, which is fetched on first use. */
export function condaPackage(name: string, version: string, platform?: string): string {
  const folder = join(packageRoot, '.cache', [name, version, platform].filter(Boolean).join('-'));
  const done = join(folder, 'installed');
  if (existsSync(done)) return folder;
  rmSync(folder, { recursive: true, force: true });
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', `${name}=${version}`];
  const { status, error, stderr } = spawnSync('micromamba', [...args, ...(platform ? ['--platform', platform] : [])]);
  if (status !== 0) throw new Error(`these tests need micromamba to install ${name}: ${error?.message ?? stderr}`);
  writeFileSync(done, '');
  return folder;
}
