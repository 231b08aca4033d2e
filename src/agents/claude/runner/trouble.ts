import type { Stage } from './progress.ts';
import { RunFailure } from './result.ts';
import type { Pane } from './tmux.ts';

interface Observation {
  stage: Stage;
  pane: Pane;
  isInTurn: boolean | undefined;
  screen(): string[];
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
export function findTrouble({ stage, pane, isInTurn, screen }: Observation): Trouble | undefined {
  const trouble = (patience: number, code: RunFailure['code'], message: string): Trouble => ({
    patience,
    failure: new RunFailure(code, quoting(screen(), message)),
  });
  if (pane.exitCode === COMMAND_NOT_FOUND && stage === 'starting') {
    return trouble(0, 'claude_missing', '`claude` was not found on PATH');
  }
  if (pane.isDead) {
    // The exit code is known a moment after the pane closes.
    if (pane.exitCode === undefined) return trouble(200, 'client_exited', 'Claude Code was ended before it finished');
    return trouble(0, 'client_exited', `Claude Code exited with code ${pane.exitCode} before it finished`);
  }
  const dialog = stage === 'starting' || stage === 'started' ? dialogOn(screen(), stage) : undefined;
  if (dialog) return { failure: dialog, patience: 0 };
  if (stage === 'starting') {
    return isInTurn
      ? trouble(5000, 'hooks_disabled', 'Claude Code works without running the hooks that govern a run')
      : trouble(60_000, 'no_answer', 'Claude Code did not start');
  }
  // A turn that was interrupted or refused ends with no event. Someone who is attached may yet type another prompt.
  const isAbandoned = stage === 'working' && isInTurn === false && !pane.isWatched;
  return isAbandoned ? trouble(5000, 'no_answer', 'Claude Code went idle without an answer') : undefined;
}
