import type { Request } from '../../../approval/request.ts';
import type { Workspace } from '../../../core/session.ts';
import { callDaemon } from '../../../daemon/client.ts';
import { originOf } from '../../../gateway/new-request.ts';
import { notify } from '../../../gateway/reach-daemon.ts';
import { redact } from '../../../secrets/redact.ts';
import { scrubText } from '../../../secrets/scrub.ts';
import type { RunResult } from './result.ts';

const LOOK_EVERY = 1000;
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
export async function tellPhone(workspace: Workspace, prompt: string, result: RunResult): Promise<void> {
  const { session_id: sessionId, is_error: failed, error = result.exit_reason } = result;
  if (!sessionId || error === 'interrupted') return;
  const session = { ...workspace, agent: 'claude', sessionId, cwd: workspace.startDir };
  const told = {
    origin: { ...originOf(session), task: scrubText(prompt, LONGEST_TASK) },
    message: result.result && redact(result.result),
  };
  await notify(failed ? { kind: 'failure', error, ...told } : { kind: 'stop', ...told });
}
