import { callOf } from '../agents/claude/tools.ts';
import type { Person } from '../core/person.ts';
import { callText } from '../decide/call-text.ts';
import { hostPlatform } from '../effects/paths.ts';
import { latestInAudit, readAudit } from '../state/audit/reader.ts';
import { resultOf } from '../state/audit/record.ts';
import { redactedAgain } from '../state/audit/redacted-again.ts';
import { WorkTally } from '../state/audit/work.ts';
import { takeMessages } from '../state/mailbox.ts';
import { modeOf, setMode, settingFor } from '../state/modes.ts';
import { isLive, liveSessions } from '../state/sessions.ts';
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
import type { Inbox, SessionSummary } from './channel.ts';
import type { CardProgress, Origin, Request } from './request.ts';
import { activityOf, closeAnsweredDialogs, messageSession, steer } from './steering.ts';

export function inboxOf(approvals: Approvals, resumeSession: (origin: Origin, prompt: string) => void): Inbox {
  const { home, store } = approvals;

  async function respond(
    id: string,
    by: Person,
    intentOf: (request: Request, progress: CardProgress) => Intent,
  ): Promise<Feedback> {
    closeAnsweredDialogs(approvals);
    const request = store.get(id);
    if (!request) return UNKNOWN_REQUEST;
    const { state } = request;
    if (state.kind === 'ended') return tooLate(request, state.outcome);
    const intent = intentOf(request, 'progress' in state ? state.progress : {});
    if ('answer' in intent) {
      const { answer, message } = intent;
      const accepted = describeOutcome(request, { kind: 'answered', answer, by });
      const result = await approvals.answer(id, answer, by);
      if (message && result.status === 'accepted') approvals.tellSession(request.origin.sessionId, message);
      return feedbackOn(result, request, accepted);
    }
    approvals.personSeen();
    if (intent.progress) approvals.apply(id, { kind: 'progress', progress: intent.progress });
    return intent.feedback ?? done();
  }

  async function undo(id: string, by: Person): Promise<Feedback> {
    const request = store.get(id);
    return request ? feedbackOn(await approvals.undo(id, by), request, 'Rule removed') : UNKNOWN_REQUEST;
  }

  /** Starts an ended session again, with all the late answers that wait for it. */
  function resume(id: string): Feedback {
    const request = store.get(id);
    if (!request) return UNKNOWN_REQUEST;
    const { origin, state } = request;
    if (state.kind !== 'ended' || state.session !== 'ended' || !canResume(origin))
      return refusal('There is nothing to resume.');
    const messages = isLive(home, origin.sessionId) ? [] : takeMessages(home, origin.sessionId);
    if (messages.length > 0) resumeSession(origin, messages.join('\n\n'));
    for (const other of store.all().filter((each) => each.origin.sessionId === origin.sessionId)) {
      if ('session' in other.state) approvals.apply(other.id, { kind: 'session', session: 'resumed' });
    }
    return done(messages.length > 0 ? 'Resuming the session' : 'The session has your answer already');
  }

  return {
    requests: () => store.all().filter(({ state }) => state.kind !== 'held'),
    async press(id, action, by) {
      if (action === 'undo') return undo(id, by);
      if (action === 'resume') return resume(id);
      return respond(id, by, (request, progress) => intentOfPress(request, progress, action));
    },
    personSeen: () => approvals.personSeen(),
    async work(since) {
      const tally = new WorkTally(home);
      for await (const record of readAudit(home, since)) tally.add(record);
      return tally.all();
    },
    reply: (id, text, by) => respond(id, by, (request, progress) => intentOfReply(request, progress, text)),
    sessions: () => sessionsOf(approvals),
    tell: (session, text) => messageSession(approvals, session, text),
    steer: (session, command, by) => steer(approvals, session, command, by),
    mode: () => modeOf(home),
    modeEnds: () => settingFor(home)?.until,
    setMode: (mode, until) => setMode(home, mode, { until }).then(() => void approvals.modeChanged({})),
    recentLog: (count) => recentLog(home, count),
  };
}

/** A session that began before afk was installed is known only by its requests. */
function sessionsOf(approvals: Approvals): SessionSummary[] {
  const { home, store } = approvals;
  const seen = [
    ...liveSessions(home).map((record) => ({ origin: record, lastSeen: record.lastSeen })),
    ...store.waiting().map(({ origin, createdAt }) => ({ origin, lastSeen: createdAt })),
  ].sort((a, b) => a.lastSeen - b.lastSeen);
  const latest = new Map(seen.map((session) => [session.origin.sessionId, session]));
  return [...latest.values()]
    .sort((a, b) => b.lastSeen - a.lastSeen)
    .map((session) => ({
      ...session,
      mode: modeOf(home, session.origin),
      activity: activityOf(approvals, session.origin.sessionId),
    }));
}

async function recentLog(home: string, count: number): Promise<string[]> {
  const records = await latestInAudit(home, { count });
  return records.map(redactedAgain).map((record) => {
    const time = new Date(record.time).toTimeString().slice(0, 5);
    const call = callText(callOf(record), { platform: hostPlatform, home, root: record.project });
    const why = record.answer?.summary ?? record.rules.map(({ id }) => id).join(', ');
    return `${time} ${resultOf(record)} ${visibleLine(call, 80)}${why && ` (${visibleLine(why, 80)})`}`;
  });
}
