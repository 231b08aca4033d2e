import { Command } from 'commander';
import { build } from '../installation.ts';
import { examples } from './output.ts';

/** Each name is a file in `commands/` that exports `command()`; `policy test` is `policy-test.ts`. */
const COMMANDS = [
  ...['toggle', 'on', 'off', 'readonly', 'status', 'pending', 'approve', 'deny', 'log', 'run'],
  ...['setup', 'install', 'uninstall', 'trust', 'doctor', 'telegram', 'daemon', 'debug', 'completion'],
];
const POLICY_COMMANDS = ['init', 'test', 'show', 'lint', 'import', 'replay', 'diff', 'suggest', 'learned', 'promote'];

async function addCommands(parent: Command, names: string[], wanted: string | undefined, prefix = ''): Promise<void> {
  // Only the command that was asked for is loaded; help and did-you-mean need them all.
  for (const name of wanted && names.includes(wanted) ? [wanted] : names) {
    const file: { command(): Command } = await import(`./commands/${prefix + name}.ts`);
    parent.addCommand(file.command());
  }
}

/** The command tree, as far as `args` needs it. */
export async function programFor([first = 'toggle', second]: string[]): Promise<Command> {
  const program = new Command('afk')
    .description('An approval gateway for Claude Code. With no command, runs `afk toggle`.')
    .version(build.version)
    .enablePositionalOptions()
    .addHelpText('after', examples('afk policy init', 'afk install', 'afk on'));
  if (first !== 'policy') await addCommands(program, COMMANDS, first);
  if (!COMMANDS.includes(first)) {
    const policy = new Command('policy')
      .description('write, test and review policies')
      .addHelpText('after', examples("afk policy test --command 'git push -f'"));
    await addCommands(policy, POLICY_COMMANDS, first === 'policy' ? second : undefined, 'policy-');
    program.addCommand(policy);
  }
  return program;
}
