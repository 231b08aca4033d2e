import { type AgentEvent, type EventOf, PASS, type Result } from '../agents/agent.ts';
import { noteMovedSettings } from '../agents/moved-settings.ts';
import { projectRoot } from '../agents/payload.ts';
import type { Session } from '../core/session.ts';
import { readResident } from '../daemon/resident-endpoint.ts';
import { describeStatus, gatherStatus, switchMode } from '../daemon/status.ts';
import type { Policy } from '../decide/policy.ts';
import { executable } from '../installation.ts';
import { livePolicy } from '../policy/cache/live-policy.ts';
import { sessionPolicy } from '../policy/cache/session-policy.ts';
import { liftOrder } from '../state/mailbox.ts';
import { type Mode, modeOf, moveSessionMode } from '../state/modes.ts';
import { pause } from '../state/pause.ts';
import { checkIn, endSession, tidySessions } from '../state/sessions.ts';
import { plural, visibleLine } from '../text/visible.ts';
import { messageOf } from '../user-error.ts';
import { claim } from './claims.ts';
import { originOf, taskOf } from './new-request.ts';
import { notify, report, tell } from './reach-daemon.ts';
import { variablesToRecord } from './variables.ts';

/**
 * The hooks for a finished batch of calls and for its last call start together, and only the latter shows that the call
 * ran. So the batch is reported this many milliseconds later.
 */
const BATCH_DELAY = 400;

const MODE_COMMANDS = new Map<string, Mode>([
  ['on', 'on'],
  ['enable', 'on'],
  ['off', 'off'],
  ['disable', 'off'],
  ['readonly', 'readonly'],
]);

/** Brings the session's record up to date. The resident hook also needs the daemon up before the turn's first call. */
async function recordSession({ session, turn, transport }: AgentEvent, prompt?: string): Promise<void> {
  const isResident = readResident(session.home);
  if (isResident) await tell(session.home, { op: 'status' });
  const variables = isResident && variablesToRecord(transport.env, await livePolicy(session));
  checkIn(session, { root: projectRoot(session), task: prompt && taskOf(prompt), turn, variables });
  noteMovedSettings(session.home, transport.env);
}

/** Clearing gives the same terminal a new session id. Its mode is handed over under the id of the process. */
function processKey({ pid }: Session): string {
  return `process ${pid}`;
}

function warningAbout({ problems, waiting }: Policy): string | undefined {
  const [problem] = problems;
  if (problem) return `a policy does not load, so risky calls ask: ${visibleLine(problem, 300)}`;
  return waiting > 0 ? `${plural(waiting, 'rule')} of this project will apply after \`afk trust\`` : undefined;
}

/** In CI nobody reads the warning, and the model would only see its calls fail. */
function noteForModel({ waiting }: Policy): string | undefined {
  if (waiting === 0) return undefined;
  return (
    `afk: this project's policy has ${plural(waiting, 'rule')} waiting for \`afk trust\`, so calls that it allows may be refused. ` +
    'You cannot run that command. If a call is refused, tell the user to run it; in CI, `afk trust --yes` goes before the agent starts.'
  );
}

export async function onSessionStart(event: EventOf<'session-start'>): Promise<Result> {
  const { session, cause, transport } = event;
  // Two hooks get this event. The one that waits in the background leaves the work to the other.
  if (transport.waits) return PASS;
  tidySessions(session.home);
  await recordSession(event);
  if (cause === 'clear') await moveSessionMode(session.home, processKey(session), session.sessionId);
  if (cause === 'compact' || !claim(event).isFirst) return PASS;
  const policy = await sessionPolicy(session);
  return { kind: 'pass', warning: warningAbout(policy), context: noteForModel(policy) };
}

export async function onPrompt(event: EventOf<'prompt'>): Promise<Result> {
  const { session, text, turn, transport } = event;
  const activity = { kind: 'prompt', sessionId: session.sessionId, turn, time: transport.startedAt } as const;
  if (text) liftOrder(session.home, session.sessionId, 'stop');
  await Promise.all([recordSession(event, text), text && report(session.home, activity)]);
  // The daemon keeps the machine awake, takes the bot's commands and notices if the session dies.
  if (modeOf(session.home, session) === 'on' && !event.isRun) await tell(session.home, { op: 'status' });
  return PASS;
}

export async function onCallsDone({
  session,
  callIds,
  ran,
  duration = 0,
  transport,
}: EventOf<'calls-done'>): Promise<Result> {
  if (!ran) await pause(BATCH_DELAY);
  const time = transport.startedAt - duration;
  await report(session.home, { kind: 'calls-done', sessionId: session.sessionId, callIds, ran, time });
  return PASS;
}

export async function onSessionEnd({ session, cleared, isAbrupt, abilities }: EventOf<'session-end'>): Promise<Result> {
  const { home, sessionId } = session;
  if (!endSession(session)) return PASS;
  for (const order of ['pause', 'stop'] as const) liftOrder(home, sessionId, order);
  if (cleared) await moveSessionMode(home, sessionId, processKey(session));
  await report(home, { kind: 'session-end', sessionId });
  if (isAbrupt && abilities.terminal && modeOf(home, session) === 'on')
    await notify({ kind: 'died', origin: originOf(session) });
  return PASS;
}

async function runCommand({ name, session }: EventOf<'command'>): Promise<string[]> {
  const mode = MODE_COMMANDS.get(name);
  if (mode) return switchMode(session, { mode, session: session.sessionId }, 'for this session');
  if (name === 'status') return describeStatus(await gatherStatus(session));
  if (name !== 'setup') return [];
  return [
    'Run `afk setup` in another terminal, so that the bot token stays out of this conversation.',
    `If afk is not on PATH: node "${executable}" setup`,
  ];
}

export async function onCommand(event: EventOf<'command'>): Promise<Result> {
  const lines = await runCommand(event).catch((error) => [`afk: ${messageOf(error)}`]);
  return lines.length > 0 ? { kind: 'print', text: lines.join('\n') } : PASS;
}
