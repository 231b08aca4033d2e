import { dialogState } from '../agents/claude/client-status.ts';
import type { Person } from '../core/person.ts';
import { listenerOf } from '../state/listener.ts';
import { giveOrder, hasOrder, liftOrder } from '../state/mailbox.ts';
import type { Mode } from '../state/modes.ts';
import type { Approvals } from './approvals.ts';
import { sourceOf } from './card/card.ts';
import { type Feedback, news, refusal } from './card/responses.ts';
import type { Origin, Request } from './request.ts';

export interface SessionSummary {
  origin: Origin;
  mode: Mode;
  lastSeen: number;
  /** `working` is also what a session counts as when nothing shows that it is idle. */
  activity: 'working' | 'asking' | 'idle' | 'paused';
}

export type SteeringCommand = 'pause' | 'resume' | 'stop';

/** Whether the session stands still until this request is answered. */
function blocks({ kind, state }: Request): boolean {
  return kind !== 'follow-up' && (state.kind === 'open' || state.kind === 'held');
}

export function activityOf({ home, store }: Approvals, sessionId: string): SessionSummary['activity'] {
  if (hasOrder(home, sessionId, 'pause')) return 'paused';
  const own = store.waiting().filter(({ origin }) => origin.sessionId === sessionId);
  if (own.some(blocks)) return 'asking';
  return own.some(({ kind }) => kind === 'follow-up') || listenerOf(home, sessionId) ? 'idle' : 'working';
}

const ARRIVES: Record<SessionSummary['activity'], string> = {
  idle: 'It wakes now.',
  working: 'It gets this with its next call, or once it is idle.',
  asking: 'It waits for an answer to a card, and gets this afterwards.',
  paused: 'It is paused, and makes no call until /resume.',
};

export function messageSession(
  approvals: Approvals,
  { origin, mode, activity }: SessionSummary,
  text: string,
): Feedback {
  if (mode !== 'on') return refusal(`afk is ${mode} for that session, so nothing was sent. Send /on first.`);
  // A stop order that the session has not picked up would end the turn that this message starts.
  if (activity === 'idle') liftOrder(approvals.home, origin.sessionId, 'stop');
  approvals.tellSession(origin.sessionId, text);
  return news(`Sent to ${sourceOf(origin).join(' · ')}. ${ARRIVES[activity]}`);
}

/** Returns what became of the session, in a sentence. */
export async function steer(
  approvals: Approvals,
  { origin: { sessionId }, mode, activity }: SessionSummary,
  command: SteeringCommand,
  by: Person,
): Promise<string> {
  const { home, store } = approvals;
  if (command === 'resume') {
    liftOrder(home, sessionId, 'pause');
    return activity === 'paused' ? 'Resumed.' : 'It was not paused.';
  }
  if (mode === 'off') return 'Left alone, since afk is off for it.';
  if (command === 'pause') {
    giveOrder(home, sessionId, 'pause');
    return 'Paused: its next call waits for /resume.';
  }
  if (activity === 'idle') return 'It is idle already.';
  // A session that was paused while idle still has its listener, and no turn to end.
  if (!listenerOf(home, sessionId)) giveOrder(home, sessionId, 'stop');
  liftOrder(home, sessionId, 'pause');
  for (const { id, origin } of store.waiting().filter(blocks)) {
    if (origin.sessionId === sessionId)
      await approvals.answer(id, { kind: 'deny', guidance: 'Stop, and end your turn.' }, by);
  }
  return 'Stopping: its next call is refused and ends the turn. A command that is running runs on.';
}

/** The agent does not tell a hook of a Yes at the keyboard, but it does show that its dialog has closed. */
export function closeAnsweredDialogs(approvals: Approvals): void {
  for (const request of approvals.store.waiting()) {
    const dialog = blocks(request) && request.terminal === 'showing' && dialogState(request.origin);
    if (dialog && !dialog.isOpen && dialog.since > request.createdAt) approvals.apply(request.id, { kind: 'hang-up' });
  }
}
