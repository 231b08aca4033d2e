import { callOf } from '../agents/claude/tools.ts';
import { undoAllowAll } from '../approval/allow-all.ts';
import { answerRequest } from '../approval/answers.ts';
import type { Approvals } from '../approval/approvals.ts';
import type { SessionSummary, Switchboard } from '../approval/channel.ts';
import { callText } from '../decide/call-text.ts';
import { hostPlatform } from '../effects/paths.ts';
import { readAudit } from '../state/audit/reader.ts';
import { type AuditRecord, resultOf } from '../state/audit/record.ts';
import { modeOf, setMode } from '../state/modes.ts';
import { liveSessions } from '../state/sessions.ts';
import { visibleLine } from '../text/visible.ts';

/** A session that began before afk was installed is known only by its requests. */
function sessionsOf({ home, ledger }: Approvals): SessionSummary[] {
  const seen = [
    ...liveSessions(home).map(({ sessionId, root, startDir, task, lastSeen }) => ({
      origin: { sessionId, root, startDir, cwd: startDir, task },
      lastSeen,
    })),
    ...ledger.open().map(({ request }) => ({ origin: request.origin, lastSeen: request.createdAt })),
  ].sort((a, b) => a.lastSeen - b.lastSeen);
  const latest = new Map(seen.map((session) => [session.origin.sessionId, session]));
  return [...latest.values()]
    .sort((a, b) => b.lastSeen - a.lastSeen)
    .map((session) => ({ ...session, mode: modeOf(home, session.origin) }));
}

async function recentLog(home: string, count: number): Promise<string[]> {
  const records: AuditRecord[] = [];
  for await (const record of readAudit(home, 2)) if (records.push(record) > count) records.shift();
  return records.map((record) => {
    const time = new Date(record.time).toTimeString().slice(0, 5);
    const call = callText(callOf(record), { platform: hostPlatform, home, root: record.project });
    const why = record.answer?.summary ?? record.rules.map(({ id }) => id).join(', ');
    return `${time} ${resultOf(record)} ${visibleLine(call, 80)}${why && ` (${visibleLine(why, 80)})`}`;
  });
}

export function switchboardOf(approvals: Approvals): Switchboard {
  const { home, ledger } = approvals;
  return {
    requests: () => ledger.all().filter(({ held }) => !held),
    answer: (id, answer, by) => answerRequest(approvals, id, answer, by),
    undo: (id, by) => undoAllowAll(approvals, id, by),
    sessions: () => sessionsOf(approvals),
    mode: () => modeOf(home),
    setMode: (mode) => setMode(home, mode).then(() => void approvals.modeChanged({})),
    recentLog: (count) => recentLog(home, count),
  };
}
