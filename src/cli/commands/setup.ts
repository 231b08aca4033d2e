import { text } from 'node:stream/consumers';
import { Command, Option } from 'commander';
import { SETTINGS_SCOPES } from '../../agents/claude/settings-files.ts';
import { pairedToken } from '../../channels/telegram/token.ts';
import { readConfig } from '../../state/config.ts';
import { homeFolder } from '../../state/files.ts';
import { parseDuration } from '../../text/duration.ts';
import { visibleLine } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { examples, print, printJson } from '../output.ts';
import { askPoller, type Guide, type SetupOptions, setUp } from '../setup/steps.ts';

const LONGEST_WAIT = 86_400_000;

function parseWait(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds && milliseconds <= LONGEST_WAIT) return milliseconds;
  throw new UserError(`\`${text}\` is not a time to wait`, 'give one of up to a day, such as `90s` or `5m`');
}

function unattended(readsStdin: boolean | undefined): Guide {
  return {
    async credential([found], check) {
      const credential = readsStdin ? { token: await text(process.stdin) } : found;
      if (credential) return check(credential);
      throw new UserError(
        'there is no bot token',
        'run `afk setup` in a terminal, or set TELEGRAM_BOT_TOKEN, or pipe the token to `afk setup --token-stdin`',
      );
    },
    confirm: async () => false,
    tell: print,
  };
}

export function setupCommand(): Command {
  return new Command('setup')
    .description('connect a Telegram bot and pair it with your chat')
    .option('--group', 'pair with a group in place of a private chat')
    .option('--chat-id <id>', 'use this chat and skip pairing (or set TELEGRAM_CHAT_ID)')
    .option('--user <id...>', 'the users who may answer in a group')
    .option('--token-stdin', 'read the token from standard input, and store it')
    .option('--api-root <url>', 'your own Bot API server')
    .option('--proxy <url>', 'always reach Telegram through this proxy')
    .option('--remove-webhook', 'take the bot over from a service that gets its updates')
    .addOption(new Option('--install [scope]', 'also install the hooks').choices(SETTINGS_SCOPES).preset('user'))
    .addOption(
      new Option('--wait <time>', 'how long the pairing link works').argParser(parseWait).default(600_000, '10m'),
    )
    .option('-y, --yes', 'ask no questions, as when there is no terminal')
    .addHelpText(
      'after',
      examples('afk setup', 'afk setup --group', 'afk setup --token-stdin --chat-id 123456789 --install < token.txt'),
    )
    .action(async (options: SetupOptions & { tokenStdin?: boolean; yes?: boolean }) => {
      const isAttended = process.stdin.isTTY && process.stdout.isTTY && !options.yes && !options.tokenStdin;
      if (!isAttended) return setUp(homeFolder(), options, unattended(options.tokenStdin));
      const { runWizard } = await import('../setup/wizard.ts');
      return runWizard(homeFolder(), options);
    });
}

async function sendTest({ wait = 0, json }: { wait?: number; json?: boolean }): Promise<void> {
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
        .action(sendTest),
    );
}
