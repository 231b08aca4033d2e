import { userInfo } from 'node:os';
import { summaryOf } from '../approval/outcome.ts';
import type { Answer, Request } from '../approval/request.ts';
import { daemonHasRequests } from '../approval/store.ts';
import { callDaemon } from '../daemon/client.ts';
import { UserError } from '../user-error.ts';

/** Oldest first. */
export async function waitingRequests(home: string): Promise<Request[]> {
  return (await callDaemon(home, { op: 'pending' }, { start: daemonHasRequests(home) })) ?? [];
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as an id that has no name.
    return 'the terminal';
  }
}

/** Answers a waiting request with what `choose` makes of it. Returns the request, and the rule if one was saved. */
export async function answerWaiting(
  home: string,
  typedId: string,
  choose: (request: Request) => Answer,
): Promise<{ request: Request; learned?: string }> {
  const id = typedId.toLowerCase();
  const request = (await waitingRequests(home)).find((each) => each.id === id);
  // For one that does not wait, any answer finds out how it ended, and this one can do no harm.
  const answer: Answer = request ? choose(request) : { kind: 'hand-back' };
  const result = await callDaemon(home, { op: 'answer', id, answer, name: userName() }, { start: false });
  if (result?.status === 'refused') throw new UserError(result.why, undefined, 1);
  if (result?.status === 'ended')
    throw new UserError(`request \`${id}\` is over: ${summaryOf(result.outcome)}`, undefined, 1);
  if (result?.status === 'accepted' && request) return { request, learned: result.learned };
  throw new UserError(`no request has the id \`${typedId}\``, '`afk pending` lists the waiting ones');
}
