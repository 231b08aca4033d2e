import type { AgentEvent, CallEvent } from '../agents/agent.ts';
import { readJournal } from '../state/sessions.ts';
import { hashOf } from '../text/stored-table.ts';

// afk may be installed twice, as a plugin and in the settings, and then two hooks get each event. Both give the verdict,
// but only one may log it and tell the phone. So each writes a claim into the session's journal, and the first one wins.

export interface Claim {
  /** The same for every hook that handles this event. It becomes the id of the audit line. */
  id: string;
  isFirst: boolean;
}

interface ClaimLine {
  id: string;
  time: number;
  /** When its hook started, and which install that hook belongs to. */
  startedAt: number;
  via: string;
  /** These three tell one event from another. */
  kind: AgentEvent['kind'];
  content: string;
  callId?: string;
}

const TWINS_START_WITHIN = 10_000;
/** How much of the journal is read to find a twin, and to find the call behind a dialog. */
const [TWIN_BYTES, CALL_BYTES] = [4 * 1024, 256 * 1024];

/** A weak hash of what an event is about, which is cheap even for a huge input. No verdict or approval rests on it. */
function fingerprintOf(event: AgentEvent): string {
  const content =
    'call' in event
      ? [event.subagentId, event.call.tool, event.call.input]
      : [event.turn, 'message' in event && event.message];
  const text = JSON.stringify(content);
  const sample = text.length > 1000 ? text.slice(0, 500) + text.slice(-500) : text;
  return hashOf(`${text.length} ${sample}`).toString(36);
}

/**
 * Whether two claims are for the same event. A matching claim from the same install is for an earlier event, unless it
 * was made while this hook was already running.
 */
function isTwin(other: ClaimLine, own: ClaimLine): boolean {
  const isAlike = other.kind === own.kind && other.content === own.content && other.callId === own.callId;
  return isAlike && other.time >= own.startedAt - (other.via === own.via ? 0 : TWINS_START_WITHIN);
}

/** `callId` is that of the call which the event is about, where that is known. */
export function claim(event: AgentEvent, callId?: string): Claim {
  const { startedAt, via } = event.transport;
  const time = Date.now();
  const id = time.toString(36) + Math.random().toString(36).slice(2, 10);
  const own: ClaimLine = { id, time, startedAt, via, kind: event.kind, content: fingerprintOf(event), callId };
  const first = readJournal(event.session, TWIN_BYTES, own).find((other) => isTwin(other, own)) ?? own;
  return { id: first.id, isFirst: first.id === id };
}

/** A dialog carries no id of its call, so it belongs to the latest call with the same input. */
export function callBehind(dialog: CallEvent): { auditId: string; callId?: string } | undefined {
  const content = fingerprintOf(dialog);
  const lines = readJournal<ClaimLine>(dialog.session, CALL_BYTES);
  const latest = lines.findLast((line) => line.kind === 'call' && line.content === content);
  const first = latest && lines.find((other) => isTwin(other, latest));
  return first && { auditId: first.id, callId: first.callId };
}
