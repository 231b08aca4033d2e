import { describe, expect, it } from 'vitest';
import { outcomeOf } from '../../src/approval/outcome.ts';
import type { Activity, Outcome, Request } from '../../src/approval/request.ts';
import { type RequestEvent, transition } from '../../src/approval/transition.ts';
import { bash, HEADLESS_GATE, origin, questions } from '../support/requests.ts';

const { sessionId } = origin();
const by = { via: 'cli', name: 'dev' };
const RAN: Activity = { kind: 'calls-done', sessionId, callIds: ['toolu_1'], ran: true, time: 0 };
const BATCH: Activity = { ...RAN, ran: false };
const PROMPT: Activity = { kind: 'prompt', sessionId, time: Number.POSITIVE_INFINITY, turn: 'next' };
const APPROVED: Outcome = { kind: 'answered', answer: { kind: 'approve' }, by };
const DELIVERED: RequestEvent = { kind: 'delivered', receipt: { message: 1 } };

function dialog(outcome?: Outcome, fields = {}): Request {
  return bash('touch x', {
    turn: 'this',
    ...(outcome && { state: { kind: 'ended', outcome, at: Date.now() } }),
    ...fields,
  });
}

/** Plays events at the given times, on a request that was made at 0 and times out at 10,000. */
function play(fields: object, ...events: [number, RequestEvent][]): Request {
  const request = bash('touch x', { createdAt: 0, deadline: 10_000, cutoff: 100_000, ...fields });
  return events.reduce((before, [now, event]) => transition(before, event, now), request);
}

it.each<[string, Activity, Request, Outcome | undefined]>([
  ['a call that ran was approved', RAN, dialog(), { kind: 'keyboard', ran: true }],
  ['a call that is only in a batch was refused', BATCH, dialog(), { kind: 'keyboard', ran: false }],
  ['another call says nothing', { ...RAN, callIds: ['toolu_2'] }, dialog(), undefined],
  ['another session says nothing', { ...RAN, sessionId: 'other' }, dialog(), undefined],
  ['a call says nothing of a request at the gate', RAN, dialog(undefined, HEADLESS_GATE), undefined],
  [
    'a batch does not take back that it ran',
    BATCH,
    dialog({ kind: 'keyboard', ran: true }),
    { kind: 'keyboard', ran: true },
  ],
  ['an approval from afar stands', RAN, dialog(APPROVED), APPROVED],
  [
    'a timeout was beaten by the keyboard',
    RAN,
    dialog({ kind: 'timed-out', action: 'deny' }),
    { kind: 'keyboard', ran: true },
  ],
  ['a new prompt means that the dialog is gone', PROMPT, dialog(), { kind: 'keyboard' }],
  ['the prompt that began the turn says nothing', { ...PROMPT, turn: 'this' }, dialog(), undefined],
  ['a prompt from before the request says nothing', { ...PROMPT, time: 0 }, dialog(), undefined],
  [
    "a prompt says nothing of a subagent's request",
    PROMPT,
    dialog(undefined, { origin: { ...origin(), subagent: 'Explore' } }),
    undefined,
  ],
  [
    'a hook that ended just before its session was not answered',
    { kind: 'session-end', sessionId },
    dialog({ kind: 'keyboard' }),
    { kind: 'withdrawn', why: 'session-ended' },
  ],
])('%s', (_, activity, request, outcome) => {
  expect(outcomeOf(transition(request, { kind: 'activity', activity }, Date.now()))).toEqual(outcome);
});

describe('`on_timeout: allow`', () => {
  const tick = (heardAll: boolean): RequestEvent => ({ kind: 'tick', report: { heardAll } });
  const denied = (note: string) => ({ kind: 'timed-out', action: 'deny', note: expect.stringContaining(note) });

  it.each<[string, [number, RequestEvent][], unknown]>([
    [
      'allows when no answer can have been lost',
      [
        [0, DELIVERED],
        [10_000, tick(true)],
      ],
      { kind: 'timed-out', action: 'allow' },
    ],
    [
      'waits for the channel to catch up',
      [
        [0, DELIVERED],
        [19_000, tick(false)],
      ],
      undefined,
    ],
    [
      'denies when it does not',
      [
        [0, DELIVERED],
        [20_000, tick(false)],
      ],
      denied('may have been lost'),
    ],
    ['denies with no channel', [[10_000, { kind: 'tick' }]], denied('no card was sent')],
    [
      'does not allow a card that never arrived',
      [[10_000, tick(true)]],
      expect.objectContaining({ kind: 'undeliverable' }),
    ],
    [
      'does not count the time before the card arrived',
      [
        [9000, DELIVERED],
        [18_999, tick(true)],
      ],
      undefined,
    ],
    [
      'counts from when it arrived',
      [
        [9000, DELIVERED],
        [19_000, tick(true)],
      ],
      { kind: 'timed-out', action: 'allow' },
    ],
    [
      'does not allow when the cutoff shortens the wait',
      [
        [95_000, DELIVERED],
        [100_000, tick(true)],
      ],
      { kind: 'timed-out', action: 'deny' },
    ],
  ])('%s', (_, events, outcome) => {
    expect(outcomeOf(play({ onTimeout: 'allow' }, ...events))).toEqual(outcome);
  });
});

it.each([
  [{ via: 'telegram', id: 5, name: 'Ann' }, 'approve', 'ended'],
  [{ via: 'telegram', id: 6, name: 'Bob' }, 'approve', 'open'],
  [{ via: 'cli', id: 5, name: 'dev' }, 'approve', 'open'],
  [{ via: 'cli', name: 'dev' }, 'deny', 'ended'],
])('with approvers, %o who says %s leaves it %s', (person, kind, state) => {
  expect(play({ approvers: [5] }, [0, { kind: 'answer', answer: { kind } as never, by: person }]).state.kind).toBe(
    state,
  );
});

it.each<[RequestEvent]>([
  [{ kind: 'answer', answer: { kind: 'deny' }, by }],
  [{ kind: 'tick' }],
  [{ kind: 'hang-up' }],
  [{ kind: 'mode', mode: 'off' }],
  [{ kind: 'end', outcome: { kind: 'released', rule: 'other' } }],
])('once a request is answered, or saves a rule, %j changes nothing', (event) => {
  for (const answer of [{ kind: 'approve' }, { kind: 'allow-all', scope: 'exact' }] as const) {
    const answered = play({}, [0, { kind: 'answer', answer, by }]);
    expect(transition(answered, event, 50_000)).toBe(answered);
  }
});

it('keeps a pinned request, and one that the desk holds, through `afk off`', () => {
  const off: [number, RequestEvent] = [0, { kind: 'mode', mode: 'off' }];
  const states = [{}, { pinned: true }, { state: { kind: 'held', until: 5000 } }].map(
    (fields) => play(fields, off).state.kind,
  );
  expect(states).toEqual(['ended', 'open', 'held']);
});

it('takes no answer to questions that leaves one out', () => {
  const request = questions({ question: 'One?', options: [] }, { question: 'Two?', options: [] });
  const answer = { kind: 'choices' as const, chosen: [{ picked: [], text: 'yes' }, { picked: [] }] };
  expect(transition(request, { kind: 'answer', answer, by }, 0)).toBe(request);
});
