import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { isAllowedBy, removeRule, saveRule } from '../../src/approval/allow-all.ts';
import { Approvals } from '../../src/approval/approvals.ts';
import { intentOfPress, intentOfReply } from '../../src/approval/card/responses.ts';
import { Delivery } from '../../src/approval/delivery.ts';
import { outcomeOf, recordOutcome, resultOf } from '../../src/approval/outcome.ts';
import { closeAnsweredDialogs, messageSession } from '../../src/approval/steering.ts';
import { objectionTo, PARKED_FOR, transition } from '../../src/approval/transition.ts';
import { sessionPolicy } from '../../src/policy/cache/session-policy.ts';
import { setMode } from '../../src/state/modes.ts';
import { parkedCalls } from '../../src/state/parked-calls.ts';
import { sessionRules } from '../../src/state/sessions.ts';
import { judged, rules } from '../support/judging.ts';
import { bash, HEADLESS_GATE, offerOf, origin, questions } from '../support/requests.ts';
import { sandbox } from '../support/test-sandbox.ts';

const by = { via: 'cli', name: 'dev' };
const APPROVE = { kind: 'approve' };
const USER = '~/.afk/afk.policy.yaml';
const { sessionId } = origin();
const answered = (answer) => ({ kind: 'answered', answer, by });
const originIn = ({ home, project }, id?) => ({ ...origin(id, project), home });

describe('a parked request', () => {
  const parked = bash('a', { parkedAt: 0, state: { kind: 'parked', since: 0, progress: {} } });
  const ran = { kind: 'calls-done', sessionId, callIds: ['toolu_1'], ran: true, time: 0 };
  const again = { kind: 'called-again', sessionId, digest: 'a' };

  it.each([
    [{ kind: 'tick' }, { kind: 'timed-out', action: 'deny' }],
    [
      { kind: 'activity', activity: ran },
      { kind: 'keyboard', ran: true },
    ],
    [
      { kind: 'activity', activity: again },
      { kind: 'withdrawn', why: 'superseded' },
    ],
    [{ kind: 'activity', activity: { ...again, sessionId: 'other' } }, undefined],
  ])('after a day, %j gives %j', (event, outcome) =>
    expect(outcomeOf(transition(parked, event, PARKED_FOR))).toEqual(outcome),
  );

  it('is parked again if its rule cannot be saved', () => {
    const saving = transition(parked, { kind: 'answer', answer: { kind: 'allow-all', scope: 'exact' }, by }, 0);
    expect(transition(saving, { kind: 'rule-not-saved' }, 0).state.kind).toBe('parked');
  });

  it('keeps its denial when a later call runs', () => {
    const denied = transition(parked, { kind: 'answer', answer: { kind: 'deny' }, by }, 0);
    expect(transition(denied, { kind: 'activity', activity: ran }, 0)).toBe(denied);
  });
});

it('a request that the desk holds takes no answer', () => {
  const held = bash('a', { state: { kind: 'held' } });
  expect(transition(held, { kind: 'answer', answer: APPROVE, by }, 0)).toBe(held);
});

it.each([
  [{ refused: 'it asks every time' }, 'it asks every time'],
  [offerOf({ exact: 'a' }), 'no pattern rule is on offer for this call'],
])('a rule that is not on offer is refused: %j', (learning, why) => {
  expect(objectionTo(bash('a', { learning }), { kind: 'allow-all', scope: 'pattern' }, by)).toBe(why);
});

it.each([
  [answered({ kind: 'hand-back' }), { terminal: 'later' }, 'terminal'],
  [{ kind: 'undeliverable', why: '' }, { terminal: 'none' }, 'denied'],
  [{ kind: 'withdrawn', why: 'superseded' }, { terminal: 'showing', parkedAt: 0 }, 'denied'],
  [{ kind: 'keyboard', ran: false }, { terminal: 'showing' }, 'denied'],
])('%j of %j counts as %s', (outcome, request, result) => expect(resultOf(outcome, request)).toBe(result));

it('nothing but an offered button or a plain word answers a card', () => {
  const asked = questions({ question: 'One?', options: [{ label: 'A' }] });
  expect(intentOfPress(bash('a'), {}, 'approve-reply')).not.toHaveProperty('answer');
  expect(intentOfPress(asked, {}, 'pick 0 7')).not.toHaveProperty('answer');
  expect(intentOfReply(bash('a'), {}, 'all wrong')).toEqual({ answer: { kind: 'deny', guidance: 'all wrong' } });
});

it.each([
  ['a person approves it', answered(APPROVE), undefined, []],
  ['a person denies it', answered({ kind: 'deny' }), undefined, ['no']],
  ['a timeout allows it', { kind: 'timed-out', action: 'allow' }, undefined, ['no']],
  ['it is approved late, and has yet to run', answered(APPROVE), 0, ['no']],
])('the denies that a session keeps after an edit of its policy, when %s', async (_, outcome, parkedAt, kept) => {
  const box = sandbox({ [USER]: rules('id: no, action: deny, command: ship') });
  const session = originIn(box);
  await sessionPolicy(session);
  const subject = { auditId: 'a', guarded: [box.path(USER)] };
  const state = { kind: 'ended', outcome, at: Date.now() };
  recordOutcome(bash('edit', { origin: session, subject, parkedAt, state, createdAt: Date.now() - 1000 }));
  box.write(USER, 'version: 1\n');
  expect(judged(await sessionPolicy(session), 'ship').rules).toEqual(kept);
});

