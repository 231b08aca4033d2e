import { describe, expect, test } from 'vitest';
import { OWNER, STRANGER } from '../support/fake-telegram.ts';
import { until } from '../support/sandbox.ts';
import { bash, followUp, GROUP, labels, offerOf, origin, phone, plan, questions } from './phone.ts';

describe('a tap', () => {
  test.each([
    ['Approve', 'approve', 'Approved by Owner'],
    ['Deny', 'deny', 'Denied by Owner'],
    ['Ask Claude UI', 'hand-back', 'Left to the terminal by Owner'],
  ])('on %s answers and closes the card', async (label, kind, ending) => {
    const { telegram, show, answers } = await phone();
    const card = await show(bash('npm publish', { terminal: 'later' }));
    expect(await telegram.toast(telegram.tap(card, label))).toBe(ending);
    expect(answers).toMatchObject([{ answer: { kind }, by: { via: 'telegram', id: OWNER.id } }]);
    expect((await telegram.shows(card, ending)).buttons).toEqual([]);
  });

  test('counts while every call to Telegram but the poll hangs', async () => {
    const { telegram, show, answer } = await phone();
    const cards = [await show(bash('a')), await show(bash('b'))];
    for (const method of ['answerCallbackQuery', 'editMessageText']) telegram.fail(method, 'hang', 9);
    telegram.tap(cards[0], 'Approve');
    await answer(1);
    telegram.tap(cards[1], 'Deny');
    expect(await answer(2)).toEqual({ kind: 'deny' });
  });

  test('after the timeout says what happened instead', async () => {
    const { telegram, show, end, answers } = await phone();
    const request = bash('ls');
    const stale = { ...(await show(request)) };
    await end(request, { kind: 'timed-out', action: 'deny' });
    expect(await telegram.toast(telegram.tap(stale, 'Approve'))).toBe('Expired. Timed out: denied');
    expect(answers).toEqual([]);
  });

  test('that is repeated changes nothing', async () => {
    const { telegram, show } = await phone();
    const card = await show(bash('ls'));
    const [, second] = [telegram.tap(card, 'Deny'), telegram.tap(card, 'Approve')];
    expect(await telegram.toast(second)).toBe('Already settled. Denied by Owner');
  });

  test.each([
    ['approve nothing', 'has expired'],
    ['constructor ID', 'does not belong'],
    ['session ID', 'does not belong'],
    ['pick ID 0 0', 'does not belong'],
  ])('with the data `%s` answers nothing', async (data, toast) => {
    const { telegram, show, answers } = await phone();
    const request = bash('ls', { learning: offerOf({ exact: 'rule' }) });
    const card = { ...(await show(request)), buttons: [{ text: 'x', callback_data: data.replace('ID', request.id) }] };
    expect(await telegram.toast(telegram.tap(card, 'x'))).toContain(toast);
    expect(answers).toEqual([]);
  });

  test('works on a card sent before a restart', async () => {
    const { telegram, show, restart } = await phone();
    const card = await show(bash('ls'));
    await restart();
    telegram.tap(card, 'Approve');
    expect((await telegram.shows(card, 'Approved by Owner')).text).toContain('ls');
  });
});

test('a later outcome corrects the card', async () => {
  const { telegram, show, end, approvals } = await phone();
  const request = bash('ls');
  const card = await show(request);
  end(request, { kind: 'timed-out', action: 'deny' });
  approvals.follow({ kind: 'calls-done', sessionId: origin().sessionId, callIds: ['toolu_1'], ran: true, time: 0 });
  expect((await telegram.shows(card, 'it ran')).text).toMatch(/Answered at the keyboard: it ran$/);
});

