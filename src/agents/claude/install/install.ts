import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Workspace } from '../../../core/session.ts';
import { findRepository } from '../../../effects/repository.ts';
import { executable } from '../../../installation.ts';
import { errorCode } from '../../../state/files.ts';
import { keepOutOfGit } from '../../../state/keep-out-of-git.ts';
import { isUserError, UserError } from '../../../user-error.ts';
import type { Hooks } from '../../install/hooks.ts';
import { type Edit, ownHooks, removeHooks, writeHooks } from '../../install/hooks-file.ts';
import { pinHook } from '../../install/pin.ts';
import { readSettings, SETTINGS_FORMAT, type Settings } from '../settings.ts';
import {
  claudeFolder,
  managedSettingsPath,
  type SettingsFile,
  type SettingsScope,
  settingsFiles,
} from '../settings-files.ts';
import { optionsOf, type WiringOptions, wiring } from './wiring.ts';

/** The first Claude Code that can block a call when its hook fails. */
export const BLOCKS_ON_FAILURE = '2.1.295';

export function blocksOnFailure(version: string): boolean {
  return version.localeCompare(BLOCKS_ON_FAILURE, 'en', { numeric: true }) >= 0;
}

export interface InstallTarget extends Workspace {
  scope: SettingsScope;
  /** For tests. No variable moves the managed settings. */
  managedDir?: string;
}

export interface Install {
  scope: SettingsScope | 'plugin';
  /** The settings file that holds the hooks, or that enables the plugin. */
  path: string;
  hooks: Hooks;
  /** What it seems to have been installed with. */
  options: WiringOptions;
}

function settingsPath(target: InstallTarget): string {
  const { startDir: dir, scope } = target;
  if (scope === 'managed') return managedSettingsPath(target.managedDir);
  if (scope === 'user') return join(claudeFolder(target), 'settings.json');
  const repository = findRepository(dir);
  if (scope === 'local') return join(repository?.mainRoot ?? dir, '.claude', 'settings.local.json');
  // A subfolder with settings of its own is one where sessions are started.
  const own = join(dir, '.claude', 'settings.json');
  return repository && !existsSync(own) ? join(repository.root, '.claude', 'settings.json') : own;
}

function directStart(scope: SettingsScope): WiringOptions['direct'] {
  const isPersonal = scope === 'user' || scope === 'local';
  return process.platform === 'win32' && isPersonal ? { node: process.execPath, executable } : undefined;
}

export function installHooks({
  optional,
  resident,
  ...target
}: InstallTarget & Pick<WiringOptions, 'optional' | 'resident'>): Edit {
  const { home, scope } = target;
  const path = settingsPath(target);
  // A file that cannot be used is refused before anything is written.
  readSettings(path);
  if (scope === 'managed') return installManaged(home, path);
  const isPrivate = (scope === 'local' || resident) && keepOutOfGit(path);
  if (resident && !isPrivate) {
    throw new UserError(
      `\`${path}\` is kept in git, and the resident hook would put a secret in it`,
      'use another scope, or leave out `--resident`',
    );
  }
  const hooks = wiring({ optional, resident, direct: directStart(scope) });
  if (scope !== 'project') pinHook(home);
  return writeHooks(home, path, hooks, SETTINGS_FORMAT, resident && 0o600);
}

/** Every user has to be able to read it. It pins nothing, since each of them finds afk on their own PATH. */
function installManaged(home: string, path: string): Edit {
  try {
    if (mkdirSync(dirname(path), { recursive: true })) chmodSync(dirname(path), 0o755);
    return writeHooks(home, path, wiring(), SETTINGS_FORMAT, existsSync(path) ? undefined : 0o644);
  } catch (error) {
    if (!/^(?:EACCES|EPERM|EROFS)$/.test(errorCode(error) ?? '')) throw error;
    throw new UserError(`cannot write \`${path}\``, 'run this as an administrator, such as with `sudo`', 1);
  }
}

export function uninstallHooks(target: InstallTarget): Edit {
  return removeHooks(target.home, settingsPath(target), SETTINGS_FORMAT);
}

/** The settings that a session of this workspace uses, the weakest first. Claude Code skips a broken file too. */
export function settingsInForce(workspace: Workspace): (SettingsFile & { settings: Settings })[] {
  const files = settingsFiles(workspace);
  // The managed file is listed first, but overrides all the others.
  return [...files.slice(1), ...files.slice(0, 1)].flatMap((file) => {
    try {
      return { ...file, settings: readSettings(file.path).settings };
    } catch (error) {
      if (isUserError(error)) return [];
      throw error;
    }
  });
}

/** Every place from which a session of this workspace gets afk's hooks. */
export function findInstalls(workspace: Workspace): Install[] {
  const installs: Install[] = [];
  let plugin: Install | undefined;
  for (const { scope, path, settings } of settingsInForce(workspace)) {
    const hooks = ownHooks(settings);
    const gate = hooks.PreToolUse?.[0]?.hooks[0];
    if (gate) installs.push({ scope, path, hooks, options: { ...optionsOf(gate), direct: directStart(scope) } });
    for (const [name, isEnabled] of Object.entries(settings.enabledPlugins ?? {})) {
      const options = { plugin: true };
      if (name.startsWith('afk@'))
        plugin = isEnabled ? { scope: 'plugin', path, hooks: wiring(options), options } : undefined;
    }
  }
  return plugin ? [...installs, plugin] : installs;
}
