import { expect, test } from 'vitest';
import { OWNER } from '../support/fake-telegram.ts';
import { gatewayWithPhone } from '../support/gateway.ts';
import { bash as shellCall } from '../support/session.ts';
import { bash, GROUP, phone } from '../telegram/phone.ts';

const ANN = { id: 11, first_name: 'Ann' };
const BOB = { id: 22, first_name: 'Bob' };
const LEAD = { id: 33, first_name: 'Lead' };

function engineer({ id, first_name }) {
  const name = first_name.toLowerCase();
  return phone({
    chat: GROUP,
    config: { telegram_user_ids: [id, LEAD.id], machine_name: `${name}@laptop` },
    before(telegram) {
      telegram.bot = { ...telegram.bot, id: 7_000_000_000 + id, username: `${name}_afk_bot` };
    },
  });
}

/** Two bots that both get every message of one group, as administrators do. */
async function group() {
  const [ann, bob] = [await engineer(ANN), await engineer(BOB)];
  const say = (text, from, extra = {}) => {
    for (const { telegram } of [ann, bob]) telegram.say(text, { from, extra });
  };
  /** Updates are handled in order, so once both have answered this, they have dealt with all before it. */
  const settled = async () => {
    say('/help', LEAD);
    await Promise.all([ann, bob].map(({ telegram }) => telegram.message('Tap a button')));
  };
  return { ann, bob, say, settled };
}

test('a card says whose machine it comes from, and a reply reaches only that one', async () => {
  const { ann, bob, say, settled } = await group();
  const [anns, bobs] = [await ann.show(bash('ship')), await bob.show(bash('ship'))];
  expect(anns.text).toMatch(/^\S+ · ann@laptop · /);
  expect(bobs.text).toMatch(/^\S+ · bob@laptop · /);
  // The two cards have the same message id, so only the sender tells them apart.
  expect(anns.id).toBe(bobs.id);
  const toAnns = { reply_to_message: ann.telegram.wire(anns) };
  say('yes', LEAD, toAnns);
  say('/off', LEAD, toAnns);
  await settled();
  expect([ann.answers.length, ann.inbox.mode()]).toEqual([1, 'off']);
  expect([bob.answers.length, bob.inbox.mode(), bob.telegram.messages.length]).toEqual([0, 'on', 2]);
  expect((await ann.telegram.shows(anns, 'Lead')).text).toContain('ann@laptop');
});

test.each([
  ['/off@ann_afk_bot', LEAD, ['off', 'on'], 0],
  ['/off@Ann_AFK_bot', ANN, ['off', 'on'], 0],
  ['/off', LEAD, ['on', 'on'], 1],
  ['/off', ANN, ['on', 'on'], 0],
  ['/status', ANN, ['on', 'on'], 0],
  ['/off@bob_afk_bot', ANN, ['on', 'on'], 1],
])('%s from %j', async (text, from, modes, repliesOfBobs) => {
  const { ann, bob, say, settled } = await group();
  say(text, from);
  await settled();
  expect([ann.inbox.mode(), bob.inbox.mode()]).toEqual(modes);
  expect(bob.telegram.messages).toHaveLength(repliesOfBobs + 1);
});

test('a card in a private chat names no machine', async () => {
  const { show } = await phone({ config: { machine_name: 'ann@laptop' } });
  expect((await show(bash('ship'))).text).not.toContain('laptop');
});

test('a card names its approvers, and only they can allow the call', async () => {
  const { box, phone: telegram, headless } = await gatewayWithPhone('on', { telegram_user_ids: [OWNER.id] }, GROUP);
  box.write(
    '~/.afk/afk.policy.yaml',
    'rules: [{ action: ask, command: migrate, approvers: [{ "Ann <DBA>": 11 }, 22] }]',
  );
  const reply = headless.gate(shellCall('migrate'));
  const card = await telegram.card('Ann <DBA> (11), 22');
  expect(await telegram.toast(telegram.tap(card, 'Approve'))).toContain('Ann <DBA> (11)');
  telegram.tap(card, 'Approve', ANN);
  expect((await reply).verdict).toBe('allow');
});
