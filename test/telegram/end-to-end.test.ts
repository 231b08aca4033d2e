import { expect, test } from 'vitest';
import { OWNER, STRANGER } from '../support/fake-telegram.ts';
import { gatewayWithPhone } from '../support/gateway.ts';
import { audit, bash, callTo, Session } from '../support/session.ts';
import { GROUP } from './phone.ts';

test('two calls of one turn each get their own card and their own answer', async () => {
  const { phone, headless, box } = await gatewayWithPhone();
  const replies = ['./first.sh', 'TOKEN=hunter2 ./second.sh'].map((command) => headless.gate(bash(command)));
  const [first, second] = [await phone.card('first.sh'), await phone.card('second.sh')];
  phone.reply(second, 'use pnpm');
  phone.tap(first, 'Approve');
  expect(await Promise.all(replies)).toMatchObject([
    { verdict: 'allow' },
    { verdict: 'deny', reason: expect.stringContaining('use pnpm') },
  ]);
  await phone.shows(first, 'Approved by Owner');
  phone.say('/log');
  await phone.message(/first\.sh.*second\.sh|second\.sh.*first\.sh/s);
  expect(JSON.stringify([phone.calls, await audit(box)])).not.toContain('hunter2');
  expect(phone.conflicts).toBe(0);
});

test('Allow All saves the rule that it showed, and Undo removes it', async () => {
  const { phone, headless, box } = await gatewayWithPhone();
  const reply = headless.gate(bash('npm run build -- --watch'));
  const card = await phone.card('npm run build');
  phone.tap(card, 'Allow All');
  expect((await phone.shows(card, 'Pattern')).text).toContain('npm run build *');
  phone.tap(card, 'Pattern');
  expect((await reply).verdict).toBe('allow');
  expect((await headless.gate(bash('npm run build'))).verdict).toBe('allow');
  phone.tap(await phone.shows(card, 'Undo'), 'Undo');
  await phone.shows(card, 'Rule removed');
  expect(box.exists('afk.policy.local.yaml') && box.read('afk.policy.local.yaml').includes('npm run build')).toBe(
    false,
  );
});

test('a question is answered from the phone', async () => {
  const { phone, terminal } = await gatewayWithPhone();
  const questions = [
    { question: 'Which?', header: 'Tool', options: [{ label: 'npm' }, { label: 'pnpm' }], multiSelect: false },
  ];
  const { reply } = await terminal.raise(callTo('AskUserQuestion', { questions }));
  phone.tap(await phone.card('Which?'), 'pnpm');
  expect((await reply).output.hookSpecificOutput.decision.updatedInput.answers).toEqual({ 'Which?': 'pnpm' });
});

test('a plan is sent back with guidance', async () => {
  const { phone, terminal } = await gatewayWithPhone();
  const { reply } = await terminal.raise(callTo('ExitPlanMode', { plan: '1. Rewrite everything' }));
  phone.reply(await phone.card('Rewrite everything'), 'smaller steps');
  expect(await reply).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('smaller steps') });
});

test('a reply continues its own session, among two in one folder', async () => {
  const { phone, terminal, box } = await gatewayWithPhone();
  const first = terminal.send('Stop', { last_assistant_message: 'First is done.' });
  const card = await phone.card('First is done.');
  const second = new Session(box).send('Stop', { last_assistant_message: 'Second is done.' });
  const later = await phone.card('Second is done.');
  phone.reply(card, 'now run the tests');
  phone.tap(later, 'Finish');
  expect(await first).toMatchObject({ code: 2, stderr: expect.stringContaining('now run the tests') });
  expect(await second).toMatchObject({ code: 0, stderr: '' });
});

test('an answer at the keyboard closes the card, and /off withdraws the next', async () => {
  const { phone, terminal } = await gatewayWithPhone();
  const call = bash('npm publish');
  await terminal.raise(call);
  const card = await phone.card('npm publish');
  await terminal.send('PostToolUse', { ...call, tool_response: {} });
  expect((await phone.shows(card, 'Answered at the keyboard')).buttons).toEqual([]);

  const { reply } = await terminal.raise(bash('./next.sh'));
  const next = await phone.card('next.sh');
  phone.say('/off');
  expect((await reply).verdict).toBe('none');
  await phone.shows(next, 'afk was switched off');
  await phone.message('afk is off');
});

test("in a group only a rule's approver allows it, and the log says who did", async () => {
  const { phone, headless, box } = await gatewayWithPhone('on', { telegram_user_ids: [STRANGER.id] }, GROUP);
  const reply = headless.gate(bash('deploy production'));
  const card = await phone.card('deploy production');
  expect(await phone.toast(phone.tap(card, 'Approve', STRANGER))).toContain('only its approvers');
  phone.tap(card, 'Approve', OWNER);
  expect((await reply).verdict).toBe('allow');
  expect(JSON.stringify(await audit(box))).toContain(`"id":${OWNER.id}`);
});
