import { text } from 'node:stream/consumers';
import { Command, Option } from 'commander';
import { SETTINGS_SCOPES } from '../../agents/claude/settings-files.ts';
import { homeFolder } from '../../state/files.ts';
import { UserError } from '../../user-error.ts';
import { examples, print } from '../output.ts';
import { type Guide, type SetupOptions, setUp } from '../setup/steps.ts';
import { parseWait } from '../setup/telegram-control.ts';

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
    confirm: async (_question, _suggested, otherwise) => otherwise,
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
