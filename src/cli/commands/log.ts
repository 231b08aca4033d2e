import { Command, Option } from 'commander';
import { UserError } from '../../user-error.ts';
import { parseCount, parseTime, parseVerdict } from '../analysis/options.ts';
import { type LogOptions, showLog, showSummary } from '../log/show.ts';
import { examples } from '../output.ts';

export function logCommand(): Command {
  return new Command('log')
    .description('show each verdict with its rule, who answered, and how long it waited')
    .argument('[files...]', "audit files or folders, of any machines (default: this machine's log)")
    .option('--since <time>', 'from then on: 2h, yesterday, 2025-03-14 09:30', parseTime)
    .option('--until <time>', 'before then', parseTime)
    .option('--project [folder]', 'only this project, or the one in that folder')
    .option('--session <id>', 'only the session whose id starts so')
    .option('--verdict <verdict>', 'only allow, deny, ask-remote or pass', parseVerdict)
    .option('--rule <id>', 'only calls that this rule decided; `*` is a wildcard')
    .option('--observed', 'only calls that an observed rule would have decided')
    .option('-n, --limit <count>', 'only the latest (default: 50, or all with --since)', parseCount)
    .addOption(new Option('-f, --follow', 'go on with new calls and answers').conflicts('until'))
    .addOption(new Option('--summary', 'sum up, by default the last 24 hours').conflicts(['follow', 'limit']))
    .addOption(
      new Option('--export', 'send what is new to the OTLP endpoint now, and wait for it').conflicts([
        'follow',
        'summary',
      ]),
    )
    .option('--json', 'print JSON, a line for each call')
    .addHelpText('after', examples('afk log --summary --since 8h', "afk log --project --rule 'git.*'", 'afk log -f'))
    .action(async (files: string[], given: LogOptions & { export?: boolean }) => {
      const options = { ...given, files };
      if (files.length > 0 && (options.follow || options.export)) {
        throw new UserError("`--follow` and `--export` work on this machine's log", 'leave out the files');
      }
      if (options.export) return (await import('../log/export.ts')).exportNow(options);
      return options.summary ? showSummary(options) : showLog(options);
    });
}
