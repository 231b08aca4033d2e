import { accessSync, constants, statSync } from 'node:fs';
import { constants as system } from 'node:os';
import { dirname, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { RunFailure, type RunResult } from '../../agents/claude/runner/result.ts';
import { run } from '../../agents/claude/runner/run.ts';
import type { Request } from '../../approval/request.ts';
import { cardLines } from '../../channels/terminal/card-lines.ts';
import { saveFile } from '../../state/save-file.ts';
import { parseDuration } from '../../text/duration.ts';
import { visible } from '../../text/visible.ts';
import { examples, print } from '../output.ts';
import { checkClientFlags, RunCommand, readPrompt } from '../run-arguments.ts';
import { workspaceHere } from '../workspace.ts';

interface Options {
  systemPrompt?: string;
  out?: string;
  timeout: number;
  sessionPrefix: string;
  keep?: boolean;
  outputFormat: 'json' | 'text';
}

const EXIT_CODES: Record<RunResult['exit_reason'], number> = { stop: 0, error: 1, timeout: 124 };
/** Node's timers overflow just under 25 days. */
const LONGEST_TIMEOUT = 24 * 86_400_000;

function timeoutFrom(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds && milliseconds <= LONGEST_TIMEOUT) return milliseconds;
  throw new InvalidArgumentError('Give seconds, or a time such as 30m, of at most 24 days.');
}

function prefixFrom(text: string): string {
  if (/^\w[\w-]{0,39}$/.test(text)) return text;
  throw new InvalidArgumentError('Use up to 40 letters, digits, dashes and underscores.');
}

/** Checked before the run, so that its result cannot be lost to a typing slip. */
function outFrom(text: string): string {
  const path = resolve(text);
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw new InvalidArgumentError('It is not a file.');
  accessSync(dirname(path), constants.W_OK);
  return path;
}

function note(...lines: string[]): void {
  process.stderr.write(`${lines.join('\n')}\n`);
}

function onQuestion(request: Request): void {
  note(`waiting for your phone, \`afk approve ${request.id}\` or \`afk deny ${request.id}\`:`);
  note(...cardLines(request, (_style, text) => text).map((line) => `  ${line}`));
}

async function runPrompt(argument: string | undefined, options: Options, { clientFlags }: RunCommand): Promise<void> {
  checkClientFlags(clientFlags);
  const prompt = await readPrompt(argument);
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      process.exitCode ??= 128 + system.signals[signal];
      interrupt.abort(new RunFailure('interrupted', `interrupted by ${signal}`));
    });
  }
  const onResult = (result: RunResult): void => {
    const json = JSON.stringify(result);
    process.exitCode ??= EXIT_CODES[result.exit_reason];
    if (result.error) note(`error: ${visible(result.result)}`);
    if (options.outputFormat === 'json') print(json);
    else if (!result.is_error) print(process.stdout.isTTY ? visible(result.result) : result.result);
    if (options.out) saveFile(options.out, `${json}\n`);
  };
  await run({
    ...options,
    workspace: workspaceHere(),
    env: process.env,
    prompt,
    clientFlags,
    interrupt: interrupt.signal,
    onStart: (attachCommand) => note(`watch with: ${attachCommand}`),
    onQuestion,
    onResult,
  });
}

export function runCommand(): Command {
  return new RunCommand('run')
    .description('run one prompt as `claude -p` would, in a tmux session that you can watch (also `claude-afk`)')
    .usage('[options] [prompt] [-- flags for claude]')
    .argument('[prompt]', 'what to do; standard input is added to it')
    .option('--system-prompt <text>', "add to Claude Code's system prompt")
    .option('--out <path>', 'also write the JSON to this file', outFrom)
    .addOption(new Option('--timeout <seconds>', 'give up after').argParser(timeoutFrom).default(1_800_000, '1800'))
    .option('--session-prefix <name>', "start of the tmux session's name", prefixFrom, 'afk')
    .option('--keep', 'leave the session open after the answer')
    .addOption(new Option('--output-format <format>', 'what to print').choices(['json', 'text']).default('json'))
    .option('-p, --print', 'no effect; accepted for scripts written for `claude -p`')
    .addHelpText(
      'after',
      examples("afk run 'fix the failing test' --timeout 600", "git diff | claude-afk 'review this' -- --model opus"),
    )
    .action(runPrompt);
}
