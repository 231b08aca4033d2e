import { once } from 'node:events';
import { Command, type ParseOptionsResult } from 'commander';
import { UserError } from '../user-error.ts';

const PROMPT_LIMIT = 8 * 1024 * 1024;
/** As long as `claude -p` waits before it takes an open but silent standard input for none. */
const INPUT_PATIENCE = 3000;

const WITHOUT_HOOKS = ['--bare', '--safe-mode'];
const LEAVING_THE_PANE = ['-p', '--print', '--bg', '--background', '--tmux', '--cloud', '--desktop'];
/** The terminal UI ignores these, and a limit that is ignored is worse than one that is refused. */
const PRINT_ONLY = ['--max-turns', '--max-budget-usd', '--json-schema', '--input-format', '--output-format'];

function looksLikeFlag(word: string): boolean {
  return /^--?[\w-]+(=|$)/.test(word);
}

/** Keeps what follows `--` apart, and takes `- first item` or `--help me` for a prompt. */
export class RunCommand extends Command {
  clientFlags: string[] = [];

  override parseOptions(args: string[]): ParseOptionsResult {
    const end = args.includes('--') ? args.indexOf('--') : args.length;
    const takesValue = (word?: string): boolean => this.options.some(({ long, required }) => required && long === word);
    const isText = (word: string, index: number): boolean =>
      word.startsWith('-') && !looksLikeFlag(word) && !takesValue(args[index - 1]);
    const own = args.slice(0, end);
    const { operands, unknown } = super.parseOptions(own.filter((word, index) => !isText(word, index)));
    operands.push(...own.filter(isText));
    this.clientFlags = args.slice(end + 1);
    // `afk run -- '-x y'` is how many people would pass a leading dash.
    const [first] = this.clientFlags;
    if (first !== undefined && !looksLikeFlag(first)) operands.push(...this.clientFlags.splice(0, 1));
    return { operands, unknown };
  }

  /** Called by commander, which would only say that the option is unknown. */
  unknownOption(flag: string): never {
    throw new UserError(`unknown option \`${flag}\``, 'flags for Claude Code go after `--`, as in `-- --model opus`');
  }
}

export function checkClientFlags(flags: string[]): void {
  for (const [flag = ''] of flags.map((word) => word.split('=', 1))) {
    if (WITHOUT_HOOKS.includes(flag)) throw new UserError(`\`${flag}\` turns off the hooks that govern a run`);
    if (LEAVING_THE_PANE.includes(flag) || PRINT_ONLY.includes(flag)) {
      throw new UserError(`\`${flag}\` does not work in Claude Code's terminal UI`, 'leave it out after `--`');
    }
  }
}

async function pipedText(isOptional: boolean): Promise<string> {
  const { stdin } = process;
  if (stdin.isTTY) return '';
  const chunks: Buffer[] = [];
  let size = 0;
  stdin.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > PROMPT_LIMIT) stdin.emit('error', new UserError('the prompt is over 8 MB', 'name a file in it instead'));
  });
  const timer = setTimeout(() => isOptional && size === 0 && stdin.emit('end'), INPUT_PATIENCE);
  try {
    await once(stdin, 'end');
  } finally {
    clearTimeout(timer);
    stdin.destroy();
  }
  return Buffer.concat(chunks).toString();
}

/** The argument, standard input, or the one followed by the other. */
export async function readPrompt(argument: string | undefined): Promise<string> {
  const parts = [argument ?? '', await pipedText(argument !== undefined)].filter((part) => part.trim() !== '');
  if (parts.length === 0) throw new UserError('there is no prompt', 'give one as an argument or on standard input');
  return parts.join('\n');
}
