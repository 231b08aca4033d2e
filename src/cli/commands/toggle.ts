import { Command } from 'commander';
import { findInstalls, installHooks } from '../../claude/install.ts';
import { homeFolder } from '../../state/locations.ts';
import { modeOf } from '../../state/modes.ts';
import { visible } from '../../text/visible.ts';
import { changeMode } from '../mode-command.ts';
import { examples, print } from '../output.ts';

export function command(): Command {
  return new Command('toggle')
    .description('install the hooks if needed, then switch between on and off')
    .addHelpText('after', examples('afk'))
    .action(async () => {
      const [home, dir] = [homeFolder(), process.cwd()];
      const isInstalled = findInstalls(home, dir).length > 0;
      if (!isInstalled) print(`Installed the hooks in ${visible(installHooks({ home, dir, scope: 'user' }).path)}.`);
      await changeMode(home, isInstalled && modeOf(home, { startDir: dir }) === 'on' ? 'off' : 'on');
    });
}
