import { Command } from 'commander';
import { settingsIn } from '../../agents/claude/settings-files.ts';
import { installsAt } from '../../agents/registry.ts';
import { describeStatus, gatherStatus } from '../../daemon/status.ts';
import { examples, print, printJson } from '../output.ts';
import { placeHere } from '../workspace.ts';

export function statusCommand(): Command {
  return new Command('status')
    .description('show the mode, the hooks, the daemon and whatever is wrong')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk status'))
    .action(async ({ json }: { json?: true }) => {
      const place = { ...placeHere(), sessionId: settingsIn(process.env).sessionId };
      const status = { ...(await gatherStatus(place)), installs: installsAt(place) };
      if (json) printJson(status);
      else print(...describeStatus(status));
    });
}
