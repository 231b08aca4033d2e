import { Command, Option } from 'commander';
import {
  findInstalls,
  INSTALL_SCOPES,
  type InstallScope,
  installHooks,
  uninstallHooks,
} from '../../agents/claude/install/install.ts';
import { forgetResidentIfUnused, installResident } from '../../agents/claude/install/resident.ts';
import { visible } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { examples, print } from '../output.ts';
import { workspaceHere } from '../workspace.ts';

interface Options {
  scope: InstallScope;
  optional?: boolean;
  resident?: boolean;
}

const REACH: Record<InstallScope, string> = {
  user: 'They apply to all your projects.',
  project:
    'Commit that file. Claude Code reads it only in sessions started in its folder; `afk install` covers the rest.',
  local: 'They apply to you alone, anywhere in this repository.',
};

async function install({ scope, optional, resident }: Options): Promise<void> {
  if (optional && scope !== 'project') {
    throw new UserError('`--optional` is for teammates who may not have afk', 'add `--scope project`');
  }
  const target = { ...workspaceHere(), scope };
  const { path, changed } = resident ? await installResident(target) : installHooks({ ...target, optional });
  forgetResidentIfUnused(target.home);
  print(`${changed ? 'Installed the hooks in' : 'The hooks are already in'} ${visible(path)}`, REACH[scope]);
}

export function installCommand(): Command {
  return new Command('install')
    .description("add afk's hooks to Claude Code's settings")
    .addOption(new Option('--scope <scope>', 'whose settings').choices(INSTALL_SCOPES).default('user'))
    .option('--optional', 'with --scope project: where afk is missing, say so once and let calls go ahead')
    .option('--resident', 'post each call to the daemon instead of starting a process for it')
    .addHelpText('after', examples('afk install', 'afk install --scope project', 'afk install --resident'))
    .action(install);
}

function uninstall({ scope }: { scope?: InstallScope }): void {
  const workspace = workspaceHere();
  let removed = false;
  for (const each of scope ? [scope] : INSTALL_SCOPES) {
    const { path, changed } = uninstallHooks({ ...workspace, scope: each });
    if (changed) print(`Removed the hooks from ${visible(path)}`);
    removed ||= changed;
  }
  forgetResidentIfUnused(workspace.home);
  if (!removed) print(`No hooks of afk's in ${scope ?? 'user, project or local'} settings.`);
  for (const left of findInstalls(workspace)) print(`Still installed: ${left.scope} (${visible(left.path)})`);
}

export function uninstallCommand(): Command {
  return new Command('uninstall')
    .description("remove afk's hooks from Claude Code's settings")
    .addOption(new Option('--scope <scope>', 'whose settings (default: all three)').choices(INSTALL_SCOPES))
    .addHelpText('after', examples('afk uninstall', 'afk uninstall --scope project'))
    .action(uninstall);
}
