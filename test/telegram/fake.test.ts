import { Api, InputFile } from 'grammy';
import { expect, onTestFinished, test } from 'vitest';
import { FakeTelegram } from '../support/fake-telegram.ts';
import { until } from '../support/sandbox.ts';

const HTML = { parse_mode: 'HTML', link_preview_options: { is_disabled: true } } as const;
const keyboard = (data: string) => ({ reply_markup: { inline_keyboard: [[{ text: 'Go', callback_data: data }]] } });

async function start() {
  const fake = await FakeTelegram.start();
  onTestFinished(() => fake.stop());
  return { fake, api: new Api(fake.token, { apiRoot: fake.url }) };
}

test.each([
  ['a long text', 'x'.repeat(4097), {}, 'message is too long'],
  ['broken markup', '<b>a < b', {}, "can't parse entities"],
  ['long callback data', 'x', keyboard('é'.repeat(33)), 'BUTTON_DATA_INVALID'],
  ['an unknown topic', 'x', { message_thread_id: 9 }, 'message thread not found'],
])('the fake refuses %s', async (_, text, options, error) => {
  const { fake, api } = await start();
  await expect(api.sendMessage(fake.chat, text, { ...HTML, ...options })).rejects.toThrow(error);
});

test('the fake refuses a flood', async () => {
  const { fake, api } = await start();
  const sends = Array.from({ length: 11 }, () => api.sendMessage(fake.chat, 'x', HTML));
  await expect(Promise.all(sends)).rejects.toThrow('429');
});

test('the fake ends the older of two polls', async () => {
  const { fake, api } = await start();
  const older = api.getUpdates({ timeout: 30 }).catch((error) => error.error_code);
  await until(() => fake.polling);
  await api.getUpdates();
  expect(await older).toBe(409);
});

test('the fake drops a tap that waited too long, and keeps a message', async () => {
  const { fake, api } = await start();
  await api.sendMessage(fake.chat, 'x', { ...HTML, ...keyboard('go') });
  fake.tap(await fake.card(), 'Go');
  fake.say('hello');
  fake.age(151_000);
  expect(await api.getUpdates()).toMatchObject([{ message: { text: 'hello' } }]);
});

test('the fake takes an upload', async () => {
  const { fake, api } = await start();
  await api.sendDocument(fake.chat, new InputFile(Buffer.from('a\r\nb'), 'a.diff'));
  expect(fake.messages[0].document).toEqual({ name: 'a.diff', content: 'a\r\nb' });
});
