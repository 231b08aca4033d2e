import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { executable } from '../../src/installation.ts';
import { STRANGER } from '../support/fake-telegram.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { audit, bash, callTo, readReply, TERMINAL } from '../support/session.ts';

const FILES = { '~/.afk/afk.policy.yaml': 'extends: [afk:recommended]\n', 'data/app.db': 'rows' };

test('a deleted file is listed, logged and restored, and what that replaces is kept', async () => {
  const { box, terminal } = await gateway('off', FILES);
  const dryRun = await box.afk(['policy', 'test', '--json', '--command', 'rm data/app.db']);
  expect([JSON.parse(dryRun.stdout).keeps, box.exists('~/.afk/kept')]).toEqual([['data/app.db'], false]);

  expect((await terminal.gate(bash('API_TOKEN=hunter2hunter2 rm data/app.db'))).verdict).toBe('allow');
  box.write('data/app.db', 'empty');
  const listed = (await box.afk(['undo', '--json'])).stdout;
  const [{ id, paths }] = JSON.parse(listed);
  expect(listed).not.toContain('hunter2');
  expect([paths, (await audit(box))[0].kept]).toEqual([[box.path('data/app.db')], { id, paths }]);

  expect(await box.afk(['undo', id])).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect(await box.afk(['undo', 'nope', '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no copy'),
  });
  expect(box.read('data/app.db')).toBe('empty');
  expect((await box.afk(['undo', id.slice(0, 4), '--yes'])).stdout).toContain('Restored data/app.db');
  expect(box.read('data/app.db')).toBe('rows');
  await box.afk(['undo', '--last', '--yes']);
  expect(box.read('data/app.db')).toBe('empty');
});

test('a copy is made before a prompt or a pass, and `--last` passes over a call that did not run', async () => {
  const { box, terminal } = await gateway('off', { ...FILES, 'notes/a.md': 'a' });
  expect((await terminal.gate(bash('unheard-of > data/app.db'))).verdict).toBe('none');
  box.write('data/app.db', '');
  expect((await terminal.gate(bash('rm -r notes'))).verdict).toBe('ask');
  expect((await audit(box)).map(({ kept }) => kept?.paths)).toEqual([
    [box.path('data/app.db')],
    [box.path('notes/a.md')],
  ]);
  await box.afk(['undo', '--last', '--yes']);
  expect(box.read('data/app.db')).toBe('rows');
});

test('the card says what is lost, the copy is of the files as they are when approved, and /undo restores it', async () => {
  const { box, phone, headless } = await gatewayWithPhone();
  for (const [name, text] of Object.entries(FILES)) box.write(name, text);
  const reply = headless.gate(bash('rm -r data'));
  const card = await phone.card('rm -r data');
  expect(card.text).toContain('Loses 1 file that git cannot bring back: data/app.db');
  box.write('data/app.db', 'more rows');
  phone.tap(card, 'Approve');
  expect((await reply).verdict).toBe('allow');
  rmSync(box.path('data'), { recursive: true });

  phone.say('/undo');
  const list = await phone.message(/Restoring keeps/);
  phone.tap(list, 'Restore 1: app.db', STRANGER);
  phone.say('/status');
  await phone.message(/afk is on/);
  expect(box.exists('data')).toBe(false);
  phone.tap(list, 'Restore 1: app.db');
  await phone.shows(list, 'restored 1 file');
  expect(box.read('data/app.db')).toBe('more rows');
});

test('a copy that does not fit under the ceiling turns the allow into a question', async () => {
  const { terminal } = await gateway('off', { ...FILES, '~/.afk/config.json': { undo_max_size: '1 kB' } });
  const { verdict, reason } = await terminal.gate(callTo('Write', { file_path: 'data/app.db', content: '' }));
  expect([verdict, reason]).toEqual(['ask', expect.stringMatching(/files\.only-copy.*undo_max_size/s)]);
});

test.skipIf(process.platform === 'win32').each([
  ['rm data/app.db', 'ask'],
  ['rm missing.txt', 'allow'],
])('on a full disk, `%s` gets %s', async (command, verdict) => {
  const { box, terminal } = await gateway('off', FILES);
  // With a size limit of nothing and its signal ignored, every write to a file fails.
  const preload = box.write('~/ignore.cjs', "process.on('SIGXFSZ', () => {});");
  const limited = ['-c', 'ulimit -f 0; exec "$0" "$@"', process.execPath, '-r', preload, executable, 'hook'];
  const input = terminal.payload('PreToolUse', bash(command));
  const reply = readReply(
    spawnSync('sh', limited, { input, env: { ...box.env, ...TERMINAL }, encoding: 'utf8' }).stdout,
  );
  expect([reply.verdict, reply.reason.includes('could not keep a copy')]).toEqual([verdict, verdict === 'ask']);
});
