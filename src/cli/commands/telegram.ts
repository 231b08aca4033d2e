import { Command, Option } from 'commander';
import { pairedToken } from '../../channels/telegram/token.ts';
import { readConfig } from '../../state/config.ts';
import { homeFolder } from '../../state/files.ts';
import { visibleLine } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { examples, print, printJson } from '../output.ts';
import { askPoller, parseWait } from '../setup/telegram-control.ts';

async function test({ wait = 0, json }: { wait?: number; json?: boolean }): Promise<void> {
  const home = homeFolder();
  if (!pairedToken(readConfig(home), process.env)) throw new UserError('Telegram is not set up', 'run `afk setup`', 1);
  if (wait && !json) print('Tap the button on the test card.');
  const result = await askPoller(home, 'test', { milliseconds: wait });
  if (json) printJson(result);
  else if (result.tappedBy) print(`The tap by ${visibleLine(result.tappedBy, 80)} arrived.`);
  else print(`A test card is in chat ${result.chat}.`);
  if (!result.health.ok) throw new UserError(result.health.detail, undefined, 1);
}

export function telegramCommand(): Command {
  const usage = examples('afk telegram test', 'afk telegram test --wait');
  return new Command('telegram')
    .description('check the connection to Telegram')
    .addHelpText('after', usage)
    .addCommand(
      new Command('test')
        .description('send a test card')
        .addOption(new Option('--wait [time]', 'wait for its button to be tapped').preset('2m').argParser(parseWait))
        .option('--json', 'print the result as JSON')
        .addHelpText('after', usage)
        .action(test),
    );
}
