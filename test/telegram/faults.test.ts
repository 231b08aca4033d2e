import { afterEach, describe, expect, test, vi } from 'vitest';
import { cardOf } from '../../src/approval/card/card.ts';
import { sha256 } from '../../src/text/sha256.ts';
import { type FakeTelegram, type Fault, OWNER } from '../support/fake-telegram.ts';
import { until } from '../support/sandbox.ts';
import { bash, followUp, GROUP, origin, phone } from './phone.ts';

afterEach(() => vi.useRealTimers());

const FLOOD = { code: 429, parameters: { retry_after: 1 } };
const BLOCKED = { code: 403, description: 'Forbidden: bot was blocked by the user' };

describe('a card', () => {
  test.each<[Fault]>([[{ code: 500 }], ['reset'], ['not-json']])('arrives after %j', async (fault) => {
    const { telegram, show, logged } = await phone();
    telegram.fail('sendMessage', fault, 2);
    await show(bash('ls'));
    expect(telegram.messages).toHaveLength(1);
    expect(logged.join()).toMatch(/^sending: (?!.*fake-Token)/);
  });

  test('waits for retry_after', async () => {
    const { telegram, show } = await phone();
    telegram.fail('sendMessage', FLOOD);
    const start = Date.now();
    await show(bash('ls'));
    expect(Date.now() - start).toBeGreaterThanOrEqual(990);
  });

  test('is sent as plain text when its markup is refused', async () => {
    const { telegram, show } = await phone();
    telegram.fail('sendMessage', { code: 400, description: "Bad Request: can't parse entities" });
    expect((await show(bash('a <b> && c'))).source).toContain('\na <b> && c\n');
  });

  test('that was sent twice can be answered on either copy, and both are closed', async () => {
    const { telegram, show } = await phone();
    telegram.fail('sendMessage', 'lose-response');
    await show(bash('ls'));
    telegram.reply(telegram.messages[0], 'yes');
    expect(telegram.messages).toHaveLength(2);
    for (const copy of telegram.messages) await telegram.shows(copy, 'Approved');
  });

  test('is closed once Telegram is back', async () => {
    const { telegram, show } = await phone();
    const card = await show(bash('ls'));
    telegram.fail('editMessageText', { code: 502 }, 2);
    telegram.tap(card, 'Deny');
    expect((await telegram.shows(card, 'Denied by')).buttons).toEqual([]);
  });

  test('that is cut follows its attachment', async () => {
    const { telegram, show } = await phone();
    const command = `echo ${'x'.repeat(5000)} && npm publish`;
    const card = await show(bash(command));
    const { name = '', content } = telegram.messages[0].document ?? {};
    expect(content).toContain(command);
    expect(card.text).toContain(name);
  });

  test('that is cut has every character in its attachment, however long that is', async () => {
    const { telegram, show } = await phone();
    const command = `echo ${'😀'.repeat(40_000)}\nnpm publish`;
    await show(bash(command));
    expect(telegram.messages[0].document?.content).toContain(command);
  });

  test('that is cut is not sent without its attachment', async () => {
    const { telegram, show } = await phone();
    telegram.fail('sendDocument', { code: 413, description: 'Request Entity Too Large' });
    await expect(show(bash('x'.repeat(5000)))).rejects.toThrow('Too Large');
    expect(telegram.messages).toEqual([]);
  });

  test('that is cut follows its whole text in messages where files are forbidden, as far as that goes', async () => {
    const { telegram, show, channel } = await phone();
    telegram.fail(
      'sendDocument',
      { code: 400, description: 'Bad Request: not enough rights to send documents to the chat' },
      9,
    );
    const card = await show(bash(`echo ${'x'.repeat(3000)} middle ${'y'.repeat(3000)}`));
    expect(telegram.messages.indexOf(card)).toBe(2);
    expect(telegram.messages[0].text).toContain('middle');
    await expect(show(bash('x'.repeat(60_000)))).rejects.toThrow('may not send files');
    expect(channel.health()).toEqual({ ok: false, detail: expect.stringContaining('may not send files') });
  });

  test('is given up when its signal aborts', async () => {
    const { telegram, channel } = await phone();
    telegram.fail('sendMessage', 'reset', Number.POSITIVE_INFINITY);
    const controller = new AbortController();
    const showing = channel.show(cardOf(bash('ls')), controller.signal);
    await until(() => !channel.health().ok);
    controller.abort();
    await expect(showing).rejects.toThrow('cannot reach Telegram (ECONNRESET)');
  });

  test('follows a group to its new id', async () => {
    const { telegram, show, box, answer } = await phone({ chat: -55, config: { telegram_user_ids: [OWNER.id] } });
    telegram.migrate(GROUP);
    telegram.tap(await show(bash('ls')), 'Approve');
    await answer();
    expect(JSON.parse(box.read('~/.afk/config.json')).telegram_chat_id).toBe(GROUP);
  });
});

