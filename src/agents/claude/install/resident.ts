import { existsSync, readFileSync, rmSync } from 'node:fs';
import { forgetResident, readResident, residentEndpoint } from '../../../daemon/resident-endpoint.ts';
import { readState, statePath, writeState } from '../../../state/files.ts';
import { UserError } from '../../../user-error.ts';
import { clientVersion } from '../../install/hooks.ts';
import type { Edit } from '../../install/hooks-file.ts';
import { BLOCKS_ON_FAILURE, blocksOnFailure, type InstallTarget, installHooks } from './install.ts';

/** Lists the settings files that were given the resident hook, since local ones can be anywhere. */
function registerPath(home: string): string {
  return statePath(home, 'resident-installs.json');
}

function registered(home: string): string[] {
  return readState<{ paths: string[] }>(registerPath(home))?.paths ?? [];
}

/** An older client would run every call unchecked whenever the daemon is down. */
function requireBlockingClient(): void {
  const version = clientVersion('claude');
  if (version && blocksOnFailure(version)) return;
  const found = version ? `this is ${version}` : 'there is no `claude` on PATH to ask for its version';
  throw new UserError(
    `\`--resident\` needs Claude Code ${BLOCKS_ON_FAILURE} or later, and ${found}`,
    'run `claude update`, or leave out `--resident`',
  );
}

export async function installResident(target: InstallTarget): Promise<Edit> {
  const { home, scope } = target;
  if (scope === 'project') {
    throw new UserError('`--resident` needs a secret, and project settings are committed', 'use `--scope local`');
  }
  if (scope === 'managed') {
    throw new UserError('`--resident` needs a secret, and every user reads managed settings', 'leave out `--resident`');
  }
  requireBlockingClient();
  const isFirst = !readResident(home);
  try {
    const edit = installHooks({ ...target, resident: await residentEndpoint(home) });
    writeState(registerPath(home), { paths: [...new Set([...registered(home), edit.path])] });
    return edit;
  } catch (error) {
    if (isFirst) forgetResident(home);
    throw error;
  }
}

/** Drops the port and the secret once no settings file holds them. */
export function forgetResidentIfUnused(home: string): void {
  const resident = readResident(home);
  if (!resident) return;
  if (registered(home).some((path) => existsSync(path) && readFileSync(path).includes(resident.secret))) return;
  forgetResident(home);
  rmSync(registerPath(home), { force: true });
}
