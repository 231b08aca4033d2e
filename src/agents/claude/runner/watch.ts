import { EventEmitter, once } from 'node:events';
import { watch } from 'node:fs';
import type { Workspace } from '../../../core/session.ts';
import { readStatusFile } from '../client-status.ts';
import type { Progress } from './progress.ts';
import type { TmuxSession } from './tmux.ts';
import { findTrouble } from './trouble.ts';

/**
 * Whether the client is in a turn, by the status file that it keeps for each process. No hook says that a turn is really
 * over. The file is not documented, so undefined, for none that can be read, must be safe for every caller.
 */
export function isInTurn(workspace: Workspace, pid: number): boolean | undefined {
  try {
    const { status } = readStatusFile(workspace, pid);
    return status === undefined ? undefined : status === 'busy' || status === 'waiting';
  } catch (error) {
    // A file caught half written is changing, so look again.
    return error instanceof SyntaxError ? true : undefined;
  }
}

/** Milliseconds between looks at the pane. Events need no polling. */
const LOOK_EVERY = 250;
/** A turn is over about 20 ms after its Stop, unless another hook makes it go on. */
const SETTLE_EVERY = 4;
const SETTLES_WITHIN = 2000;
/** The client is idle for about 15 ms before it takes up a queued report. */
const QUEUE_PATIENCE = 1000;

interface Watched {
  workspace: Workspace;
  tmux: TmuxSession;
  progress: Progress;
  signals: AbortSignal[];
}

/** Resolves when the client has given its last answer. Rejects with a `RunFailure`, or with a signal's reason. */
export async function untilFinished({ workspace, tmux, progress, signals }: Watched): Promise<void> {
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
        const screen = (): string[] => tmux.screen();
        const trouble = findTrouble({ stage, pane: tmux.pane(), isInTurn: isInTurn(workspace, tmux.pid), screen });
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
