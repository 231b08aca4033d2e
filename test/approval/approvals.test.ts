import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Approvals } from '../../src/approval/approvals.ts';
import type { Channel } from '../../src/approval/channel.ts';
import { outcomeOf } from '../../src/approval/outcome.ts';
import type { Request } from '../../src/approval/request.ts';
import { setMode } from '../../src/state/modes.ts';
import { bash, DIALOG, HEADLESS_GATE, offerOf, origin } from '../support/requests.ts';
import { sandbox } from '../support/test-sandbox.ts';

const DEV = { via: 'cli', name: 'dev' };
const LOCAL = 'afk.policy.local.yaml';
const atGate = (command: string, fields = {}) => bash(command, { ...HEADLESS_GATE, ...fields });

async function setUp(channel: Partial<Channel> = {}) {
  const box = sandbox();
  await setMode(box.home, 'on');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const approvals = new Approvals(box.home, () => {});
  const show = vi.fn(channel.show ?? (async () => ({ message: 1 })));
  approvals.use({ channel: { update: async () => {}, ...channel, show } as Channel });
  const ask = (request: Request) => {
    void approvals.ask(request, undefined, new AbortController().signal);
    return request.id;
  };
  return { box, approvals, show, ask, outcome: (id: string) => outcomeOf(approvals.store.get(id) as Request) };
}

it('gives up on a channel that is down, unless a dialog is open meanwhile', async () => {
  const { ask, outcome } = await setUp({
    show: () => new Promise(() => {}),
    health: () => ({ ok: false, detail: 'offline' }),
  });
  const ids = [ask(atGate('a')), ask(bash('b'))];
  await vi.advanceTimersByTimeAsync(31_000);
  expect(ids.map(outcome)).toEqual([{ kind: 'undeliverable', why: 'offline' }, undefined]);
});

it('sends a prompt that the desk was holding as soon as afk goes on, and counts its timeout from then', async () => {
  const { box, approvals, show, ask } = await setUp();
  await setMode(box.home, 'off');
  const id = ask(bash('a', { state: { kind: 'held', until: Date.now() + 600_000 } }));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(show).not.toHaveBeenCalled();
  expect(await approvals.answer(id, { kind: 'approve' }, DEV)).toEqual({ status: 'unknown' });
  await setMode(box.home, 'on');
  approvals.modeChanged({});
  expect(show).toHaveBeenCalledOnce();
  expect(approvals.store.get(id)?.deadline).toBe(Date.now() + 3_600_000);
});

it('withdraws a request that arrives after afk was switched off', async () => {
  const { box, ask, outcome } = await setUp();
  await setMode(box.home, 'off');
  expect(outcome(ask(atGate('a')))).toEqual({ kind: 'withdrawn', why: 'switched-off' });
});

it('withdraws, after a restart, a request whose hook does not come back', async () => {
  const { box, ask } = await setUp();
  ask(atGate('a'));
  const { store } = new Approvals(box.home, () => {});
  await vi.advanceTimersByTimeAsync(17_000);
  expect(store.all().map(outcomeOf)).toEqual([{ kind: 'withdrawn', why: 'interrupted' }]);
});

it('allows on timeout only once the channel has heard past the deadline, and a late Deny still wins', async () => {
  let heardUntil = 0;
  const { approvals, ask, outcome } = await setUp({ heardAll: (_, until) => heardUntil >= until });
  const ids = ['denied', 'silent'].map((name) =>
    ask(atGate(name, { onTimeout: 'allow', deadline: Date.now() + 10_000 })),
  );
  await vi.advanceTimersByTimeAsync(9000);
  heardUntil = Date.now();
  await vi.advanceTimersByTimeAsync(4000);
  expect(ids.map(outcome)).toEqual([undefined, undefined]);
  await approvals.answer(ids[0], { kind: 'deny' }, DEV);
  heardUntil = Date.now();
  await vi.advanceTimersByTimeAsync(100);
  expect(ids.map(outcome)).toMatchObject([{ answer: { kind: 'deny' } }, { kind: 'timed-out', action: 'allow' }]);
});

it.each([
  ['the same call', 'a', {}, 0, 'approve', 0],
  ['another command', 'b', {}, 0, 'approve', 1],
  ['another session', 'a', { origin: origin('other') }, 0, 'approve', 1],
  ['another call with the same input', 'a', { subject: { ...bash('a').subject, callId: 'toolu_2' } }, 0, 'approve', 1],
  ['another call at the gate', 'a', HEADLESS_GATE, 0, 'approve', 1],
  ['a dialog much later', 'a', {}, 120_000, 'approve', 1],
  ['a call that was denied', 'a', {}, 0, 'deny', 1],
])('after an answer at the gate, a dialog for %s', async (_, command, fields, delay, kind, waiting) => {
  const { approvals, ask } = await setUp();
  await approvals.answer(ask(atGate('a')), { kind } as never, DEV);
  await vi.advanceTimersByTimeAsync(delay);
  ask(bash(command, { ...DIALOG, ...fields }));
  expect(approvals.store.waiting()).toHaveLength(waiting);
});