test('Allow All shows the rules, saves the chosen one and can be undone', async () => {
  const { telegram, show, answers, answer, box } = await phone();
  const request = bash('npm run build');
  const card = await show(request);
  telegram.tap(card, 'Allow All');
  await telegram.shows(card, 'command: pattern *');
  expect(labels(card)).toEqual(['Exact', 'Pattern', 'Session', 'Back']);
  expect(answers).toEqual([]);
  telegram.tap(card, 'Back');
  telegram.tap(await telegram.shows(card, 'Allow All'), 'Allow All');
  telegram.tap(await telegram.shows(card, 'Pattern'), 'Pattern');
  expect(await answer()).toEqual({ kind: 'allow-all', scope: 'pattern' });
  expect(box.read('afk.policy.local.yaml')).toContain('pattern *');
  telegram.tap(await telegram.shows(card, 'Undo'), 'Undo');
  expect((await telegram.shows(card, 'Rule removed by Owner')).buttons).toEqual([]);
  expect(box.read('afk.policy.local.yaml')).not.toContain('pattern *');
});

describe('a reply', () => {
  test.each([
    ['yes', { kind: 'approve' }],
    [' Y ', { kind: 'approve' }],
    ['No.', { kind: 'deny' }],
    ['N', { kind: 'deny' }],
    ['ALL', { kind: 'allow-all', scope: 'session' }],
    ['Ok, go ahead 👍', { kind: 'approve' }],
    ['no, use pnpm', { kind: 'deny', guidance: 'no, use pnpm' }],
    ['/tmp is the wrong place', { kind: 'deny', guidance: '/tmp is the wrong place' }],
  ])('of `%s` answers its own card', async (text, wanted) => {
    const { telegram, show, answer, answers } = await phone();
    const request = bash('first');
    const card = await show(request);
    await show(bash('second'));
    telegram.reply(card, text);
    expect(await answer()).toEqual(wanted);
    expect(answers[0].id).toBe(request.id);
  });

  test.each([
    ['all', { learning: { refused: 'it is opaque' } }, {}, 'No Allow All: it is opaque'],
    ['all', { learning: offerOf({ exact: 'rule' }) }, {}, 'now shows the rule'],
    ['yes', {}, { age: 600_000 }, 'Ignored: this message is older'],
    ['yes', {}, { age: 30_000 }, 'older than its request'],
    ['yes', {}, { extra: { text: undefined, voice: {} } }, 'only text'],
  ])('of `%s` leaves the request waiting, and says why %#', async (text, fields, speech, why) => {
    const { telegram, show, answers } = await phone();
    telegram.reply(await show(bash('ls', fields)), text, speech);
    await telegram.message(why);
    expect(answers).toEqual([]);
  });

  test('to a finished card does not become an instruction', async () => {
    const { telegram, show, end, answers } = await phone();
    const request = bash('ls');
    const card = await show(request);
    await end(request, { kind: 'keyboard' });
    await show(followUp('Done.'));
    telegram.reply(card, 'yes');
    await telegram.message('Already settled. Answered at the keyboard');
    expect(answers).toEqual([]);
  });

  test('goes to its own session, among two in one folder', async () => {
    const { telegram, show, answer, answers } = await phone();
    const first = followUp('First is done.', 'aaaaaaaa');
    const card = await show(first);
    await show(followUp('Second is done.', 'bbbbbbbb'));
    telegram.reply(card, 'yes');
    expect(await answer()).toEqual({ kind: 'instruction', text: 'yes' });
    expect(answers[0].id).toBe(first.id);
  });

  test("to a notice instructs that notice's session", async () => {
    const { telegram, show, channel, answer, answers } = await phone();
    channel.notify({ kind: 'failure', error: 'rate_limit', origin: origin('aaaaaaaa-1') });
    const notice = await telegram.message('rate_limit');
    const own = followUp('Done.', 'aaaaaaaa-1');
    await show(own);
    await show(followUp('Done.', 'bbbbbbbb-1'));
    telegram.reply(notice, 'try again');
    await answer();
    expect(answers[0].id).toBe(own.id);
  });
});

