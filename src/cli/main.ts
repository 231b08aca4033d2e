import { Command, CommanderError } from 'commander';
import { build } from '../installation.ts';
import { visible } from '../text/visible.ts';
import { isUserError } from '../user-error.ts';
import { examples, paint } from './output.ts';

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

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}

export async function main(args: string[]): Promise<void> {
  // A reader that has seen enough (`afk log | head`) is not a failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  try {
    const program = await programFor(args);
    throwInsteadOfExiting(program);
    await program.parseAsync(args.length > 0 ? args : ['toggle'], { from: 'user' });
  } catch (error) {
    process.exitCode = report(error);
  }
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const isSystemError = error instanceof Error && 'syscall' in error;
  if (!isUserError(error) && !isSystemError) throw error;
  process.stderr.write(`${paint('red', 'error', process.stderr)}: ${visible(error.message)}\n`);
  if (!isUserError(error)) return 2;
  if (error.help) process.stderr.write(`help: ${visible(error.help)}\n`);
  return error.exitCode;
}
