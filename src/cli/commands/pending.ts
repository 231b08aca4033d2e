import { Command } from 'commander';
import { cardLines } from '../../channels/terminal/card-lines.ts';
import { homeFolder } from '../../state/files.ts';
import { examples, paint, print, printJson } from '../output.ts';
import { waitingRequests } from '../waiting-requests.ts';

export function command(): Command {
  return new Command('pending')
    .description('list the requests that wait for an answer')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk pending'))
    .action(async ({ json }: { json?: true }) => {
      const requests = await waitingRequests(homeFolder());
      if (json) printJson(requests);
      else if (requests.length === 0) print('Nothing is waiting.');
      else print(requests.map((request) => cardLines(request, paint).join('\n')).join('\n\n'));
    });
}
