import { type AgentEvent, type EventOf, PASS, type Result } from '../agents/agent.ts';
import type { Notice } from '../approval/request.ts';
import { PARKED_FOR } from '../approval/transition.ts';
import { redact } from '../secrets/redact.ts';
import { noteLastMessage } from '../state/audit/work.ts';
import { configOrDefaults, hasChannel } from '../state/config.ts';
import { becomeListener, listenerOf } from '../state/listener.ts';
import { liftOrder, takeMessages } from '../state/mailbox.ts';
import { parkedCalls } from '../state/parked-calls.ts';
import { pause } from '../state/pause.ts';
import { isAlive } from '../state/process.ts';
import { readSession } from '../state/sessions.ts';
import { parseDuration } from '../text/duration.ts';
import { cut } from '../text/visible.ts';
import { claim } from './claims.ts';
import { modeFor } from './judged-call.ts';
import { followUpRequest, originOf } from './new-request.ts';
import { awaitOutcome, notify, report } from './reach-daemon.ts';

/** How much of a turn's last message is kept for summaries to quote. */
const LONGEST_KEPT = 2000;
/** How soon after the start a prompt from the command line is submitted. */
const FIRST_PROMPT_WITHIN = 1500;
const LOOK_EVERY = 500;

/** A session that was given a prompt at once, or was cleared at once, takes no first instruction. */
async function movesOnAtOnce({ session, turn }: AgentEvent): Promise<boolean> {
  await pause(FIRST_PROMPT_WITHIN);
  const record = readSession(session.home, session.sessionId);
  return record?.ended === true || (record?.turn !== undefined && record.turn !== turn);
}

/** How long a card offers a follow-up. Zero turns follow-ups off. */
function patienceOf({ session, abilities, transport, isRun }: AgentEvent): number {
  const { config } = configOrDefaults(session.home);
  if (isRun || !abilities.wake || !hasChannel(config)) return 0;
  return parseDuration(transport.env.CC_REMOTE_STOP_TIMEOUT ?? '') ?? config.follow_up_timeout;
}

function startListening({ session, turn, transport }: AgentEvent): void {
  becomeListener(session.home, session.sessionId, { turn, since: transport.startedAt });
}

/** Waits for a message for as long as the session stays idle. This needs no card and no daemon. */
async function listen({ session: { home, sessionId, pid } }: AgentEvent): Promise<Result> {
  while (listenerOf(home, sessionId) === process.pid && (!pid || isAlive(pid))) {
    const messages = takeMessages(home, sessionId);
    if (messages.length > 0) return { kind: 'instruct', text: messages.join('\n\n') };
    await pause(LOOK_EVERY);
  }
  return PASS;
}

/** Tells the phone that a session is idle and, when away, waits for what it should do next. */
async function announce(
  event: AgentEvent,
  news: Extract<Notice, { kind: 'start' | 'stop' | 'failure' }>,
): Promise<Result> {
  const { session, transport } = event;
  const mode = modeFor(event);
  // The runner reports its own session, which it ends before this hook could.
  if (event.isRun) return PASS;
  const takesMail = news.kind === 'stop' || (news.kind === 'start' && event.abilities.wake);
  const mail = takesMail ? takeMessages(session.home, session.sessionId) : [];
  if (mail.length > 0) return { kind: 'instruct', text: mail.join('\n\n') };
  // A late answer has to find the session waiting, even one that would otherwise exit, and even with no phone.
  const awaitsAnswer = news.kind === 'stop' && parkedCalls(session).some(({ grant }) => !grant);
  if (mode === 'off' || !(awaitsAnswer || hasChannel(configOrDefaults(session.home).config))) return PASS;
  const { id, isFirst } = claim(event);
  if (!isFirst || (news.kind === 'start' && event.abilities.wake && (await movesOnAtOnce(event)))) return PASS;

  if (awaitsAnswer) await notify({ kind: 'summary', origin: news.origin });
  const patience = awaitsAnswer ? PARKED_FOR : patienceOf(event);
  // After an error, only an entry that was installed to wait can wake the session.
  if (mode !== 'on' || patience === 0 || (news.kind === 'failure' && !transport.waits)) {
    await notify(news);
    return PASS;
  }
  if (transport.waits && event.abilities.wake) startListening(event);
  const { kind, origin: _origin, ...told } = news;
  const request = followUpRequest(event, id, { ...told, after: kind === 'start' ? kind : 'stop', patience });
  const { outcome } = await awaitOutcome(request, event);
  if (outcome.kind === 'told') return { kind: 'instruct', text: outcome.text };
  const answer = outcome.kind === 'answered' ? outcome.answer : undefined;
  if (answer?.kind === 'instruction') return { kind: 'instruct', text: answer.text };
  return outcome.kind === 'keyboard' ? PASS : listen(event);
}

/** Listens in every mode, since the user may leave the desk and only then think of something to say. */
export async function onIdle(event: EventOf<'idle'>): Promise<Result> {
  const { home, sessionId } = event.session;
  if (patienceOf(event) === 0 || listenerOf(home, sessionId)) return PASS;
  startListening(event);
  return listen(event);
}

export function onReady(event: EventOf<'ready'>): Promise<Result> {
  return announce(event, { kind: 'start', origin: originOf(event.session) });
}

export async function onTurnEnd(event: EventOf<'turn-end'>): Promise<Result> {
  const { session, transport, error } = event;
  await report(session.home, { kind: 'turn-end', sessionId: session.sessionId, time: transport.startedAt });
  if (event.resumes) return PASS;
  liftOrder(session.home, session.sessionId, 'stop');
  const told = { origin: originOf(session), message: event.message && redact(event.message) };
  if (told.message && modeFor(event) !== 'off')
    noteLastMessage(session.home, session.sessionId, cut(told.message, LONGEST_KEPT));
  return announce(event, error ? { kind: 'failure', error, ...told } : { kind: 'stop', ...told });
}
