import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readConfig, updateConfig } from '../../src/state/config.ts';
import { FOREIGN_KEYS, KEYS } from '../../src/state/config-keys.ts';
import { sandbox } from '../support/test-sandbox.ts';

const FILE = '~/.afk/config.json';
const read = (content: string | object) => readConfig(sandbox({ [FILE]: content }).home);

test('a missing or empty file gives the defaults', () => {
  expect(readConfig(sandbox().home)).toMatchObject({ respect_claude_permissions: true, follow_up_timeout: 21_600_000 });
  expect(read('')).toEqual(readConfig(sandbox().home));
});

test.each([
  [{ telegram_chat_id: '-1001234567890' }, { telegram_chat_id: -1001234567890 }],
  [{ telegram_chat_id: 42 }, { telegram_chat_id: 42 }],
  [{ telegram_api_root: 'http://127.0.0.1:8081/' }, { telegram_api_root: 'http://127.0.0.1:8081' }],
  [
    { timeout_seconds: 0, timeout_action: 'Wait' },
    { timeout_seconds: 0, timeout_action: 'wait' },
  ],
  [
    { away_after: '2m', follow_up_timeout: 60 },
    { away_after: 120_000, follow_up_timeout: 60_000 },
  ],
  [
    { auto_approve_tools: 'Read', debug: 'true' },
    { auto_approve_tools: ['Read'], debug: true },
  ],
  [{ telegram_topics: { shop: '12' } }, { telegram_topics: { shop: 12 } }],
  ['\uFEFF{\r\n  "timeout_seconds": 3600, // 1 hour\r\n}', { timeout_seconds: 3600 }],
])('reads %j', (content, expected) => {
  expect(read(content)).toMatchObject(expected);
});

test.each([
  [{ timeout_second: 5 }, 'config.json:2: unknown key `timeout_second`', 'did you mean `timeout_seconds`?'],
  [{ chat_id: 5 }, 'unknown key `chat_id`', 'did you mean `telegram_chat_id`?'],
  [{ stopFollowupTimeout: 60 }, 'unknown key', 'afk calls it `follow_up_timeout`'],
  [{ telegram_chat_id: 'YOUR_CHAT_ID' }, '`telegram_chat_id` must be a number', undefined],
  [{ version: 2 }, '`version` must be 1', undefined],
  ['{"debug": true, "debug": false}', '`debug` is set twice', undefined],
  ['{\n"debug": true\n"away_after": 5}', 'config.json:3: not valid JSON (comma expected)', undefined],
  ['[]', 'must hold one JSON object', undefined],
])('refuses %j', (content, message, help) => {
  expect(() => read(content)).toThrow(expect.objectContaining({ message: expect.stringContaining(message), help }));
});

test('an error never quotes the token', () => {
  expect(() => read({ telegram_bot_token: '123:abc def' })).toThrow(/^(?!.*abc def)/);
});

test('a new file has a version and is private', async () => {
  const box = sandbox();
  await updateConfig(box.home, { debug: true });
  expect(JSON.parse(box.read(FILE))).toEqual({ version: 1, debug: true });
  if (process.platform !== 'win32') expect(statSync(box.path(FILE)).mode & 0o777).toBe(0o600);
});

test('an edit keeps every other byte', async () => {
  const before = '\uFEFF{\r\n\t// mine\r\n\t"debug": false,\r\n\t"timeout_seconds":   60 // a minute\r\n}';
  const box = sandbox({ [FILE]: before });
  await updateConfig(box.home, { debug: true, telegram_bot_token: undefined });
  expect(box.read(FILE)).toBe(before.replace('false', 'true'));
});

test('a file that does not parse is left alone', async () => {
  const box = sandbox({ [FILE]: '{"debug": ' });
  await expect(updateConfig(box.home, { debug: true })).rejects.toThrow('not valid JSON');
  expect(box.read(FILE)).toBe('{"debug": ');
});

test('the manual lists every key', () => {
  const manual = readFileSync('docs/config.md', 'utf8');
  expect(Object.keys({ ...KEYS, ...FOREIGN_KEYS }).filter((key) => !manual.includes(`\n| \`${key}\` |`))).toEqual([]);
});
