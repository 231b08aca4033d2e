import { describe, expect, it, vi } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { callDigest } from '../../src/gateway/digests.ts';
import { gate, handlingOf } from '../../src/gateway/gate.ts';
import { judgeCall } from '../../src/gateway/judged-call.ts';
import { callRequest, shownEffects } from '../../src/gateway/new-request.ts';
import { carriedGrant, meetParked } from '../../src/gateway/parked.ts';
import { tell } from '../../src/gateway/reach-daemon.ts';
import { noteParkedCall, parkedCalls } from '../../src/state/parked-calls.ts';
import { rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

vi.mock('../../src/gateway/reach-daemon.ts');

const ABLE = { terminal: true, ask: true, racesDialog: true, grant: 'gate', longestWait: 3_600_000 };

/** Judges calls of one session, in this process. */
function session(policy = '') {
  const box = sandbox({ '~/.afk/afk.policy.yaml': `version: 1\n${policy}` });
  const common = {
    kind: 'call',
    session: { agent: 'claude', sessionId: 'one', home: box.home, startDir: box.project, cwd: box.project },
    abilities: ABLE,
    transport: { home: box.home, env: {}, via: 'test', startedAt: Date.now() },
  };
  return (command, fields = {}) =>
    judgeCall({ ...common, call: callOf({ tool: 'Bash', input: { command } }), ...fields });
}

it.each([
  [{ atDesk: true, approvers: [5] }, 'off', {}, 'wait'],
  [{ atDesk: false }, 'on', {}, 'prompt'],
  [{ atDesk: false }, 'on', { ask: false }, 'wait'],
  [{ atDesk: false }, 'off', {}, 'pass'],
  [{ atDesk: true }, 'off', {}, 'prompt'],
  [{ atDesk: true }, 'off', { ask: false }, 'wait'],
  [{ atDesk: true }, 'off', { ask: false, terminal: false }, 'deny'],
])('the question %j, with afk %s and the abilities %j, is handled by %s', (question, mode, abilities, handling) => {
  expect(handlingOf({ verdict: 'ask-remote', question }, mode, { ...ABLE, ...abilities })).toBe(handling);
});

it.each([
  ['a rule says so', { action: 'allow' }, {}, 'allow'],
  ['it has approvers', { action: 'allow' }, { approvers: [5] }, 'deny'],
  ['it has approvers, and would go to the terminal', { action: 'ask' }, { approvers: [5] }, 'deny'],
  ['a policy is broken', { action: 'allow' }, { problems: ['it does not parse'] }, 'deny'],
  ['it leaves the sandbox', { action: 'allow' }, { leavesSandbox: true }, 'deny'],
  ['the agent would not wait that long', { action: 'allow', milliseconds: 7_200_000 }, {}, 'wait'],
])('what a timeout does when %s', async (_, timeout, { approvers, problems = [], leavesSandbox }, action) => {
  const judged = await session()('ship', { leavesSandbox });
  const question = { approvers, timeout: { milliseconds: 1000, ...timeout } };
  const changed = { ...judged, policy: { ...judged.policy, problems }, decision: { ...judged.decision, question } };
  expect((await callRequest(changed, { claimId: 'a', auditId: 'a' })).onTimeout).toBe(action);
});

describe('a parked call', () => {
  const FIRST = { id: 'first', isFirst: true };
  const grant = { by: { via: 'cli', name: 'dev' }, until: Date.now() + 3_600_000 };

  async function parked(fields, policy?) {
    const judge = session(policy);
    const judged = await judge('ship');
    const [digest, effects] = [callDigest(judged.event), shownEffects(judged)];
    noteParkedCall(judged.event.session, { requestId: 'r', digest, effects, verdict: 'ask-remote', ...fields });
    return { judge, judged, left: () => parkedCalls(judged.event.session).length };
  }

  it.each([
    ['holds', { grant }, 'allow'],
    ['has run out', { grant: { ...grant, until: 1 } }, undefined],
    ['was for other effects', { grant, effects: 'other' }, undefined],
    ['also accepts edits, which takes a dialog', { grant: { ...grant, acceptEdits: true } }, 'pass'],
  ])('uses up an approval that %s', async (_, fields, result) => {
    const { judged, left } = await parked(fields);
    expect([(await meetParked(judged, FIRST, 'on'))?.kind, left()]).toEqual([result, 0]);
  });

  it('shares its approval with no other call, before or after using it', async () => {
    const { judge, judged, left } = await parked({ grant });
    const other = await judge('ship more');
    expect([await meetParked(other, FIRST, 'on'), left()]).toEqual([undefined, 1]);
    await meetParked(judged, FIRST, 'on');
    expect(carriedGrant(judged, FIRST.id)?.kind).toBe('allow');
    expect([await meetParked(other, FIRST, 'on'), carriedGrant(other, FIRST.id)]).toEqual([undefined, undefined]);
  });

  it('is denied by a rule, whoever approved it', async () => {
    const { judged } = await parked({ grant }, rules('action: deny, command: ship'));
    expect((await gate(judged.event)).kind).toBe('deny');
  });

  it.each([
    ['on', 'ask-remote', 0],
    ['off', 'ask-remote', 1],
    ['on', 'allow', 1],
  ])('with afk %s, after it was parked as %s, closes %i cards when it is made again', async (mode, verdict, closed) => {
    const { judged } = await parked({ verdict });
    vi.mocked(tell).mockClear();
    await meetParked(judged, FIRST, mode);
    expect(tell).toHaveBeenCalledTimes(closed);
  });
});
