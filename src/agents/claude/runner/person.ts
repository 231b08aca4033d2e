import type { Notice, Request } from '../../../approval/request.ts';
import { callDaemon } from '../../../daemon/client.ts';
import { isTelegramSetUp, settingsOf } from '../../../daemon/settings.ts';
import { currentBranch, findRepository } from '../../../effects/repository.ts';
import { scrubText } from '../../../secrets/scrub.ts';
import type { RunResult } from './result.ts';

const LOOK_EVERY = 1000;
const TELL_WITHIN = 5000;
const LONGEST_TASK = 300;

/** Reports each question of a session once, until the returned function is called. It starts no daemon. */
export function watchQuestions(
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
export async function tellPhone(home: string, prompt: string, result: RunResult): Promise<void> {
  if (!result.session_id || result.error === 'interrupted' || !isTelegramSetUp(settingsOf(home).config)) return;
  const cwd = process.cwd();
  const repository = findRepository(cwd);
  const origin = {
    sessionId: result.session_id,
    root: repository?.root ?? cwd,
    startDir: cwd,
    cwd,
    branch: repository && currentBranch(repository.gitDir),
    task: scrubText(prompt, LONGEST_TASK),
  };
  const notice: Notice = result.is_error
    ? { kind: 'failure', origin, error: result.error ?? result.exit_reason, message: result.result }
    : { kind: 'stop', origin, message: result.result };
  const signal = AbortSignal.timeout(TELL_WITHIN);
  await callDaemon(home, { op: 'notify', notice }, { start: true, signal }).catch(() => {});
}