test.each<[string, (telegram: FakeTelegram) => unknown]>([
  ['does not accept the bot token', (telegram) => telegram.fail('*', { code: 401 }, 99)],
  ['blocked', (telegram) => telegram.fail('sendMessage', BLOCKED, 99)],
  ['does not know the paired chat', (telegram) => telegram.chats.clear()],
  ['a webhook', (telegram) => Object.assign(telegram, { webhook: 'https://example.com/hook' })],
])('a lasting fault rejects at once and shows in the health: %s', async (words, before) => {
  const { telegram, show, channel } = await phone({ before });
  await expect(show(bash('ls'))).rejects.toThrow(words);
  expect(channel.health()).toEqual({ ok: false, detail: expect.stringContaining(words) });
  expect(telegram.calls.map(({ method }) => method)).not.toContain('deleteWebhook');
});

test('the health follows the bot being blocked and let back in', async () => {
  const { telegram, channel } = await phone();
  const become = (status: string) =>
    telegram.deliver('my_chat_member', { chat: { id: OWNER.id }, new_chat_member: { status } });
  become('kicked');
  await until(() => channel.health().detail.includes('blocked'));
  become('member');
  await until(() => channel.health().detail === 'connected as @afk_test_bot');
});

describe('polling', () => {
  test.each<[Fault]>([[{ code: 502 }], ['reset'], [FLOOD]])('loses no tap to %j', async (fault) => {
    const { telegram, show, answer, channel, logged } = await phone();
    const card = await show(bash('ls'));
    const shownAt = Date.now();
    const mend = telegram.fail('getUpdates', fault, 99);
    await until(() => logged.length > 0);
    expect(channel.heardAll(shownAt, shownAt)).toBe(false);
    telegram.tap(card, 'Approve');
    mend();
    await answer();
    expect(channel.heardAll(shownAt, shownAt)).toBe(true);
  });

  test('replaces a poll that hung through a sleep, and admits the lapse', async () => {
    const { telegram, show, answer, channel } = await phone();
    const card = await show(bash('ls'));
    const shownAt = Date.now();
    await until(() => telegram.polling);
    telegram.fail('getUpdates', 'hang');
    vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: shownAt + 1_800_000 });
    expect(channel.heardAll(shownAt, Date.now())).toBe(false);
    telegram.tap(card, 'Approve');
    await answer();
    expect([shownAt, shownAt + 1_799_000].map((from) => channel.heardAll(from, from))).toEqual([false, true]);
  });

  test('names a second poller, and no longer vouches for what it heard', async () => {
    const { telegram, channel } = await phone();
    await until(() => telegram.polling);
    const since = Date.now();
    await fetch(`${telegram.url}/bot${telegram.token}/getUpdates`);
    await until(() => channel.health().detail.includes('another program is polling'));
    expect(channel.heardAll(since, since)).toBe(false);
  });

  test('vouches for a request that is about to be allowed, but not from before a restart', async () => {
    const { telegram, show, channel, restart, current } = await phone();
    await until(() => telegram.polling);
    await show(bash('ls', { onTimeout: 'allow', deadline: Date.now() + 2000 }));
    const shownAt = Date.now();
    await until(() => channel.heardAll(shownAt, shownAt), 10_000);
    await restart();
    const restartedAt = Date.now();
    await until(() => current().heardAll(restartedAt, restartedAt));
    expect([current().heardAll(shownAt, shownAt), telegram.conflicts]).toEqual([false, 0]);
  });

  test('does not vouch for a poll that hangs', async () => {
    const { telegram, show, channel } = await phone();
    await until(() => telegram.polling);
    telegram.fail('getUpdates', 'hang', 99);
    const card = await show(bash('ls', { onTimeout: 'allow', deadline: Date.now() + 2000 }));
    const shownAt = Date.now();
    telegram.tap(card, 'Deny');
    await until(() => telegram.calls.at(-1)?.params.timeout === 0);
    expect(channel.heardAll(shownAt, shownAt)).toBe(false);
  });

  test('denies on timeout when the poll goes silent just before a tap', async () => {
    const { telegram, show } = await phone();
    const card = await show(bash('ls', { onTimeout: 'allow', deadline: Date.now() + 3000 }));
    await until(() => telegram.calls.at(-1)?.params.timeout === 1);
    telegram.fail('getUpdates', 'hang', 99);
    telegram.tap(card, 'Deny');
    expect((await telegram.shows(card, 'Timed out', 30_000)).text).toContain('Timed out: denied');
  });

  test('stays healthy through one fault, and names a lasting one', async () => {
    const { telegram, channel, logged } = await phone();
    await until(() => telegram.polling);
    const mend = telegram.fail('getUpdates', { code: 502 }, 99);
    await until(() => logged.length > 0);
    expect(channel.health().ok).toBe(true);
    await until(() => channel.health().detail.includes('502'));
    mend();
    await until(() => channel.health().ok);
  });

  test('acts once on a replayed update', async () => {
    const { telegram, show, answer, answers } = await phone();
    await show(followUp('One.'));
    telegram.say('go on');
    await answer();
    await show(followUp('Two.'));
    telegram.replay();
    telegram.say('/status');
    await telegram.message('afk is on');
    expect(answers).toHaveLength(1);
  });
});