describe('Allow All', () => {
  const POLICY = rules(
    'id: new, action: allow, command: ship *',
    'id: old, action: allow, command: frob',
    'id: no, action: deny, command: wipe',
  );

  it.each([
    ['a call that the rule covers', 'new', 'ship', {}, true],
    ['no call that has approvers', 'new', 'ship', { approvers: [5] }, false],
    ['no call that the agent asks about', 'new', 'ship', { subject: { verdict: 'allow' } }, false],
    ['no call that another rule allows', 'new', 'frob', {}, false],
    ['no call that the rule stops', 'no', 'wipe', {}, false],
    ['no call that cannot be judged', 'new', undefined, {}, false],
  ])('releases %s', async (_, rule, command, fields, isReleased) => {
    const request = bash('a', { origin: originIn(sandbox({ [USER]: POLICY })), ...fields });
    expect(await isAllowedBy(rule, request, command && callOf({ tool: 'Bash', input: { command } }))).toBe(isReleased);
  });

  it.each([
    ['session', 1],
    ['exact', 0],
  ])('leaves the session no %s rule after Undo', async (scope, count) => {
    const box = sandbox();
    const request = bash('a', { origin: originIn(box), state: { kind: 'saving', since: 0, scope, by } });
    const { id } = await saveRule(request);
    expect(sessionRules(box.home, sessionId)).toHaveLength(count);
    await removeRule(request, id);
    expect(sessionRules(box.home, sessionId)).toEqual([]);
  });
});

describe('the daemon', () => {
  async function setUp() {
    const box = sandbox();
    await setMode(box.home, 'on');
    const approvals = new Approvals(box.home, () => {});
    onTestFinished(() => approvals.suspend());
    const told = vi.fn();
    const ask = (request, hook = new AbortController()) => {
      void approvals.ask(request, undefined, hook.signal).then(told);
      return request;
    };
    const park = (command) => {
      const request = ask(bash(command, { ...HEADLESS_GATE, onTimeout: 'park', wasRefused: true }));
      approvals.apply(request.id, { kind: 'nobody-there' });
      return request;
    };
    const states = () => approvals.store.all().map(({ state }) => state.kind);
    return { box, approvals, ask, park, told, states, parked: () => parkedCalls(originIn(box)) };
  }

  it('grants a late approval for a day, and nothing for a denial', async () => {
    const { approvals, park, parked } = await setUp();
    const [a, b] = [park('a'), park('b')];
    await approvals.answer(a.id, APPROVE, by);
    await approvals.answer(b.id, { kind: 'deny' }, by);
    expect(parked()).toMatchObject([
      { digest: 'a', grant: { until: approvals.store.get(a.id).state.at + PARKED_FOR } },
    ]);
  });

  it('does not also hand a late approval to a hook that comes back', async () => {
    const { approvals, ask, park, told } = await setUp();
    const request = park('a');
    await approvals.answer(request.id, APPROVE, by);
    ask(request);
    await Promise.resolve();
    expect(told).toHaveBeenLastCalledWith({ kind: 'parked', id: request.id });
  });

  it('tells a hook that comes back how its request ended', async () => {
    const { approvals, ask, told } = await setUp();
    const request = ask(bash('a'));
    await approvals.answer(request.id, { kind: 'deny' }, by);
    ask(request);
    await Promise.resolve();
    expect(told).toHaveBeenCalledTimes(2);
  });

  it.each([
    ['the same call', 'a', {}, ['parked']],
    ['another call', 'b', {}, ['parked', 'open']],
    ['the call of another session', 'a', { origin: origin('other') }, ['parked', 'open']],
    ['the call with other effects', 'a', { subject: { ...bash('a').subject, effects: 'more' } }, ['ended', 'open']],
  ])('after parking a call, is asked about %s', async (_, command, fields, expected) => {
    const { ask, park, states } = await setUp();
    park('a');
    ask(bash(command, fields));
    expect(states()).toEqual(expected);
  });

  it('closes a request whose hook has gone', async () => {
    const { ask, states } = await setUp();
    const hook = new AbortController();
    ask(bash('a'), hook);
    hook.abort();
    expect(states()).toEqual(['ended']);
  });

  it("carries no dialog's approval to the next, and lets no request take another's id", async () => {
    const { approvals, ask, states } = await setUp();
    const { id } = ask(bash('a'));
    await approvals.answer(id, APPROVE, by);
    ask(bash('a', { id }));
    expect(states()).toEqual(['ended', 'open']);
  });

  it('closes a request whose dialog the keyboard has answered', async () => {
    const { box, approvals, ask, states } = await setUp();
    ask(bash('a', { origin: { ...originIn(box), pid: 7 }, createdAt: Date.now() - 1000 }));
    box.write('~/.claude/sessions/7.json', { sessionId, status: 'busy', statusUpdatedAt: Date.now() });
    closeAnsweredDialogs(approvals);
    expect(states()).toEqual(['ended']);
  });

  it('sends no message to a session for which afk is off', async () => {
    const { approvals } = await setUp();
    expect(messageSession(approvals, { origin: origin(), mode: 'off', activity: 'idle' }, 'go').isRefusal).toBe(true);
  });
});

describe('a card', () => {
  const channel = () => ({ show: async () => ({ message: 1 }) });

  it('does not count as delivered on a channel that was replaced meanwhile', async () => {
    const tell = vi.fn();
    const delivery = new Delivery(tell);
    delivery.use({ channel: channel() });
    delivery.show(bash('a'));
    delivery.use({ channel: channel() });
    await new Promise(setImmediate);
    expect(tell).not.toHaveBeenCalled();
  });

  it('is not sent if nobody may approve it', () => {
    const tell = vi.fn();
    const delivery = new Delivery(tell);
    delivery.use({ channel: channel() });
    delivery.show(bash('a', { approvers: [] }));
    expect(tell.mock.calls).toMatchObject([[expect.any(String), { outcome: { kind: 'undeliverable' } }]]);
  });
});