describe('a plain message', () => {
  test('goes to the session that wrote last, and never on to an older one', async () => {
    const { telegram, show, answers } = await phone();
    await show(followUp('First.', 'aaaaaaaa'));
    const latest = followUp('Second.', 'bbbbbbbb');
    await show(latest);
    telegram.say('run the tests');
    telegram.say('and lint');
    await telegram.message('Nothing was sent');
    expect(answers).toMatchObject([{ id: latest.id, answer: { kind: 'instruction', text: 'run the tests' } }]);
  });

  test.each([
    [false, 1],
    [true, 2],
  ])('approves nothing with answer_without_reply %s and %i waiting', async (answer_without_reply, count) => {
    const { telegram, show, answers } = await phone({ config: { answer_without_reply } });
    for (let index = 0; index < count; index++) await show(bash('ls'));
    telegram.say('yes');
    await telegram.message('reply to it');
    expect(answers).toEqual([]);
  });

  test('answers the only card with answer_without_reply', async () => {
    const { telegram, show, answer } = await phone({ config: { answer_without_reply: true } });
    await show(bash('ls'));
    telegram.say('yes');
    expect(await answer()).toEqual({ kind: 'approve' });
  });

  test('from before the card is not its instruction', async () => {
    const { telegram, show, answers } = await phone();
    await show(followUp('Done.'));
    telegram.say('deploy', { age: 20_000 });
    await telegram.message('Nothing was sent');
    expect(answers).toEqual([]);
  });
});

test('questions take one choice, several, and free text', async () => {
  const { telegram, show, answer } = await phone();
  const options = [{ label: 'Red', description: 'Warm' }, { label: 'Green' }, { label: 'Blue' }];
  const card = await show(
    questions(
      { question: 'One?', options },
      { question: 'Many?', options, multiSelect: true },
      { question: 'Own?', options },
    ),
  );
  expect(card.text).toContain('Red: Warm');
  const first = { ...card };
  telegram.tap(card, 'Green');
  await telegram.shows(card, 'Many?');
  expect(await telegram.toast(telegram.tap(first, 'Red'))).toContain('not the current question');
  expect(await telegram.toast(telegram.tap(card, 'Done'))).toContain('at least one');
  for (const label of ['Blue', 'Green', 'Red']) telegram.tap(card, label);
  telegram.tap(await telegram.shows(card, '✓ Green'), '✓ Green');
  telegram.tap(card, 'Done');
  telegram.reply(await telegram.shows(card, 'Own?'), 'no');
  expect(await answer()).toEqual({
    kind: 'choices',
    chosen: [{ picked: [1] }, { picked: [0, 2] }, { picked: [], text: 'no' }],
  });
  await telegram.shows(card, '→ Red, Blue');
});

test.each([
  [plan('1. Do it'), 'Approve', { kind: 'approve' }],
  [plan('1. Do it'), 'Approve and accept edits', { kind: 'approve', acceptEdits: true }],
  [followUp('Done.'), 'Continue', { kind: 'instruction', text: 'Continue.' }],
  [followUp('Done.'), 'Finish', { kind: 'hand-back' }],
  [followUp('', 'a', { after: 'start' }), 'Continue', { kind: 'hand-back' }],
])('plans and follow-ups %#: $1', async (request, label, wanted) => {
  const { telegram, show, answer } = await phone();
  telegram.tap(await show(request), label);
  expect(await answer()).toEqual(wanted);
});

