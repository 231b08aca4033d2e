import { type Reply, withWarning } from '../agents/claude/answer.ts';
import type { CallsDoneEvent, EventNamed, SessionEvent } from '../agents/claude/payload.ts';
import { settingsIn } from '../agents/claude/settings-files.ts';
import { readResident } from '../daemon/resident-endpoint.ts';
import type { Policy } from '../decide/policy.ts';
import { sessionPolicy } from '../policy/cache/session-policy.ts';
import { scrubText } from '../secrets/scrub.ts';
import { pause } from '../state/lock.ts';
import { moveSessionMode } from '../state/modes.ts';
import { removeDeadSessions, removeSession, writeSession } from '../state/sessions.ts';
import { plural, visibleLine } from '../text/visible.ts';
import { claim } from './claims.ts';
import { type Host, startFolder } from './host.ts';
import { originOf } from './origin.ts';
import { claudePid, report, tell } from './reach-daemon.ts';

const LONGEST_TASK = 300;
/** A batch and its last PostToolUse start together, and only the latter shows that the call ran. */
const BATCH_DELAY = 400;

/** A full disk costs the cards their context, and nothing more. */
async function checkIn(event: SessionEvent, host: Host, prompt?: string): Promise<void> {
  const { sessionId, root, startDir, task } = originOf(event, host);
  if (readResident(host.home)) await tell(host, { op: 'status' });
  const latest = { task: prompt ? scrubText(prompt, LONGEST_TASK) : task, promptId: event.promptId };
  writeSession(host.home, { sessionId, root, startDir, ...latest, pid: claudePid(host), lastSeen: Date.now() });
}

/** `/clear` gives the same terminal a new session id. Its mode is handed over under the id of the process. */
function processKey(host: Host): string {
  return `process ${host.env.CLAUDE_PID}`;
}

function warningAbout({ problems, waiting }: Policy): string | undefined {
  const [problem] = problems;
  if (problem) return `a policy does not load, so risky calls ask: ${visibleLine(problem, 300)}`;
  return waiting > 0 ? `${plural(waiting, 'rule')} of this project will apply after \`afk trust\`` : undefined;
}

export async function onSessionStart(event: EventNamed<'SessionStart'>, host: Host): Promise<Reply> {
  removeDeadSessions(host.home);
  await checkIn(event, host);
  if (event.source === 'clear') await moveSessionMode(host.home, processKey(host), event.sessionId);
  if (event.source === 'compact' || !claim(host, event.sessionId, [event.name]).first) return {};
  const warning = warningAbout(
    await sessionPolicy({
      ...settingsIn(host.env),
      home: host.home,
      sessionId: event.sessionId,
      startDir: startFolder(event, host),
    }),
  );
  return warning ? withWarning({}, warning) : {};
}

export async function onPrompt(event: EventNamed<'UserPromptSubmit'>, host: Host): Promise<Reply> {
  const { sessionId, prompt, promptId } = event;
  const reported = prompt && report(host, { kind: 'prompt', sessionId, promptId, time: host.startedAt });
  await Promise.all([checkIn(event, host, prompt), reported]);
  return {};
}

export async function onCallsDone(
  { name, sessionId, toolUseIds, duration }: CallsDoneEvent,
  host: Host,
): Promise<Reply> {
  const ran = name !== 'PostToolBatch';
  if (!ran) await pause(BATCH_DELAY);
  await report(host, { kind: 'calls-done', sessionId, toolUseIds, ran, time: host.startedAt - duration });
  return {};
}

export async function onSessionEnd({ sessionId, reason }: EventNamed<'SessionEnd'>, host: Host): Promise<Reply> {
  removeSession(host.home, sessionId);
  if (reason === 'clear') await moveSessionMode(host.home, sessionId, processKey(host));
  await report(host, { kind: 'session-end', sessionId });
  return {};
}
