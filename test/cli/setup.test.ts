import { expect, onTestFinished, test } from 'vitest';
import { FakeTelegram, OWNER, STRANGER } from '../support/fake-telegram.ts';
import { type RunOptions, until } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

async function start(config: (phone: FakeTelegram) => object = () => ({})) {
  const phone = await FakeTelegram.start();
  onTestFinished(() => phone.stop());
  const box = sandbox({ '~/.afk/config.json': { telegram_api_root: phone.url, ...config(phone) } });
  return {
    phone,
    box,
    saved: () => JSON.parse(box.read('~/.afk/config.json')),
    /** Starts set-up and waits for the code in its link. */
    async invite(args: string[], options: RunOptions) {
      const { child, done } = box.start(['setup', ...args], options);
      let output = '';
      child.stdout.on('data', (chunk) => {
        output += chunk;
      });
      return { done, code: await until(() => /t\.me\/afk_test_bot\?start(?:group)?=([\w-]+)\n/.exec(output)?.[1]) };
    },
  };
}

test('only the one-time code pairs', async () => {
  const { phone, box, saved, invite } = await start();
  const { code, done } = await invite(['--token-stdin', '--install'], { stdin: `${phone.token}\n` });
  const stranger = { from: STRANGER, chat: STRANGER.id };
  phone.say('/start', stranger);
  phone.say('/start guess', stranger);
  phone.say(`/start ${code}`);
  phone.say(`/start ${code}`, stranger);
  const { code: exit, stdout } = await done;
  expect([exit, stdout.includes(phone.token)]).toEqual([0, false]);
  expect(saved()).toEqual(phone.config);
  expect(box.read('~/.claude/settings.json')).toContain('PreToolUse');
  expect(phone.messages.map(({ chat }) => chat)).toEqual([OWNER.id, OWNER.id]);

  const testing = box.afk(['telegram', 'test', '--wait']);
  phone.tap(await until(() => phone.messages[2]), 'It works');
  expect(await testing).toMatchObject({ code: 0, stdout: expect.stringContaining('The tap by Owner arrived') });
  expect(phone.conflicts).toBe(0);
});

test('a group is paired with the person who added the bot, by a token that is not stored', async () => {
  const { phone, box, saved, invite } = await start();
  await box.afk(['daemon', 'start']);
  const { code, done } = await invite(['--group'], { env: { CLAUDE_AFK_TELEGRAM_TOKEN: phone.token } });
  phone.say(`/start@afk_test_bot ${code}`, { chat: -100 });
  expect((await done).code).toBe(0);
  expect(saved()).toMatchObject({ telegram_chat_id: -100, telegram_user_ids: [OWNER.id] });
  expect(box.read('~/.afk/config.json')).not.toContain(phone.token);
});

test('a webhook is removed only on request', async () => {
  const { phone, box, saved } = await start();
  phone.webhook = 'https://example.com/secret-path';
  const env = { TELEGRAM_BOT_TOKEN: phone.token, TELEGRAM_CHAT_ID: String(OWNER.id) };
  const refused = await box.afk(['setup'], { env });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('sends its updates to example.com\n') });
  expect(phone.webhook).not.toBe('');
  expect((await box.afk(['setup', '--remove-webhook'], { env })).code).toBe(0);
  expect([phone.webhook, saved().telegram_chat_id]).toEqual(['', OWNER.id]);
});

test.each([
  [['--token-stdin'], '1:wrong', 1, 'does not accept the bot token'],
  [['--token-stdin'], 'not a token', 2, 'must be the token from @BotFather'],
  [['--chat-id', '99'], '', 1, 'does not know the paired chat'],
  [['--chat-id', '-99'], '', 2, 'nobody in that group could answer'],
  [['--wait', '200ms'], '', 1, 'nobody opened the pairing link in time'],
])('a set-up that fails leaves a working one as it was: %j %s', async (args, stdin, code, error) => {
  const { phone, box, saved } = await start((phone) => phone.config);
  expect(await box.afk(['setup', ...args], { stdin })).toMatchObject({ code, stderr: expect.stringContaining(error) });
  expect(saved()).toEqual(phone.config);
});

test.each([
  [['setup'], 'there is no bot token'],
  [['telegram', 'test'], 'Telegram is not set up'],
])('%j with no token says so', async (args, error) => {
  const { box } = await start();
  expect((await box.afk(args)).stderr).toContain(error);
});

test('the debug log is switched on and off', async () => {
  const { box, saved } = await start();
  expect((await box.afk(['debug', 'on'])).stdout).toContain('debug.log');
  expect(saved().debug).toBe(true);
  await box.afk(['debug', 'off']);
  expect(saved().debug).toBe(false);
});