describe('in a group', () => {
  const team = (config = {}) => phone({ chat: GROUP, config: { telegram_user_ids: [OWNER.id], ...config } });

  test('only listed users answer', async () => {
    const { telegram, show, answers } = await team();
    const card = await show(bash('ls'));
    expect(await telegram.toast(telegram.tap(card, 'Approve', STRANGER))).toContain('Your id, 777');
    telegram.reply(card, 'yes', { from: STRANGER });
    telegram.reply(card, 'yes', { extra: { sender_chat: { id: GROUP } } });
    telegram.say('/off', { from: STRANGER });
    await telegram.toast(telegram.tap(card, 'Deny'));
    expect(answers).toMatchObject([{ answer: { kind: 'deny' }, by: { id: OWNER.id } }]);
  });

  test("a rule's approver answers that rule's requests", async () => {
    const { telegram, show, answer, answers } = await team();
    telegram.tap(await show(bash('ls', { approvers: [STRANGER.id], approversTrusted: true })), 'Approve', STRANGER);
    await answer();
    expect(answers[0].by.id).toBe(STRANGER.id);
  });

  test('an approver whom the repository named, and who waits for trust, is not let in', async () => {
    const { telegram, show, answers } = await team();
    const card = await show(bash('ls', { approvers: [STRANGER.id, OWNER.id] }));
    expect(await telegram.toast(telegram.tap(card, 'Approve', STRANGER))).toContain('Your id, 777');
    expect(answers).toEqual([]);
    await expect(show(bash('ls', { approvers: [STRANGER.id] }))).rejects.toThrow('waits for `afk trust`');
  });

  test('a card from before the group became a supergroup still takes a tap', async () => {
    const { telegram, show, answer } = await phone({ chat: -55, config: { telegram_user_ids: [OWNER.id] } });
    const old = await show(bash('old'));
    telegram.migrate(GROUP);
    expect((await show(bash('new'))).chat).toBe(GROUP);
    telegram.tap(old, 'Approve');
    expect(await answer()).toEqual({ kind: 'approve' });
  });

  test('talk among people is no instruction', async () => {
    const { telegram, show, answers, inbox } = await team();
    await show(followUp('Done.'));
    await until(() => telegram.commands.length > 0);
    telegram.say('lunch?');
    telegram.say('/off@other_bot');
    telegram.say('/status@afk_test_bot');
    await telegram.message('1 request waiting');
    expect([answers, inbox.mode()]).toEqual([[], 'on']);
  });

  test('with nobody listed, a request is refused and the health says why', async () => {
    const { show, channel } = await team({ telegram_user_ids: [] });
    await expect(show(bash('ls'))).rejects.toThrow('telegram_user_ids');
    expect(channel.health().ok).toBe(false);
  });

  test('a project goes to its mapped topic, or to the chat when that is gone', async () => {
    const { telegram, show, answer } = await team({ telegram_topics: { shop: 12, '/srv/old': 13 } });
    telegram.chats.set(GROUP, { topics: new Map([[12, 'shop']]) });
    const card = await show(bash('ls'));
    expect(card.thread).toBe(12);
    expect((await show(bash('ls', { origin: origin('b', '/srv/old') }))).thread).toBeUndefined();
    telegram.reply(card, 'yes');
    expect(await answer()).toEqual({ kind: 'approve' });
  });

  test('one topic is opened for each project, and remembered', async () => {
    const { telegram, show, restart } = await team({ telegram_topics: true });
    const topics = new Map();
    telegram.chats.set(GROUP, { topics });
    const cards = await Promise.all([show(bash('a')), show(bash('b'))]);
    await restart();
    cards.push(await show(bash('c')));
    expect([...topics.values()]).toEqual(['shop']);
    expect(cards.map(({ thread }) => topics.get(thread))).toEqual(['shop', 'shop', 'shop']);
  });

  test('cards still arrive where topics cannot be opened', async () => {
    const { show } = await team({ telegram_topics: true });
    expect((await show(bash('ls'))).thread).toBeUndefined();
  });
});

test('a request fails at once when the private chat is none of its approvers', async () => {
  const { show } = await phone();
  await expect(show(bash('ls', { approvers: [STRANGER.id], approversTrusted: true }))).rejects.toThrow('private chat');
});

test('another chat is not heard, even from the paired user', async () => {
  const { telegram, show, answers, inbox } = await phone();
  const card = await show(bash('ls'));
  telegram.say('/off', { chat: GROUP });
  expect(await telegram.toast(telegram.tap({ ...card, chat: GROUP }, 'Approve'))).toContain('not paired');
  expect([answers, inbox.mode(), telegram.messages.length]).toEqual([[], 'on', 1]);
});

test.each([
  ['/status', '1 session, 1 request waiting'],
  ['/pending', /1s ago\nnpm publish/],
  ['/sessions', 'on, last seen'],
  ['/off', 'afk is off'],
  ['/readonly', 'afk is readonly'],
  ['/on', 'afk is on'],
  ['/log 3', 'The log is empty'],
  ['/help', '/sessions'],
  ['/nonsense', '/sessions'],
])('the bot answers %s', async (command, wanted) => {
  const { telegram, show } = await phone();
  await show(bash('npm publish'));
  telegram.say(command);
  expect((await until(() => telegram.messages[1])).text).toMatch(wanted);
});
