import { existsSync } from 'node:fs';
import { recordOutcome } from '../approval/meaning.ts';
import type { Sighting } from '../approval/ticket.ts';
import { sessionPath } from '../state/sessions.ts';
import { DAEMON_MARK, readMarks, removeMark, setMark } from '../state/waiting.ts';

// A prompt at the desk needs no daemon, yet the audit log should say how it was answered.

interface DeskPrompt {
  sessionId: string;
  auditId: string;
  toolUseId: string;
  createdAt: number;
  refused?: true;
}

export function notePrompt(home: string, prompt: DeskPrompt): void {
  setMark(home, prompt.auditId, prompt);
}

/** Logs the answers that a later event shows, and forgets the prompts that no event will speak of. */
export function settlePrompts(home: string, sighting: Sighting): void {
  for (const { name, content: prompt } of readMarks<DeskPrompt>(home)) {
    if (name === DAEMON_MARK || name.endsWith('.tmp')) continue;
    if (!prompt?.sessionId || !existsSync(sessionPath(home, prompt.sessionId))) removeMark(home, name);
    else if (prompt.sessionId === sighting.sessionId) settle(home, prompt, sighting);
  }
}

function settle(home: string, prompt: DeskPrompt, sighting: Sighting): void {
  const { auditId, createdAt, toolUseId, refused } = prompt;
  if (sighting.kind !== 'calls-done') {
    if (sighting.kind === 'session-end' || createdAt < sighting.time) removeMark(home, auditId);
  } else if (sighting.toolUseIds.includes(toolUseId) && (sighting.ran || !refused)) {
    const { ran, time } = sighting;
    // A refusal is kept, since the event that shows the call running may only be late.
    if (ran) removeMark(home, auditId);
    else notePrompt(home, { ...prompt, refused: true });
    recordOutcome(home, { terminal: 'showing', subject: { auditId } }, { kind: 'keyboard', ran }, time - createdAt);
  }
}
