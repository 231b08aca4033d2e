import { readdirSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { answerRequest } from '../../src/approval/answers.ts';
import { Approvals } from '../../src/approval/approvals.ts';
import type { Channel } from '../../src/approval/channel.ts';
import type { Ticket } from '../../src/approval/ticket.ts';
import { setMode } from '../../src/state/modes.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { ticketFor } from '../support/ticket.ts';

const DIALOG = { stage: 'dialog', terminal: 'showing' } as const;
const DEV = { via: 'cli', name: 'dev' } as const;

async function setUp(channel: Partial<Channel> = {}) {
  const box = sandbox();
  await setMode(box.home, 'on');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const approvals = new Approvals(box.home, () => {});
  const show = vi.fn(channel.show ?? (async () => ({ message: 1 })));
  approvals.use({ channel: { close: async () => {}, ...channel, show } as Channel });
  const ask = (ticket: Ticket) => {
    void approvals.ask(ticket, new AbortController().signal);
    return approvals.ledger.all().find(({ terms }) => terms.key === ticket.key);
  };
  return { box, approvals, show, ask };
}

it('gives up on a channel that is down, unless a dialog is open meanwhile', async () => {
  const { ask } = await setUp({ show: () => new Promise(() => {}), health: () => ({ ok: false, detail: 'offline' }) });
  const entries = [ask(ticketFor('a')), ask(ticketFor('b', 'session', DIALOG))];
  await vi.advanceTimersByTimeAsync(31_000);
  expect(entries.map((entry) => entry?.outcome)).toEqual([{ kind: 'undeliverable', why: 'offline' }, undefined]);
});

it('sends a prompt that the desk was holding as soon as afk goes on, and counts its timeout from then', async () => {
  const { box, approvals, show, ask } = await setUp();
  await setMode(box.home, 'off');
  const entry = ask(ticketFor('a', 'session', { ...DIALOG, holdFor: 600_000 }));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(show).not.toHaveBeenCalled();
  await setMode(box.home, 'on');
  approvals.modeChanged({});
  expect(show).toHaveBeenCalledOnce();
  expect(entry?.request.deadline).toBe(Date.now() + 3_600_000);
});

it('withdraws, after a restart, a request whose hook does not come back', async () => {
  const { box, ask } = await setUp();
  ask(ticketFor('a'));
  const { ledger } = new Approvals(box.home, () => {});
  await vi.advanceTimersByTimeAsync(17_000);
  expect(ledger.all()).toMatchObject([{ outcome: { kind: 'withdrawn', why: 'interrupted' } }]);
});

it.each([
  ['another command', 'b', 'session', 0],
  ['another session', 'a', 'other', 0],
  ['a dialog much later', 'a', 'session', 120_000],
])('does not carry an approval over to %s', async (_, command, sessionId, delay) => {
  const { approvals, ask } = await setUp();
  await answerRequest(approvals, `${ask(ticketFor('a'))?.request.id}`, { kind: 'approve' }, DEV);
  await vi.advanceTimersByTimeAsync(delay);
  ask(ticketFor(command, sessionId, DIALOG));
  expect(approvals.ledger.open()).toHaveLength(1);
});

it.each([{ kind: 'instruction', text: 'go' }, { kind: 'hand-back' }, { kind: 'allow-all', scope: 'exact' }] as const)(
  'keeps a call waiting after an answer that it does not take: %o',
  async (answer) => {
    const { approvals, ask } = await setUp();
    const result = await answerRequest(approvals, `${ask(ticketFor('a'))?.request.id}`, answer, DEV);
    expect([result.status, approvals.ledger.open().length]).toEqual(['refused', 1]);
  },
);

it('keeps only the latest ended requests', async () => {
  const { box, approvals, ask } = await setUp();
  for (let count = 0; count < 320; count++) {
    await answerRequest(approvals, `${ask(ticketFor('a'))?.request.id}`, { kind: 'deny' }, DEV);
  }
  expect([approvals.ledger.all().length, readdirSync(box.path('~/.afk/run/requests')).length]).toEqual([300, 300]);
});
