import { Command, CommanderError } from 'commander';
import { build } from '../installation.ts';
import { visible } from '../text/visible.ts';
import { isUserError } from '../user-error.ts';
import { examples, paint } from './output.ts';

type Commands = Record<string, () => Promise<Command>>;

const COMMANDS: Commands = {
  init: async () => (await import('./commands/init.ts')).initCommand(),
  toggle: async () => (await import('./commands/modes.ts')).toggleCommand(),
  on: async () => (await import('./commands/modes.ts')).modeCommand('on'),
  off: async () => (await import('./commands/modes.ts')).modeCommand('off'),
  readonly: async () => (await import('./commands/modes.ts')).modeCommand('readonly'),
  status: async () => (await import('./commands/modes.ts')).statusCommand(),
  pending: async () => (await import('./commands/requests.ts')).pendingCommand(),
  approve: async () => (await import('./commands/requests.ts')).approveCommand(),
  deny: async () => (await import('./commands/requests.ts')).denyCommand(),
  allow: async () => (await import('./commands/allow.ts')).allowCommand(),
  log: async () => (await import('./commands/log.ts')).logCommand(),
  undo: async () => (await import('./commands/undo.ts')).undoCommand(),
  run: async () => (await import('./commands/run.ts')).runCommand(),
  setup: async () => (await import('./commands/setup.ts')).setupCommand(),
  install: async () => (await import('./commands/install.ts')).installCommand(),
  uninstall: async () => (await import('./commands/install.ts')).uninstallCommand(),
  trust: async () => (await import('./commands/trust.ts')).trustCommand(),
  doctor: async () => (await import('./commands/doctor.ts')).doctorCommand(),
  telegram: async () => (await import('./commands/setup.ts')).telegramCommand(),
  daemon: async () => (await import('./commands/daemon.ts')).daemonCommand(),
  debug: async () => (await import('./commands/daemon.ts')).debugCommand(),
  completion: async () => (await import('./commands/completion.ts')).completionCommand(() => programFor(['--help'])),
};

const POLICY_COMMANDS: Commands = {
  init: async () => (await import('./commands/policy/init.ts')).policyInitCommand(),
  test: async () => (await import('./commands/policy/test.ts')).testCommand(),
  show: async () => (await import('./commands/policy/show.ts')).showCommand(),
  lint: async () => (await import('./commands/policy/lint.ts')).lintCommand(),
  import: async () => (await import('./commands/policy/import.ts')).importCommand(),
  add: async () => (await import('./commands/policy/shared.ts')).addCommand(),
  update: async () => (await import('./commands/policy/shared.ts')).updateCommand(),
  replay: async () => (await import('./commands/policy/replay.ts')).replayCommand(),
  diff: async () => (await import('./commands/policy/diff.ts')).diffCommand(),
  suggest: async () => (await import('./commands/policy/suggest.ts')).suggestCommand(),
  learned: async () => (await import('./commands/policy/learned.ts')).learnedCommand(),
  promote: async () => (await import('./commands/policy/learned.ts')).promoteCommand(),
};

async function addCommands(parent: Command, commands: Commands, wanted = ''): Promise<void> {
  // Only the command that was asked for is loaded. Help and did-you-mean need them all.
  for (const [name, load] of Object.entries(commands)) {
    if (name === wanted || !Object.hasOwn(commands, wanted)) parent.addCommand(await load());
  }
}

/** The command tree, as far as `args` needs it. */
export async function programFor([first = 'toggle', second]: string[]): Promise<Command> {
  const program = new Command('afk')
    .description('An approval gateway for coding agents. With no command, runs `afk toggle`.')
    .version(build.version)
    .enablePositionalOptions()
    .addHelpText('after', examples('afk init', 'afk on --for 8h', 'afk log --summary'));
  if (first !== 'policy') await addCommands(program, COMMANDS, first);
  if (!Object.hasOwn(COMMANDS, first)) {
    const policy = new Command('policy')
      .description('write, test and review policies')
      .addHelpText('after', examples("afk policy test --command 'git push -f'"));
    await addCommands(policy, POLICY_COMMANDS, first === 'policy' ? second : undefined);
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
