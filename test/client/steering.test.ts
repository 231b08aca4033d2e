import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { auditOf, away, DIALOG } from './harness.ts';
import { bash, type Call } from './scripted-model.ts';

const RECOMMENDED = 'version: 1\nextends: [afk:recommended]\n';
const write = (file_path: string): Call => ({ tool: 'Write', input: { file_path, content: 'x' } });
const requestsOn = (phone) => phone.messages.filter(({ text }) => text.includes('wants to'));

/** A reply that the model holds back until `release` is called. */
function heldBack(call: Call) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { step: () => released.then(() => call), release };
}

/** A session in the middle of its turn, which has made one call and is about to make another. */
async function working(...rest: string[]) {
  const { step, release } = heldBack(bash('touch allowed-2'));
  const { box, phone, model } = await away([bash('touch allowed-1'), step, ...rest]);
  const terminal = box.open(['go'], { tmux: false });
  await until(() => box.exists('allowed-1') && phone.calls.some(({ method }) => method === 'setMyCommands'));
  return { box, phone, model, terminal, release };
}

test('an edit under acceptEdits raises no card, and a written ask still does', async () => {
  const policy = 'version: 1\nrules:\n  - { action: ask-remote, write: careful.txt }\n';
  const { box, phone } = await away([write('notes.txt'), write('careful.txt')], { policy });
  box.open(['go'], { mode: 'acceptEdits' });
  await phone.card('careful.txt');
  expect([box.exists('notes.txt'), box.exists('careful.txt'), requestsOn(phone).length]).toEqual([true, false, 1]);
});

test('"Yes, and don\'t ask again" at the desk still holds when away', async () => {
  const { box, phone } = await away([bash('git tag one'), 'First.', bash('git tag two'), 'Second.']);
  box.git('commit', '--allow-empty', '-m', 'first');
  await box.afk(['off']);
  const terminal = box.open();
  await terminal.press('2', 'ask again');
  await terminal.shows('First.');
  await box.afk(['on']);
  await terminal.type('once more');
  await terminal.shows('Second.');
  expect([box.git('tag'), requestsOn(phone)]).toEqual(['one\ntwo\n', []]);
});

test.each(['terminal', 'headless'])('a folder from --add-dir is not outside (%s)', async (kind) => {
  const { box, phone, model } = await away([], { policy: RECOMMENDED });
  box.write('~/lib/index.js', '');
  // Claude Code writes its transcript a moment after it has asked the model, and no real model answers faster.
  model.script = [() => sleep(1000, write(box.path('~/lib/new.js'))), write(box.path('~/other/new.js'))];
  if (kind === 'headless') box.launch('claude', ['-p', 'go', '--add-dir', '../lib']);
  else {
    const terminal = box.open(['--add-dir', '../lib', '--', 'go']);
    await terminal.press('Down', '❯ No, exit');
    await terminal.press('Enter', 'Yes, add it');
  }
  expect((await phone.card('new.js')).text).toMatch(/other\/new\.js.*outside the project/s);
  expect(box.exists('~/lib/new.js')).toBe(true);
});

test('a message to a busy session arrives with its next call', async () => {
  const { phone, model, terminal, release } = await working('Noted.');
  phone.say('leave the lockfile alone');
  await phone.message('with its next call');
  release();
  await terminal.shows('Noted.');
  expect(model.heard).toContain('leave the lockfile alone');
});

test('/pause holds the next call until /resume', async () => {
  const { box, phone, terminal, release } = await working('Went on.');
  phone.say('/pause');
  await phone.message('Paused');
  release();
  await sleep(3000);
  expect(box.exists('allowed-2')).toBe(false);
  phone.say('/resume');
  await terminal.shows('Went on.');
  expect(box.exists('allowed-2')).toBe(true);
});

test('/stop ends the turn, and a reply then starts another', { timeout: 150_000 }, async () => {
  const { box, phone, model, terminal, release } = await working('Started over.');
  phone.say('/stop');
  const stopping = await phone.message('Stopping');
  release();
  await terminal.shows('stopped this turn from the phone');
  await sleep(1000);
  expect([box.exists('allowed-2'), model.requests.length]).toEqual([false, 2]);
  phone.reply(stopping, 'try the other way');
  // Claude Code reports nothing of such a session until it has been idle for a minute.
  await until(() => model.heard.includes('try the other way'), 100_000);
});

test('a reply after an API error starts the next turn', async () => {
  const error = { type: 'rate_limit_error', message: 'You have reached your usage limit' };
  const { box, phone, model } = await away([{ status: 429, error }, 'Back at work.']);
  const terminal = box.open(['go'], { tmux: false });
  phone.reply(await phone.card('stopped on an error'), 'the limit has reset');
  await terminal.shows('Back at work.');
  expect(model.heard).toContain('the limit has reset');
});

test('a call that auto mode refused runs after an approval from the phone', async () => {
  const policy = 'version: 1\ndefaults: { unmatched: pass }\n';
  const { box, phone, model } = await away([], { policy });
  box.write('job.sh', 'touch ran\n');
  const { step, release } = heldBack(bash('sh job.sh'));
  model.script = [bash('sh job.sh'), step, 'It ran.'];
  const run = box.print(['--permission-mode', 'auto']);
  const card = await phone.card('Auto mode refused it');
  expect(box.exists('ran')).toBe(false);
  phone.tap(await phone.shows(card, 'Parked.'), 'Approve');
  await phone.shows(card, 'Approved by');
  release();
  expect([(await run).result, box.exists('ran')]).toEqual(['It ran.', true]);
});

test('a Yes at the keyboard closes the card while the call still runs', async () => {
  const { box, phone } = await away([bash('touch asked && sleep 60')]);
  const terminal = box.open();
  const card = await phone.card('sleep 60');
  const stale = { ...card };
  await terminal.press('Enter', DIALOG);
  expect(await phone.toast(phone.tap(stale, 'Deny'))).toContain('Answered at the keyboard');
  expect((await auditOf(box))[0].answer.how).toBe('keyboard');
});
