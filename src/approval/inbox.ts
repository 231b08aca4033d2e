import { callOf } from '../agents/claude/tools.ts';
import type { Person } from '../core/person.ts';
import { callText } from '../decide/call-text.ts';
import { hostPlatform } from '../effects/paths.ts';
import { latestInAudit, readAudit } from '../state/audit/reader.ts';
import { loggedResult } from '../state/audit/record.ts';
import { redactedAgain } from '../state/audit/redacted-again.ts';
import { type SessionWork, WorkTally } from '../state/audit/work.ts';
import { takeMessages } from '../state/mailbox.ts';
import { type Mode, modeOf, setMode } from '../state/modes.ts';
import { isLive, liveSessions } from '../state/sessions.ts';
import { clock } from '../text/duration.ts';
import { visibleLine } from '../text/visible.ts';
import type { Approvals } from './approvals.ts';
import {
  done,
  type Feedback,
  feedbackOn,
  type Intent,
  intentOfPress,
  intentOfReply,
  refusal,
  tooLate,
  UNKNOWN_REQUEST,
} from './card/responses.ts';
import { canResume, describeOutcome } from './card/wording.ts';
import type { CardProgress, Origin, Request } from './request.ts';
import {
  activityOf,
  closeAnsweredDialogs,
  messageSession,
  type SessionSummary,
  type SteeringCommand,
  steer,
} from './steering.ts';

/** What a channel may see and do on a person's behalf. It has already checked that the person may answer at all. */
export class Inbox {
  constructor(
    private readonly approvals: Approvals,
    private readonly resumeSession: (origin: Origin, prompt: string) => void,
  ) {}

  /** Waiting requests and recently ended ones, oldest first. */
  requests(): Request[] {
    return this.approvals.store.all().filter(({ state }) => state.kind !== 'held');
  }

  waiting(): Request[] {
    return this.requests().filter(({ state }) => state.kind !== 'ended');
  }

  /** `action` is that of one of the card's buttons. It comes back from the network, so it may be anything. */
  async press(request: Request, action: string, by: Person): Promise<Feedback> {
    if (action === 'undo') return feedbackOn(await this.approvals.undo(request.id, by), request, 'Rule removed');
    if (action === 'resume') return this.resume(request);
    return this.respond(request, by, (latest, progress) => intentOfPress(latest, progress, action));
  }

  /** Answers a card in words. */
  reply(request: Request, text: string, by: Person): Promise<Feedback> {
    return this.respond(request, by, (latest, progress) => intentOfReply(latest, progress, text));
  }

  /** Someone who may answer has written, so they are awake. */
  personSeen(): void {
    this.approvals.personSeen();
  }

  /** The most recently used comes first. A session that began before afk was installed is known only by its requests. */
  sessions(): SessionSummary[] {
    const { home, store } = this.approvals;
    const seen = [
      ...liveSessions(home).map((record) => ({ origin: record, lastSeen: record.lastSeen })),
      ...store.waiting().map(({ origin, createdAt }) => ({ origin, lastSeen: createdAt })),
    ].sort((a, b) => b.lastSeen - a.lastSeen);
    return seen
      .filter(({ origin }, index) => seen.findIndex((each) => each.origin.sessionId === origin.sessionId) === index)
      .map(({ origin, lastSeen }) => ({
        origin,
        lastSeen,
        mode: modeOf(home, origin),
        activity: activityOf(this.approvals, origin.sessionId),
      }));
  }

  /** Gives a session a message, whatever it is doing. */
  tell(session: SessionSummary, text: string): Feedback {
    return messageSession(this.approvals, session, text);
  }

  steer(session: SessionSummary, command: SteeringCommand, by: Person): Promise<string> {
    return steer(this.approvals, session, command, by);
  }

  /** The mode of every session that has none of its own. */
  mode(): Mode {
    return modeOf(this.approvals.home);
  }

  async setMode(mode: Mode, until?: number): Promise<void> {
    await setMode(this.approvals.home, mode, { until });
    this.approvals.modeChanged({});
  }

  /** What each session did since a time, the most recently active first. */
  async work(since: number): Promise<SessionWork[]> {
    const tally = new WorkTally(this.approvals.home);
    for await (const record of readAudit(this.approvals.home, since)) tally.add(record);
    return tally.all();
  }

  /** The latest entries of the audit log, a line each, redacted. */
  async recentLog(count: number): Promise<string[]> {
    const { home } = this.approvals;
    return (await latestInAudit(home, { count })).map(redactedAgain).map((record) => {
      const call = callText(callOf(record), { platform: hostPlatform, home, root: record.project });
      const why = record.answer?.summary ?? record.rules.map(({ id }) => id).join(', ');
      return `${clock(Date.parse(record.time))} ${loggedResult(record)} ${visibleLine(call, 80)}${why && ` (${visibleLine(why, 80)})`}`;
    });
  }

  private async respond(
    { id }: Request,
    by: Person,
    intentOf: (request: Request, progress: CardProgress) => Intent,
  ): Promise<Feedback> {
    const { approvals } = this;
    closeAnsweredDialogs(approvals);
    const request = approvals.store.get(id);
    if (!request) return UNKNOWN_REQUEST;
    const { state } = request;
    if (state.kind === 'ended') return tooLate(request, state.outcome);
    const intent = intentOf(request, 'progress' in state ? state.progress : {});
    if ('answer' in intent) {
      const { answer, message } = intent;
      const result = await approvals.answer(id, answer, by);
      if (message && result.status === 'accepted') approvals.tellSession(request.origin.sessionId, message);
      return feedbackOn(result, request, describeOutcome(request, { kind: 'answered', answer, by }));
    }
    approvals.personSeen();
    if (intent.progress) approvals.apply(id, { kind: 'progress', progress: intent.progress });
    return intent.feedback ?? done();
  }

  /** Starts an ended session again, with all the late answers that wait for it. */
  private resume({ origin, state }: Request): Feedback {
    const { home, store } = this.approvals;
    if (state.kind !== 'ended' || state.session !== 'ended' || !canResume(origin))
      return refusal('There is nothing to resume.');
    const messages = isLive(home, origin.sessionId) ? [] : takeMessages(home, origin.sessionId);
    if (messages.length > 0) this.resumeSession(origin, messages.join('\n\n'));
    for (const other of store.all().filter((each) => each.origin.sessionId === origin.sessionId)) {
      if ('session' in other.state) this.approvals.apply(other.id, { kind: 'session', session: 'resumed' });
    }
    return done(messages.length > 0 ? 'Resuming the session' : 'The session has your answer already');
  }
}
