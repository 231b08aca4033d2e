import { type AgentEvent, type EventOf, PASS, type Result } from '../agents/agent.ts';
import type { Notice } from '../approval/request.ts';
import { redact } from '../secrets/redact.ts';
import { configOrDefaults, hasChannel } from '../state/config.ts';
import { pause } from '../state/lock.ts';
import { readSession } from '../state/sessions.ts';
import { parseDuration } from '../text/duration.ts';
import { claim } from './claims.ts';
import { modeFor } from './judged-call.ts';
import { followUpRequest, originOf } from './new-request.ts';
import { awaitOutcome, notify, report } from './reach-daemon.ts';

/** How soon after the start a prompt from the command line is submitted. */
const FIRST_PROMPT_WITHIN = 1500;

/** A session that was given a prompt at once, or was cleared at once, takes no first instruction. */
async function movesOnAtOnce({ session, turn }: AgentEvent): Promise<boolean> {
  await pause(FIRST_PROMPT_WITHIN);
  const record = readSession(session.home, session.sessionId);
  return record?.ended === true || (record?.turn !== undefined && record.turn !== turn);
}

/** Tells the phone that a session is idle and, when away, waits for what it should do next. */
async function announce(event: AgentEvent, news: Exclude<Notice, { kind: 'call' }>): Promise<Result> {
  const { config } = configOrDefaults(event.session.home);
  const mode = modeFor(event);
  // The runner reports its own session, which it ends before this hook could.
  if (mode === 'off' || event.isRun || !hasChannel(config)) return PASS;
  const { id, isFirst } = claim(event);
  if (!isFirst) return PASS;

  const patience = parseDuration(event.transport.env.CC_REMOTE_STOP_TIMEOUT ?? '') ?? config.follow_up_timeout;
  const takesInstruction = mode === 'on' && event.abilities.wake && patience > 0;
  if (news.kind === 'failure' || !takesInstruction || (news.kind === 'start' && (await movesOnAtOnce(event)))) {
    await notify(news);
    return PASS;
  }
  const message = news.kind === 'stop' ? news.message : undefined;
  const { outcome } = await awaitOutcome(followUpRequest(event, id, { after: news.kind, message, patience }), event);
  if (outcome.kind === 'told') return { kind: 'instruct', text: outcome.text };
  const answer = outcome.kind === 'answered' ? outcome.answer : undefined;
  return answer?.kind === 'instruction' ? { kind: 'instruct', text: answer.text } : PASS;
}

export function onReady(event: EventOf<'ready'>): Promise<Result> {
  return announce(event, { kind: 'start', origin: originOf(event.session) });
}

export async function onTurnEnd(event: EventOf<'turn-end'>): Promise<Result> {
  const { session, transport, error } = event;
  await report(session.home, { kind: 'turn-end', sessionId: session.sessionId, time: transport.startedAt });
  if (event.resumes) return PASS;
  const told = { origin: originOf(session), message: event.message && redact(event.message) };
  return announce(event, error ? { kind: 'failure', error, ...told } : { kind: 'stop', ...told });
}