it('carries an approval over to one dialog only', async () => {
  const { approvals, ask } = await setUp();
  await approvals.answer(ask(atGate('a')), { kind: 'approve' }, DEV);
  ask(bash('a'));
  ask(bash('a'));
  expect(approvals.store.waiting()).toHaveLength(1);
});

it.each([{ kind: 'instruction', text: 'go' }, { kind: 'hand-back' }, { kind: 'allow-all', scope: 'pattern' }] as const)(
  'keeps a call waiting after an answer that it does not take: %o',
  async (answer) => {
    const { approvals, ask } = await setUp();
    const result = await approvals.answer(ask(atGate('a', { learning: offerOf({ exact: 'a' }) })), answer, DEV);
    expect([result.status, approvals.store.waiting().length]).toEqual(['refused', 1]);
  },
);

it('keeps only the latest ended requests', async () => {
  const { box, approvals, ask } = await setUp();
  for (let count = 0; count < 320; count++) await approvals.answer(ask(atGate('a')), { kind: 'deny' }, DEV);
  expect([approvals.store.all().length, readdirSync(box.path('~/.afk/run/requests')).length]).toEqual([300, 300]);
});

it('under any interleaving of answers, timeouts and restarts, a request ends once and a loser saves nothing', async () => {
  const box = sandbox();
  await setMode(box.home, 'on');
  const steps = fc.constantFrom(
    'approve',
    'deny',
    'allow-all',
    'allow-all',
    'timeout',
    'hang-up',
    'restart',
    'yield',
    'wait',
  );
  let serial = 0;
  const property = fc.asyncProperty(fc.array(steps, { minLength: 1, maxLength: 6 }), async (script) => {
    const tool = `tool${++serial}x`;
    const request = atGate(tool, {
      origin: { ...origin(), startDir: box.project },
      learning: offerOf({ exact: tool }),
    });
    const told = [];
    const results = [];
    let [approvals, hook] = [undefined as Approvals, new AbortController()];
    const start = () => {
      [approvals, hook] = [new Approvals(box.home, () => {}), new AbortController()];
      void approvals.ask(request, undefined, hook.signal).then((outcome) => told.push(outcome));
    };
    start();
    for (const step of [...script, 'deny']) {
      if (step === 'hang-up') hook.abort();
      else if (step === 'yield') await Promise.resolve();
      else if (step === 'wait') await new Promise((resume) => setTimeout(resume, 5));
      else if (step === 'restart') await approvals.suspend().then(start);
      else if (step === 'timeout') {
        const clock = vi.spyOn(Date, 'now').mockReturnValueOnce(request.deadline);
        approvals.apply(request.id, { kind: 'tick' });
        clock.mockRestore();
      } else
        results.push(
          approvals.answer(request.id, { kind: step, ...(step === 'allow-all' && { scope: 'exact' }) } as never, DEV),
        );
    }
    const accepted = (await Promise.all(results)).filter(({ status }) => status === 'accepted');
    await approvals.suspend();
    const outcome = outcomeOf(approvals.store.get(request.id) as Request);
    const logged = box
      .read('~/.afk/audit.jsonl')
      .split('\n')
      .filter((line) => line.includes(`${request.subject?.auditId}`));
    const isSaved = box.exists(LOCAL) && box.read(LOCAL).includes(tool);
    expect([logged.length, accepted.length]).toEqual([1, outcome?.kind === 'answered' ? 1 : 0]);
    expect(isSaved).toBe(outcome?.kind === 'answered' && outcome.answer.kind === 'allow-all');
    for (const each of told) expect(each).toEqual(outcome);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

it('finishes saving a rule that the daemon before it died over', async () => {
  const box = sandbox();
  const state = { kind: 'saving', since: 0, scope: 'exact', by: DEV };
  const request = atGate('a', { origin: { ...origin(), home: box.home, startDir: box.project }, state });
  box.write(`~/.afk/run/requests/${request.id}.json`, { version: 1, ...request });
  const approvals = new Approvals(box.home, () => {});
  expect(await approvals.answer(request.id, { kind: 'deny' }, DEV)).toMatchObject({
    outcome: { answer: { kind: 'allow-all' } },
  });
  expect(box.read(LOCAL)).toContain('command: exact');
  await approvals.suspend();
});
