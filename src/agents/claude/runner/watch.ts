import { EventEmitter, once } from 'node:events';
import { watch } from 'node:fs';
import type { Workspace } from '../../../core/session.ts';
import { readStatusFile } from '../client-status.ts';
import type { Progress, Stage } from './progress.ts';
import { RunFailure } from './result.ts';
import type { TmuxSession } from './tmux.ts';

/**
 * Whether the client is in a turn, by the status file that it keeps for each process. No hook says that a turn is really
 * over. The file is not documented, so undefined, for none that can be read, must be safe for every caller.
 */
function isInTurn(workspace: Workspace, pid: number): boolean | undefined {
  try {
    const { status } = readStatusFile(workspace, pid);
    return status === undefined ? undefined : status === 'busy' || status === 'waiting';
  } catch (error) {
    // A file caught half written is changing, so look again.
    return error instanceof SyntaxError ? true : undefined;
  }
}

interface Watched {
  workspace: Workspace;
  tmux: TmuxSession;
  progress: Progress;
  signals: AbortSignal[];
}

interface Trouble {
  failure: RunFailure;
  /** Milliseconds that it must last before it ends the run. */
  patience: number;
}

const SHOWN_LINES = 15;
const COMMAND_NOT_FOUND = 127;

function quoting(screen: string[], message: string): string {
  return screen.length > 0 ? `${message}. Its screen:\n${screen.slice(-SHOWN_LINES).join('\n')}` : message;
}

/** Dialogs are the user's to answer, so each one ends the run. */
function dialogOn(screen: string[], stage: Stage): RunFailure | undefined {
  const shows = (pattern: RegExp): boolean => stage === 'starting' && screen.some((line) => pattern.test(line));
  const isAsking = /\b(enter to (confirm|continue|select)|esc to (cancel|clear))\b/i.test(screen.at(-1) ?? '');
  if (isAsking && shows(/trust this folder/i)) {
    const message = 'Claude Code does not trust this folder yet; run `claude` here once and answer its question';
    return new RunFailure('untrusted_folder', quoting(screen, message));
  }
  if (shows(/^(select login method|choose the text style)/i)) {
    return new RunFailure('not_logged_in', 'Claude Code is not set up; run `claude` once and log in');
  }
  const message = 'Claude Code asks a question before it starts; run `claude` here once and answer it';
  return isAsking ? new RunFailure('dialog', quoting(screen, message)) : undefined;
}

/** What keeps the run from ever finishing, if anything does. */
function findTrouble({ workspace, tmux, progress: { stage } }: Watched): Trouble | undefined {
  const [pane, isBusy] = [tmux.pane(), isInTurn(workspace, tmux.pid)];
  const trouble = (patience: number, code: RunFailure['code'], message: string): Trouble => ({
    patience,
    failure: new RunFailure(code, quoting(tmux.screen(), message)),
  });
  if (pane.exitCode === COMMAND_NOT_FOUND && stage === 'starting') {
    return trouble(0, 'claude_missing', '`claude` was not found on PATH');
  }
  if (pane.isDead) {
    // The exit code is known a moment after the pane closes.
    if (pane.exitCode === undefined) return trouble(200, 'client_exited', 'Claude Code was ended before it finished');
    return trouble(0, 'client_exited', `Claude Code exited with code ${pane.exitCode} before it finished`);
  }
  const dialog = stage === 'starting' || stage === 'started' ? dialogOn(tmux.screen(), stage) : undefined;
  if (dialog) return { failure: dialog, patience: 0 };
  if (stage === 'starting') {
    return isBusy
      ? trouble(5000, 'hooks_disabled', 'Claude Code works without running the hooks that govern a run')
      : trouble(60_000, 'no_answer', 'Claude Code did not start');
  }
  // A turn that was interrupted or refused ends with no event. Someone who is attached may yet type another prompt.
  const isAbandoned = stage === 'working' && isBusy === false && !pane.isWatched;
  return isAbandoned ? trouble(5000, 'no_answer', 'Claude Code went idle without an answer') : undefined;
}

/** Milliseconds between looks at the pane. Events need no polling. */
const LOOK_EVERY = 250;
/** A turn is over about 20 ms after its Stop, unless another hook makes it go on. */
const SETTLE_EVERY = 4;
const SETTLES_WITHIN = 2000;
/** The client is idle for about 15 ms before it takes up a queued report. */
const QUEUE_PATIENCE = 1000;

/** Resolves when the client has given its last answer. Rejects with a `RunFailure`, or with a signal's reason. */
export async function untilFinished(watched: Watched): Promise<void> {
  const { workspace, tmux, progress, signals } = watched;
  const alarm = new EventEmitter();
  const wake = (): boolean => alarm.emit('wake');
  const watcher = watch(progress.eventsFile, wake);
  for (const signal of signals) signal.addEventListener('abort', wake);
  let lookedAt = Date.now();
  let activeAt = Date.now();
  let seen: { code: string; since: number } | undefined;
  try {
    for (;;) {
      for (const signal of signals) signal.throwIfAborted();
      progress.update();
      const isIdle = progress.stage === 'stopping' && !isInTurn(workspace, tmux.pid);
      // A turn that went on may have stopped again since the first read.
      if (isIdle) progress.update();
      const { stage, stoppedAt, mayHaveReportQueued } = progress;
      if (!isIdle || stage !== 'stopping') activeAt = Date.now();
      else if (!mayHaveReportQueued || Date.now() - Math.max(activeAt, stoppedAt) >= QUEUE_PATIENCE) return;
      if (Date.now() - lookedAt >= LOOK_EVERY) {
        lookedAt = Date.now();
        const trouble = findTrouble(watched);
        if (trouble?.failure.code !== seen?.code) seen = trouble && { code: trouble.failure.code, since: lookedAt };
        if (trouble && seen && lookedAt - seen.since >= trouble.patience) throw trouble.failure;
      }
      const isSettling = stage === 'stopping' && Date.now() - stoppedAt < SETTLES_WITHIN;
      const timer = setTimeout(wake, isSettling ? SETTLE_EVERY : LOOK_EVERY);
      await once(alarm, 'wake');
      clearTimeout(timer);
    }
  } finally {
    watcher.close();
  }
}
