import { Command } from 'commander';
import { describeStatus, gatherStatus } from '../../daemon/status.ts';
import { homeFolder } from '../../state/locations.ts';
import { examples, print, printJson } from '../output.ts';

export function command(): Command {
  return new Command('status')
    .description('show the mode, the hooks, the daemon and whatever is wrong')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk status'))
    .action(async ({ json }: { json?: true }) => {
      const place = { startDir: process.cwd(), sessionId: process.env.CLAUDE_CODE_SESSION_ID };
      const status = await gatherStatus(homeFolder(), place);
      if (json) printJson(status);
      else print(...describeStatus(status));
    });
}
