import { Command, Option } from 'commander';
import {
  findInstalls,
  INSTALL_SCOPES,
  type InstallScope,
  uninstallHooks,
} from '../../agents/claude/install/install.ts';
import { visible } from '../../text/visible.ts';
import { examples, print } from '../output.ts';
import { forgetResidentIfUnused } from '../resident-install.ts';
import { workspaceHere } from '../workspace.ts';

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

export function command(): Command {
  return new Command('uninstall')
    .description("remove afk's hooks from Claude Code's settings")
    .addOption(new Option('--scope <scope>', 'whose settings (default: all three)').choices(INSTALL_SCOPES))
    .addHelpText('after', examples('afk uninstall', 'afk uninstall --scope project'))
    .action(uninstall);
}
