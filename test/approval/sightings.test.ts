import { expect, it } from 'vitest';
import type { Entry } from '../../src/approval/entry.ts';
import type { Outcome } from '../../src/approval/request.ts';
import { inferFrom } from '../../src/approval/sightings.ts';
import type { Sighting } from '../../src/approval/ticket.ts';
import { ticketFor } from '../support/ticket.ts';

const sessionId = 'session';
const by = { via: 'cli', name: 'dev' } as const;
const RAN: Sighting = { kind: 'calls-done', sessionId, toolUseIds: ['toolu_1'], ran: true, time: 0 };
const BATCH: Sighting = { ...RAN, ran: false };
const PROMPT: Sighting = { kind: 'prompt', sessionId, time: Number.POSITIVE_INFINITY, promptId: 'next' };

function dialog(outcome?: Outcome, agentType?: string): Entry {
  const { draft, ...terms } = ticketFor('touch x', sessionId, {
    stage: 'dialog',
    terminal: 'showing',
    promptId: 'this',
  });
  return {
    request: { ...draft, id: 'id', origin: { ...draft.origin, agentType } },
    terms,
    outcome,
    endedAt: Date.now(),
  };
}

it.each<[string, Sighting, Entry, unknown]>([
  ['a call that ran was approved', RAN, dialog(), { kind: 'keyboard', ran: true }],
  ['a call that is only in a batch was refused', BATCH, dialog(), { kind: 'keyboard', ran: false }],
  ['another call says nothing', { ...RAN, toolUseIds: ['toolu_2'] }, dialog(), undefined],
  ['another session says nothing', { ...RAN, sessionId: 'other' }, dialog(), undefined],
  ['a batch does not take back that it ran', BATCH, dialog({ kind: 'keyboard', ran: true }), 'stands'],
  ['an approval from afar stands', RAN, dialog({ kind: 'answered', answer: { kind: 'approve' }, by }), 'stands'],
  [
    'a timeout was beaten by the keyboard',
    RAN,
    dialog({ kind: 'timed-out', action: 'deny' }),
    { kind: 'keyboard', ran: true },
  ],
  ['a new prompt means that the dialog is gone', PROMPT, dialog(), { kind: 'keyboard' }],
  ['the prompt that began the turn says nothing', { ...PROMPT, promptId: 'this' }, dialog(), undefined],
  ['a prompt from before the request says nothing', { ...PROMPT, time: 0 }, dialog(), undefined],
  ["a prompt says nothing of a subagent's request", PROMPT, dialog(undefined, 'Explore'), undefined],
  [
    'a hook that ended just before its session was not answered',
    { kind: 'session-end', sessionId },
    dialog({ kind: 'keyboard' }),
    { kind: 'withdrawn', why: 'session-ended' },
  ],
])('%s', (_, sighting, entry, inferred) => {
  expect(inferFrom(sighting, entry)).toEqual(inferred);
});
