import { copyFileSync, existsSync, realpathSync } from 'node:fs';
import { readState, statePath, writeState } from '../../state/files.ts';
import { withLock } from '../../state/lock.ts';
import type { Project } from '../project.ts';

/** Fingerprints of loosenings, by the real path of each repository's main worktree. */
type Repositories = Record<string, string[]>;

export function trustPath(home: string): string {
  return statePath(home, 'trust.json');
}

/** Undefined if the file is missing or damaged. Either way nothing is trusted. */
function readRepositories(home: string): Repositories | undefined {
  const { repositories } = readState<{ repositories?: Repositories }>(trustPath(home)) ?? {};
  return repositories && Object.values(repositories).every(Array.isArray) ? repositories : undefined;
}

function isTrustDamaged(home: string): boolean {
  return existsSync(trustPath(home)) && !readRepositories(home);
}

function keyOf({ mainRoot }: Project): string {
  return existsSync(mainRoot) ? realpathSync.native(mainRoot) : mainRoot;
}

export function trustedFingerprints(project: Project): Set<string> {
  return new Set(readRepositories(project.home)?.[keyOf(project)]);
}

/** Lets `change` edit this repository's fingerprints. A damaged file is first copied aside. */
export function changeTrust(project: Project, change: (fingerprints: Set<string>) => void): Promise<void> {
  const path = trustPath(project.home);
  return withLock(`${path}.lock`, () => {
    if (isTrustDamaged(project.home)) copyFileSync(path, `${path}.damaged`);
    const fingerprints = trustedFingerprints(project);
    change(fingerprints);
    writeState(path, { repositories: { ...readRepositories(project.home), [keyOf(project)]: [...fingerprints] } });
  });
}