test('a flood of notices is merged and leaves room for a card', async () => {
  const { telegram, show, channel } = await phone();
  for (let index = 0; index < 300; index++) {
    channel.notify({
      kind: 'call',
      origin: origin(),
      summary: `echo ${index}`,
      verdict: 'allow',
      reason: 'rule `echo`',
    });
  }
  await until(() => telegram.messages.length === 5);
  const card = await show(bash('npm publish'));
  expect(telegram.messages.indexOf(card)).toBe(5);
  expect(telegram.messages[1].text).toMatch(/echo 200\n.*echo 207\n.*199 earlier notices not sent/s);
  expect(telegram.floods).toBe(0);
});

describe('a token in the environment', () => {
  const token = `7000000001:${'fake-Token_'.repeat(3)}00`;
  const config = { telegram_bot_token: undefined, telegram_token_sha256: sha256(token) };

  test('is used if it was paired, but a chat id there is not', async () => {
    const env = { TELEGRAM_BOT_TOKEN: '1:other', CLAUDE_AFK_TELEGRAM_TOKEN: token, TELEGRAM_CHAT_ID: '777' };
    expect((await (await phone({ config, env })).show(bash('ls'))).chat).toBe(OWNER.id);
  });

  test('opens nothing if none was paired', async () => {
    const { channel } = await phone({ config: { telegram_bot_token: undefined }, env: { TELEGRAM_BOT_TOKEN: token } });
    expect(channel).toBeUndefined();
  });
});
