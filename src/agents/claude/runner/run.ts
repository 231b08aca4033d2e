import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Request } from '../../../approval/request.ts';
import type { Workspace } from '../../../core/session.ts';
import { callDaemon } from '../../../daemon/client.ts';
import { originOf, taskOf } from '../../../gateway/new-request.ts';
import { notify } from '../../../gateway/reach-daemon.ts';
import { redact } from '../../../secrets/redact.ts';
import { pinHook } from '../../install/pin.ts';
import { type Job, prepareLaunch } from './launch.ts';
import { Progress } from './progress.ts';
import { type Ending, RunFailure, type RunResult } from './result.ts';
import { TmuxSession } from './tmux.ts';
import { untilFinished } from './watch.ts';

interface RunOptions extends Job {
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

const LOOK_EVERY = 1000;

/** Reports each question of a session once, until the returned function is called. It starts no daemon. */
function watchQuestions(
  home: string,
  sessionId: () => string | undefined,
  onQuestion: (request: Request) => void,
): () => void {
  const seen = new Set<string>();
  const done = new AbortController();
  const timer = setInterval(async () => {
    const waiting = await callDaemon(home, { op: 'pending' }, { start: false, signal: done.signal }).catch(() => []);
    for (const request of waiting ?? []) {
      if (request.origin.sessionId === sessionId() && !seen.has(request.id)) onQuestion(request);
      seen.add(request.id);
    }
  }, LOOK_EVERY);
  return () => {
    clearInterval(timer);
    done.abort();
  };
}

/** The session's own Stop hook cannot do this: it is ended with the client. A failure here changes no result. */
async function tellPhone(workspace: Workspace, prompt: string, result: RunResult): Promise<void> {
  const { session_id: sessionId, is_error: failed, error = result.exit_reason } = result;
  if (!sessionId || error === 'interrupted') return;
  const session = { ...workspace, agent: 'claude', sessionId, cwd: workspace.startDir };
  const told = {
    origin: { ...originOf(session), task: taskOf(prompt) },
    message: result.result && redact(result.result),
  };
  await notify(failed ? { kind: 'failure', error, ...told } : { kind: 'stop', ...told });
}

/** Rethrows whatever is not a way for a run to end. */
function endingFor(error: unknown): Ending {
  if (error instanceof RunFailure) return { exit_reason: 'error', result: error.message, error: error.code };
  if (error instanceof Error && error.name === 'TimeoutError') return { exit_reason: 'timeout', result: '' };
  throw error;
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
    const result: RunResult = {
      type: 'result',
      subtype: isAnswered ? 'success' : 'error_during_execution',
      is_error: !isAnswered,
      ...ending,
      session_id: progress.session?.id ?? '',
      transcript_path: progress.session?.transcript,
      ...totals,
      duration_ms: Date.now() - startedAt,
    };
    options.onResult(result);
    await tellPhone(workspace, options.prompt, result);
  } finally {
    if (isKept) tmux?.release();
    else await tmux?.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
