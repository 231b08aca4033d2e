import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pinHook } from '../claude/pin.ts';
import { type FailureCode, RunFailure } from './failure.ts';
import { type Job, prepareLaunch } from './launch.ts';
import { Progress } from './progress.ts';
import type { Tally, Totals } from './tally.ts';
import { TmuxSession } from './tmux.ts';
import { untilFinished } from './watch.ts';

export interface RunOptions extends Job {
  home: string;
  /** Milliseconds. */
  timeout: number;
  sessionPrefix: string;
  keep?: boolean;
  /** Its reason is a `RunFailure`. */
  interrupt: AbortSignal;
  onStart(attachCommand: string): void;
  /** Called once, without waiting for the client to exit. */
  onResult(result: RunResult): void;
}

/** The shape of `claude -p --output-format json`, less what only the client knows. */
export interface RunResult extends Partial<Totals> {
  type: 'result';
  subtype: 'success' | 'error_during_execution';
  is_error: boolean;
  exit_reason: 'stop' | 'timeout' | 'error';
  /** Claude's last message, or the cause of an error. */
  result: string;
  error?: FailureCode;
  session_id: string;
  transcript_path?: string;
  duration_ms: number;
}

type Ending = Pick<RunResult, 'exit_reason' | 'result' | 'error'>;

/** The longest wait for the transcript to catch up. */
const FLUSH_LIMIT = 1000;

function endingFor(error: unknown): Ending {
  if (error instanceof RunFailure) return { exit_reason: 'error', result: error.message, error: error.code };
  if (error instanceof Error && error.name === 'TimeoutError') return { exit_reason: 'timeout', result: '' };
  throw error;
}

/** Figures that may be short are left out. */
async function finalTotals(tally: Tally): Promise<Totals | undefined> {
  for (const end = Date.now() + FLUSH_LIMIT; Date.now() < end; await sleep(4)) {
    if (tally.read()) return tally.totals();
  }
  return undefined;
}

/** Runs one prompt in Claude Code's terminal UI, and returns when everything is cleared away. */
export async function run(options: RunOptions): Promise<void> {
  const { home, keep } = options;
  const startedAt = Date.now();
  const timeout = AbortSignal.timeout(options.timeout);
  const scratch = mkdtempSync(join(tmpdir(), 'afk-run-'));
  let tmux: TmuxSession | undefined;
  let progress: Progress | undefined;
  let isKept = false;

  const work = async (): Promise<Ending> => {
    const { script, events, env } = prepareLaunch(home, scratch, options);
    pinHook(home);
    progress = new Progress(events, startedAt);
    tmux = new TmuxSession(`${options.sessionPrefix}-${randomBytes(4).toString('hex')}`, script, scratch, env);
    options.onStart(tmux.attachCommand);
    await untilFinished({ home, tmux, progress, events, signals: [timeout, options.interrupt] });
    return { exit_reason: 'stop', result: progress.answer };
  };

  try {
    const ending = await work().catch(endingFor);
    const isAnswered = ending.exit_reason === 'stop';
    isKept = keep === true && (isAnswered || ending.error === 'api_error');
    // Ending the client also makes it write out its transcript at once.
    if (!isKept) tmux?.terminate();
    const session = progress?.session;
    options.onResult({
      type: 'result',
      subtype: isAnswered ? 'success' : 'error_during_execution',
      is_error: !isAnswered,
      ...ending,
      session_id: session?.id ?? '',
      transcript_path: session?.transcript,
      ...(isAnswered && session && (await finalTotals(session.tally))),
      duration_ms: Date.now() - startedAt,
    });
  } finally {
    if (isKept) tmux?.release();
    else await tmux?.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
