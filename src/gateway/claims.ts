import { closeSync, fstatSync, readSync, writeSync } from 'node:fs';
import type { CallEvent } from '../agents/claude/payload.ts';
import { openForAppend } from '../state/files.ts';
import { sessionPath } from '../state/sessions.ts';
import { hashOf } from '../text/stored-table.ts';
import type { Host } from './host.ts';

// Each hook appends a line for its event to the session's `claims` file. Appends have one order, so when afk is
// installed twice, both hooks see who came first. The lines also lead from a PermissionRequest back to its call.

export interface Claim {
  /** The same for every hook that handles this event. */
  id: string;
  /** Only the first one records and notifies. */
  first: boolean;
}

interface Line {
  version: 1;
  id: string;
  time: number;
  startedAt: number;
  via: string;
  key: string[];
}

const TWINS_START_WITHIN = 10_000;
const TWIN_BYTES = 8 * 1024;
const LOOK_BACK_BYTES = 256 * 1024;

/** Tells a session's events apart, cheaply. No verdict or approval rests on it. */
export function fingerprint(value: unknown): string {
  const text = JSON.stringify(value);
  const sample = text.length > 1000 ? text.slice(0, 500) + text.slice(-500) : text;
  return hashOf(`${text.length} ${sample}`).toString(36);
}

export function callFingerprint({ agentId, call }: CallEvent): string {
  return fingerprint([agentId, call]);
}

/** Appends `line` and returns the file's last lines. Without a writable disk, every hook counts as the first. */
function recentLines(host: Host, sessionId: string, bytes: number, line = ''): string[] {
  let file: number | undefined;
  try {
    file = openForAppend(sessionPath(host.home, sessionId, 'claims'));
    if (line) writeSync(file, line);
    const buffer = Buffer.allocUnsafe(bytes);
    const length = readSync(file, buffer, 0, bytes, Math.max(0, fstatSync(file).size - bytes));
    return buffer.toString('utf8', 0, length).split('\n');
  } catch {
    return [];
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The lines that hold `text`, oldest first. */
function linesWith(text: string, lines: string[]): Line[] {
  return lines.flatMap((line) => {
    try {
      const parsed = line.includes(text) ? JSON.parse(line) : undefined;
      return parsed?.version === 1 ? [parsed] : [];
    } catch {
      return [];
    }
  });
}

/** The same wiring only counts as a twin of itself while both are running. */
function firstTwinOf(own: Line, lines: Line[]): Line {
  const isTwin = ({ key, time, via }: Line): boolean =>
    key.join() === own.key.join() && time >= own.startedAt - (via === own.via ? 0 : TWINS_START_WITHIN);
  return lines.find(isTwin) ?? own;
}

export function claim(host: Host, sessionId: string, key: string[]): Claim {
  const time = Date.now();
  const id = time.toString(36) + Math.random().toString(36).slice(2, 10);
  const own: Line = { version: 1, id, time, startedAt: host.startedAt, via: host.via, key };
  const lines = recentLines(host, sessionId, TWIN_BYTES, `${JSON.stringify(own)}\n`);
  const first = firstTwinOf(own, linesWith(JSON.stringify(key), lines));
  return { id: first.id, first: first.id === id };
}

/** The latest PreToolUse with the same input as this PermissionRequest, which has no id of its own. */
export function findCall(host: Host, event: CallEvent): { auditId: string; toolUseId?: string } | undefined {
  const recent = recentLines(host, event.sessionId, LOOK_BACK_BYTES);
  const lines = linesWith(`["PreToolUse","${callFingerprint(event)}",`, recent);
  const latest = lines.at(-1);
  return latest && { auditId: firstTwinOf(latest, lines).id, toolUseId: latest.key[2] || undefined };
}
