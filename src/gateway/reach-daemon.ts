import { HOOK_TIMEOUT_SECONDS } from '../agents/claude/answer.ts';
import type { Notice, Outcome } from '../approval/request.ts';
import type { Sighting, Ticket } from '../approval/ticket.ts';
import { ConnectionLost, callDaemon } from '../daemon/client.ts';
import type { Message } from '../daemon/protocol.ts';
import { isTelegramSetUp, settingsOf } from '../daemon/settings.ts';
import { isAlive, pause } from '../state/lock.ts';
import { DAEMON_MARK, hasMark } from '../state/waiting.ts';
import { messageOf } from '../user-error.ts';
import { settlePrompts } from './desk-prompts.ts';
import type { Host } from './host.ts';

const CUTOFF_MARGIN = 60_000;
const TELL_WITHIN = 5000;
/** Counted in ticks, so that after a sleep the daemon still gets its turn to time the request out. */
const SECONDS_OVERDUE = 15;
/** A daemon that dies this often in a minute will not get better. */
const MOST_LOSSES = 8;

/** The latest that this hook may answer. */
export function cutoffOf(host: Host): number {
  return host.startedAt + HOOK_TIMEOUT_SECONDS * 1000 - CUTOFF_MARGIN;
}

export function claudePid({ env }: Host): number | undefined {
  const pid = Number(env.CLAUDE_PID);
  return isAlive(pid) ? pid : undefined;
}

/** Aborts when waiting has lost its point: the daemon is stuck past the deadline, or Claude Code is gone. */
function watch({ draft, holdFor = 0, cutoff }: Ticket, host: Host): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  const hangUp = (): void => controller.abort(new Error('Claude Code stopped waiting'));
  const pid = claudePid(host);
  let overdue = 0;
  const timer = setInterval(() => {
    if (pid && !isAlive(pid)) hangUp();
    if (Date.now() > Math.min(cutoff, draft.deadline + holdFor)) overdue++;
    if (overdue > SECONDS_OVERDUE) controller.abort(new Error('the daemon does not respond'));
  }, 1000);
  const gone = host.hangUp?.();
  if (gone?.aborted) hangUp();
  gone?.addEventListener('abort', hangUp);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

/** Waits for a request to end, and brings the daemon back if it dies. `failed` means that no daemon recorded it. */
export async function awaitOutcome(ticket: Ticket, host: Host): Promise<{ outcome: Outcome; failed?: true }> {
  const { signal, stop } = watch(ticket, host);
  const losses: number[] = [];
  try {
    for (;;) {
      try {
        return { outcome: await callDaemon(host.home, { op: 'ask', ticket }, { start: true, signal }) };
      } catch (error) {
        losses.push(Date.now());
        const isHopeless = losses.filter((time) => Date.now() - time < 60_000).length >= MOST_LOSSES;
        if (error instanceof ConnectionLost && !isHopeless) await pause(Math.random() * 50);
        else return { outcome: { kind: 'undeliverable', why: messageOf(error) }, failed: true };
      }
    }
  } finally {
    stop();
  }
}

/** Nothing that is merely told may hold up a session or change a verdict. */
export async function tell({ home }: Host, message: Message, start = true): Promise<void> {
  await callDaemon(home, message, { start, signal: AbortSignal.timeout(TELL_WITHIN) }).catch(() => {});
}

export async function notify(host: Host, notice: Notice): Promise<void> {
  if (isTelegramSetUp(settingsOf(host.home).config)) await tell(host, { op: 'notify', notice });
}

export async function report(host: Host, sighting: Sighting): Promise<void> {
  await tell(host, { op: 'saw', sighting }, hasMark(host.home, DAEMON_MARK));
  settlePrompts(host.home, sighting);
}
