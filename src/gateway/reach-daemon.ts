import { type AgentEvent, titlesOf } from '../agents/agent.ts';
import { outcomeOf, recordOutcome } from '../approval/outcome.ts';
import type { Activity, HookAnswer, Notice, Request } from '../approval/request.ts';
import { daemonHasRequests, deskRequests } from '../approval/store.ts';
import { transition } from '../approval/transition.ts';
import { ConnectionLost, callDaemon, endDaemonIfStuck } from '../daemon/client.ts';
import type { Message } from '../daemon/protocol.ts';
import { configOrDefaults, hasChannel } from '../state/config.ts';
import { pause } from '../state/pause.ts';
import { isAlive } from '../state/process.ts';
import { readSession } from '../state/sessions.ts';
import { messageOf } from '../user-error.ts';

const TELL_WITHIN = 5000;
const LOOK_EVERY = 1000;
const LOOKS_BETWEEN_CHECKS = 15;
/** Counted in looks, so that after a sleep the daemon still gets its turn to time the request out. */
const LOOKS_PAST_CUTOFF = 15;
/** A daemon that dies this often in a minute will not get better. */
const MOST_LOSSES = 8;
/** A call goes along so that a rule learned meanwhile can release it. A larger one is not worth the daemon's memory. */
const LARGEST_CALL = 256 * 1024;
/** How long a refusal at the desk is kept, in case the event that shows the call running is only late. */
const DESK_REFUSAL_KEPT = 60_000;

/** Aborts when waiting has lost its point. A daemon that has stopped responding is ended, so that another takes over. */
function watch({ cutoff }: Request, { session, transport }: AgentEvent): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  const hangUp = (): void => controller.abort(new Error(`${titlesOf(session.agent).product} stopped waiting`));
  const pid = session.pid && isAlive(session.pid) ? session.pid : undefined;
  let [looks, overdue] = [0, 0];
  const timer = setInterval(() => {
    if (pid && !isAlive(pid)) hangUp();
    if (Date.now() > cutoff && ++overdue > LOOKS_PAST_CUTOFF)
      controller.abort(new Error('the daemon does not respond'));
    if (++looks % LOOKS_BETWEEN_CHECKS === 0) endDaemonIfStuck(session.home).catch((error) => controller.abort(error));
  }, LOOK_EVERY);
  const gone = transport.hangUp?.();
  if (gone?.aborted) hangUp();
  gone?.addEventListener('abort', hangUp);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

/** Waits for a request to end, and brings the daemon back if it dies. Unless `isLogged`, no daemon records the outcome. */
export async function awaitOutcome(
  request: Request,
  event: AgentEvent,
): Promise<{ outcome: HookAnswer; isLogged: boolean }> {
  const { signal, stop } = watch(request, event);
  const call =
    'call' in event && !event.leavesSandbox && JSON.stringify(event.call.input).length <= LARGEST_CALL
      ? event.call
      : undefined;
  const losses: number[] = [];
  try {
    for (;;) {
      try {
        const outcome = await callDaemon(event.session.home, { op: 'ask', request, call }, { start: true, signal });
        return { outcome, isLogged: true };
      } catch (error) {
        losses.push(Date.now());
        const isHopeless = losses.filter((time) => Date.now() - time < 60_000).length >= MOST_LOSSES;
        if (!(error instanceof ConnectionLost) || isHopeless) {
          // When the agent hangs up on the resident hook, the daemon sees that and logs it.
          const isLogged = event.transport.hangUp?.().aborted === true;
          return { outcome: { kind: 'undeliverable', why: messageOf(error) }, isLogged };
        }
        await pause(Math.random() * 50);
      }
    }
  } finally {
    stop();
  }
}

/** Sends the daemon a message. It gives up soon and never rejects, so it cannot stall a session or change a verdict. */
export async function tell(home: string, message: Message, start = true): Promise<void> {
  await callDaemon(home, message, { start, signal: AbortSignal.timeout(TELL_WITHIN) }).catch(() => {});
}

export async function notify(notice: Notice): Promise<void> {
  const { home } = notice.origin;
  if (hasChannel(configOrDefaults(home).config)) await tell(home, { op: 'notify', notice });
}

/** Applies what a session did next to its requests: those that the daemon holds, and those that stayed at the desk. */
export async function report(home: string, activity: Activity): Promise<void> {
  await tell(home, { op: 'activity', activity }, daemonHasRequests(home));
  for (const before of deskRequests.read(home)) {
    const after = transition(before, { kind: 'activity', activity }, Date.now());
    const outcome = outcomeOf(after);
    const ran = outcome?.kind === 'keyboard' ? outcome.ran : undefined;
    if (ran !== undefined && outcome !== outcomeOf(before)) recordOutcome(after);
    const isFreshRefusal = ran === false && 'at' in after.state && Date.now() - after.state.at < DESK_REFUSAL_KEPT;
    const hasSession = readSession(home, after.origin.sessionId)?.ended !== true && Date.now() < after.cutoff;
    if (!hasSession || (outcome && !(isFreshRefusal && activity.kind === 'calls-done'))) deskRequests.remove(after);
    else if (after !== before) deskRequests.write(after);
  }
}
