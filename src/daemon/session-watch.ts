import { dialogState } from '../agents/claude/client-status.ts';
import type { Approvals } from '../approval/approvals.ts';
import { resultOf } from '../approval/outcome.ts';
import type { Notice, Request } from '../approval/request.ts';
import { closeAnsweredDialogs } from '../approval/steering.ts';
import { modeOf, modeSettings } from '../state/modes.ts';
import { isRunning } from '../state/process.ts';
import { readSession, type SessionRecord } from '../state/sessions.ts';

/** A dialog that afk hears of has its request well within this time. */
const STUCK_AFTER = 15_000;
/** A subagent's dialog opens this soon after its request was left to the terminal. */
const OPENS_WITHIN = 5000;

/** Notices what no hook reports: a session that dies, a dialog without a request, and a mode whose time is up. */
export class SessionWatch {
  private known: SessionRecord[] = [];
  /** For each session, the opening time of the latest dialog that has a card or was reported as stuck. */
  private readonly dialogs = new Map<string, number>();
  private nextExpiry = Number.POSITIVE_INFINITY;

  constructor(
    private readonly approvals: Approvals,
    private readonly notify: (notice: Notice) => void,
  ) {}

  look(live: SessionRecord[]): void {
    const { home } = this.approvals;
    if (Date.now() >= this.nextExpiry) this.approvals.modeChanged({});
    this.nextExpiry = Math.min(...modeSettings(home).flatMap(({ until }) => until ?? []));
    closeAnsweredDialogs(this.approvals);
    for (const session of live) if (modeOf(home, session) === 'on') this.checkDialog(session);
    for (const gone of this.known.filter(({ sessionId }) => !live.some((each) => each.sessionId === sessionId))) {
      this.dialogs.delete(gone.sessionId);
      const hasDied =
        gone.processes?.some((each) => isRunning(each) === false) && !readSession(home, gone.sessionId)?.ended;
      if (hasDied && modeOf(home, gone) !== 'off') this.notify({ kind: 'died', origin: gone });
    }
    this.known = live;
  }

  private checkDialog(session: SessionRecord): void {
    const { sessionId, processes = [] } = session;
    const dialog = processes.map(({ pid }) => dialogState({ ...session, pid })).find((state) => state?.isOpen);
    if (!dialog || this.dialogs.get(sessionId) === dialog.since) return;
    const hasCard = this.approvals.store
      .all()
      .some((request) => request.origin.sessionId === sessionId && explains(request, dialog.since));
    if (!hasCard && Date.now() - dialog.since < STUCK_AFTER) return;
    this.dialogs.set(sessionId, dialog.since);
    if (!hasCard) this.notify({ kind: 'stuck', origin: session });
  }
}

/** Whether the dialog that opened at `since` is this request's own. */
function explains(request: Request, since: number): boolean {
  const { state, stage } = request;
  if (stage === 'idle') return false;
  if (state.kind === 'ended') {
    const isLeftOpen = state.outcome.kind !== 'keyboard' && resultOf(state.outcome, request) === 'terminal';
    return isLeftOpen && state.at > since - OPENS_WITHIN;
  }
  return request.terminal === 'showing' && (state.kind === 'open' || state.kind === 'held');
}
