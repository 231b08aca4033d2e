import { Argument, Command } from 'commander';
import { debugLogFile } from '../../daemon/debug-log.ts';
import { readConfig, updateConfig } from '../../state/config.ts';
import { homeFolder } from '../../state/files.ts';
import { examples, print, printJson } from '../output.ts';

export function command(): Command {
  return new Command('debug')
    .description("switch the daemon's debug log on or off, or show where it is")
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .option('--json', 'print the state as JSON')
    .addHelpText('after', examples('afk debug on'))
    .action(async (state: 'on' | 'off' | undefined, { json }: { json?: boolean }) => {
      const home = homeFolder();
      if (state) await updateConfig(home, { debug: state === 'on' });
      const { debug } = readConfig(home);
      if (json) printJson({ debug, file: debugLogFile(home) });
      else print(debug ? `The debug log is on: ${debugLogFile(home)}` : 'The debug log is off.');
    });
}
