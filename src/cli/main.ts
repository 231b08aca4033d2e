import { type Command, CommanderError } from 'commander';
import { visible } from '../text/visible.ts';
import { isUserError } from '../user-error.ts';
import { paint } from './output.ts';
import { programFor } from './program.ts';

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
