import { Command } from 'commander';
import { findInstalls, installHooks } from '../../agents/claude/install/install.ts';
import { modeOf } from '../../state/modes.ts';
import { visible } from '../../text/visible.ts';
import { changeMode } from '../mode-command.ts';
import { examples, print } from '../output.ts';
import { workspaceHere } from '../workspace.ts';

export function command(): Command {
  return new Command('toggle')
    .description('install the hooks if needed, then switch between on and off')
    .addHelpText('after', examples('afk'))
    .action(async () => {
      const workspace = workspaceHere();
      const { home } = workspace;
      const isInstalled = findInstalls(workspace).length > 0;
      if (!isInstalled) print(`Installed the hooks in ${visible(installHooks({ ...workspace, scope: 'user' }).path)}.`);
      await changeMode(home, isInstalled && modeOf(home, workspace) === 'on' ? 'off' : 'on');
    });
}
