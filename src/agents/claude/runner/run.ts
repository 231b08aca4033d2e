import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Request } from '../../../approval/request.ts';
import { pinHook } from '../../install/pin.ts';
import { type Job, prepareLaunch } from './launch.ts';
import { tellPhone, watchQuestions } from './person.ts';
import { Progress } from './progress.ts';
import { type Ending, endingFor, type RunResult, resultOf } from './result.ts';
import { TmuxSession } from './tmux.ts';
import { untilFinished } from './watch.ts';

export interface RunOptions extends Job {
  /** Milliseconds. */
  timeout: number;
  sessionPrefix: string;
  keep?: boolean;
  /** Its reason is a `RunFailure`. */
  interrupt: AbortSignal;
  onStart(attachCommand: string): void;
  onQuestion(request: Request): void;
  /** Called once, without waiting for the client to exit. */
  onResult(result: RunResult): void;
}

/** Runs one prompt in Claude Code's terminal UI, and returns when everything is cleared away. */
export async function run(options: RunOptions): Promise<void> {
  const { workspace, keep = false } = options;
  const { home } = workspace;
  const startedAt = Date.now();
  const signals = [AbortSignal.timeout(options.timeout), options.interrupt];
  const scratch = mkdtempSync(join(tmpdir(), 'afk-run-'));
  const progress = new Progress(scratch, startedAt);
  const stopWatching = watchQuestions(home, () => progress.session?.id, options.onQuestion);
  let tmux: TmuxSession | undefined;
  let isKept = false;

  const work = async (): Promise<Ending> => {
    const { script, env } = prepareLaunch(options, scratch, progress.hooks());
    pinHook(home);
    tmux = new TmuxSession(`${options.sessionPrefix}-${randomBytes(4).toString('hex')}`, script, scratch, env);
    options.onStart(tmux.attachCommand);
    await untilFinished({ workspace, tmux, progress, signals });
    return { exit_reason: 'stop', result: progress.answer };
  };

  try {
    const ending = await work().catch(endingFor).finally(stopWatching);
    const isAnswered = ending.exit_reason === 'stop';
    isKept = keep && (isAnswered || ending.error === 'api_error');
    // Ending the client also makes it write out its transcript at once.
    if (!isKept) tmux?.terminate();
    const totals = isAnswered ? await progress.finalTotals() : undefined;
    const result = resultOf(ending, startedAt, progress.session, totals);
    options.onResult(result);
    await tellPhone(workspace, options.prompt, result);
  } finally {
    if (isKept) tmux?.release();
    else await tmux?.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
