import { userInfo } from 'node:os';
import { basename } from 'node:path';
import { callOf } from '../agents/claude/tools.ts';
import { summaryOf } from '../approval/meaning.ts';
import type { Answer, CallRequest, Request } from '../approval/request.ts';
import { callDaemon } from '../daemon/client.ts';
import { callText } from '../decide/call-text.ts';
import { hostPlatform } from '../effects/paths.ts';
import { homeFolder } from '../state/files.ts';
import { DAEMON_MARK, hasMark } from '../state/waiting.ts';
import { formatDuration } from '../text/duration.ts';
import { shorten, visible, visibleLine } from '../text/visible.ts';
import { UserError } from '../user-error.ts';
import { paint } from './output.ts';

const AT_TIMEOUT = { deny: 'denied', wait: 'denied', allow: 'allowed', ask: 'left to the terminal' };

/** Oldest first. Their texts are redacted. */
export async function waitingRequests(home: string): Promise<Request[]> {
  return (await callDaemon(home, { op: 'pending' }, { start: hasMark(home, DAEMON_MARK) })) ?? [];
}

function linesOf(text: string): string[] {
  return visible(text.trimEnd()).split('\n');
}

function callBody({ call, origin, asks, approvers }: CallRequest): string[] {
  const whole = callText(callOf(call), { platform: hostPlatform, home: homeFolder(), root: origin.root });
  const reasons = asks.map(({ part, reason, rule }) => {
    const subject = part === whole || part === call.tool ? '' : shorten(part, 200);
    return [subject, reason].filter(Boolean).join(': ') + (rule ? ` (rule ${rule.id})` : '');
  });
  if (approvers) reasons.push(`only these Telegram users can allow it: ${approvers.join(', ')}`);
  return [visibleLine(whole), ...reasons.map((reason) => paint('dim', `  ${visibleLine(reason.trim())}`))];
}

function bodyOf(request: Request): string[] {
  switch (request.kind) {
    case 'call':
      return callBody(request);
    case 'question':
      return request.questions.map(({ question, options }) =>
        visibleLine(`${question} [${options.map(({ label }) => label).join(' | ')}]`),
      );
    case 'plan':
      return ['A plan:', ...linesOf(request.plan)];
    case 'follow-up':
      return ['Ready for an instruction.', ...(request.message ? linesOf(request.message) : [])];
  }
}

export function describeRequest(request: Request): string[] {
  const { id, origin, deadline, onTimeout } = request;
  const place = visibleLine(`${basename(origin.root)} ${origin.sessionId.slice(0, 8)}`);
  const ending = `${AT_TIMEOUT[onTimeout]} in ${formatDuration(Math.max(0, deadline - Date.now()))}`;
  return [`${paint('bold', id)}  ${place}  ${paint('dim', ending)}`, ...bodyOf(request).map((line) => `  ${line}`)];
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
