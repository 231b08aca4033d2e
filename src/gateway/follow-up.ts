import { existsSync } from 'node:fs';
import type { Reply } from '../agents/claude/answer.ts';
import type { EventNamed, SessionEvent } from '../agents/claude/payload.ts';
import type { Notice } from '../approval/request.ts';
import { isTelegramSetUp, settingsOf } from '../daemon/settings.ts';
import { pause } from '../state/lock.ts';
import { readSession, sessionPath } from '../state/sessions.ts';
import { parseDuration } from '../text/duration.ts';
import { claim, fingerprint } from './claims.ts';
import { deliverInstruction } from './deliver-instruction.ts';
import { type Host, hasTerminal, isRunner, modeFor } from './host.ts';
import { originOf } from './origin.ts';
import { awaitOutcome, cutoffOf, notify, report } from './reach-daemon.ts';

type News = Extract<Notice, { kind: 'start' | 'stop' | 'failure' }>;

/** How soon after the start a prompt from the command line is submitted. */
const FIRST_PROMPT_WITHIN = 1500;

/** A session that was given a prompt at once, or was cleared at once, takes no first instruction. */
async function movesOnAtOnce({ sessionId, promptId }: SessionEvent, host: Host): Promise<boolean> {
  await pause(FIRST_PROMPT_WITHIN);
  if (!existsSync(sessionPath(host.home, sessionId))) return true;
  const latest = readSession(host.home, sessionId)?.promptId;
  return latest !== undefined && latest !== promptId;
}

/** Tells the phone that a session is idle and, when away, waits for what it should do next. */
async function announce(event: SessionEvent, host: Host, news: News): Promise<Reply> {
  const { origin } = news;
  const { config } = settingsOf(host.home);
  const mode = modeFor(host, origin.sessionId, origin.startDir);
  // The runner reports its own session, which it ends before this hook could.
  if (mode === 'off' || isRunner(host) || !isTelegramSetUp(config)) return {};
  const message = news.kind === 'start' ? undefined : news.message;
  const { id, first } = claim(host, origin.sessionId, [news.kind, fingerprint([event.promptId, message])]);
  if (!first) return {};

  const patience = parseDuration(host.env.CC_REMOTE_STOP_TIMEOUT ?? '') ?? config.follow_up_timeout;
  // A waiting hook would hold `claude -p` open.
  const takesInstruction = mode === 'on' && hasTerminal(host) && patience > 0;
  if (news.kind === 'failure' || !takesInstruction || (news.kind === 'start' && (await movesOnAtOnce(event, host)))) {
    await notify(host, news);
    return {};
  }
  const [createdAt, cutoff] = [Date.now(), cutoffOf(host)];
  const deadline = Math.min(cutoff, createdAt + patience);
  const draft = {
    kind: 'follow-up',
    after: news.kind,
    message,
    origin,
    createdAt,
    deadline,
    onTimeout: 'ask',
  } as const;
  const { outcome } = await awaitOutcome(
    { key: id, draft, promptId: event.promptId, stage: 'idle', terminal: 'showing', pinned: false, cutoff },
    host,
  );
  const answer = outcome.kind === 'answered' ? outcome.answer : undefined;
  return answer?.kind === 'instruction' ? deliverInstruction(answer.text, event, host) : {};
}

export async function onSessionWait(event: EventNamed<'SessionStart'>, host: Host): Promise<Reply> {
  // Compaction happens in the middle of a turn.
  return event.source === 'compact' ? {} : announce(event, host, { kind: 'start', origin: originOf(event, host) });
}

export async function onStop(event: EventNamed<'Stop'>, host: Host): Promise<Reply> {
  await report(host, { kind: 'stop', sessionId: event.sessionId, time: host.startedAt });
  // Another Stop follows when they are done.
  if (event.subagentsRunning) return {};
  return announce(event, host, { kind: 'stop', origin: originOf(event, host), message: event.message });
}

export async function onStopFailure(event: EventNamed<'StopFailure'>, host: Host): Promise<Reply> {
  const { sessionId, error, message } = event;
  await report(host, { kind: 'stop', sessionId, time: host.startedAt });
  return announce(event, host, { kind: 'failure', origin: originOf(event, host), error, message });
}
