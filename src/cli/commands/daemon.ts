import { Argument, Command } from 'commander';
import { callDaemon, endDaemonIfStuck } from '../../daemon/client.ts';
import { debugLogFile } from '../../daemon/debug-log.ts';
import { describeDaemon } from '../../daemon/status.ts';
import { readConfig, updateConfig } from '../../state/config.ts';
import { homeFolder } from '../../state/files.ts';
import { visibleLine } from '../../text/visible.ts';
import { examples, print, printJson } from '../output.ts';

/** Both print the daemon's status, and `start` starts it first. */
function reportingCommand(name: 'start' | 'status', description: string): Command {
  return new Command(name)
    .description(description)
    .option('--json', 'print JSON')
    .addHelpText('after', examples(`afk daemon ${name}`))
    .action(async ({ json }: { json?: true }) => {
      const status = await callDaemon(homeFolder(), { op: 'status' }, { start: name === 'start' });
      const details = [status?.channel && `Telegram: ${status.channel.detail}`, ...(status?.problems ?? [])];
      if (json) printJson({ running: status !== undefined, pid: null, ...status });
      else
        print(
          `The daemon is ${describeDaemon(status)}.`,
          ...details.flatMap((line) => (line ? visibleLine(line) : [])),
        );
    });
}

export function daemonCommand(): Command {
  const stop = new Command('stop')
    .description('stop it; waiting requests go back to the terminal')
    .addHelpText('after', examples('afk daemon stop'))
    .action(async () => {
      const stuck = await endDaemonIfStuck(homeFolder());
      if (stuck) return print(`The daemon (pid ${stuck}) did not respond, and was ended.`);
      const result = await callDaemon(homeFolder(), { op: 'stop' }, { start: false });
      print(result === undefined ? 'The daemon is not running.' : 'Stopped the daemon.');
    });
  return new Command('daemon')
    .description('control the background process, which normally starts and exits by itself')
    .addHelpText('after', examples('afk daemon status --json'))
    .addCommand(reportingCommand('start', 'start it, or replace an outdated one'))
    .addCommand(stop)
    .addCommand(reportingCommand('status', 'show whether it runs'));
}

export function debugCommand(): Command {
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
