import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { executable } from '../../src/installation.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { bash, readReply, TERMINAL } from '../support/session.ts';

it.skipIf(process.platform === 'win32').each([
  ['npm test', 'allow'],
  ['git push --force', 'deny'],
  ['npm publish', 'ask'],
])('judges `%s` on a full disk, and says that the log misses it', async (command, verdict) => {
  const { box, terminal } = await gateway();
  // With a size limit of nothing and its signal ignored, every write to a file fails.
  const preload = box.write('~/ignore.cjs', "process.on('SIGXFSZ', () => {});");
  const { stdout } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 0; exec "$0" "$@"', process.execPath, '-r', preload, executable, 'hook'],
    {
      input: terminal.payload('PreToolUse', bash(command)),
      env: { ...box.env, ...TERMINAL },
      encoding: 'utf8',
    },
  );
  expect(readReply(stdout)).toMatchObject({ verdict, output: { systemMessage: expect.stringContaining('audit log') } });
});

it('answers a request that cannot be logged, and `afk status` says so', async () => {
  const { box, headless } = await gateway();
  mkdirSync(box.path('~/.afk/audit.jsonl'));
  const reply = headless.gate(bash('touch x'));
  await box.afk(['approve', (await headless.waiting()).id]);
  expect((await reply).verdict).toBe('allow');
  expect((await box.afk(['status'])).stdout).toMatch(/problem +the daemon could not write/);
});

it('widens nothing when every file that afk wrote is damaged', async () => {
  const { box, terminal } = await gateway('on', { 'afk.policy.yaml': 'rules: [{ action: allow, command: make * }]' });
  await box.afk(['trust', '--yes']);
  expect((await terminal.gate(bash('make all'))).verdict).toBe('allow');
  for (const name of readdirSync(box.path('~/.afk'), { recursive: true, encoding: 'utf8' })) {
    const path = box.path(`~/.afk/${name}`);
    if (statSync(path).isFile() && name !== 'afk.policy.yaml') writeFileSync(path, '{"version":1,"\0');
  }
  const replies = await Promise.all(
    ['make all', 'git push --force', 'npm publish'].map((each) => terminal.gate(bash(each))),
  );
  expect(replies.map(({ verdict }) => verdict)).toEqual([expect.not.stringMatching('allow'), 'deny', 'ask']);
  expect((await box.afk(['status'])).stdout).toContain('modes.json is damaged');
});

it('denies with the cause when config.json is broken, and recovers once it is mended', async () => {
  const { box, phone, headless } = await gatewayWithPhone();
  box.write('~/.afk/config.json', JSON.stringify(phone.config).slice(0, -1));
  const { verdict, stdout } = await headless.gate(bash('npm publish'));
  expect([verdict, stdout]).toEqual(['deny', expect.stringContaining('config.json')]);
  expect(stdout).not.toContain(phone.token);

  box.write('~/.afk/config.json', phone.config);
  const reply = headless.gate(bash('npm publish'));
  phone.tap(await phone.card(), 'Approve');
  expect((await reply).verdict).toBe('allow');
});

it('sees a policy edit that changes neither the size nor the modification time', async () => {
  const { box, terminal } = await gateway();
  for (const [action, verdict] of [
    ['allow', 'allow'],
    ['deny ', 'deny'],
  ]) {
    utimesSync(box.write('~/.afk/afk.policy.yaml', `rules: [{ action: ${action}, command: make * }]`), 1000, 1000);
    expect((await terminal.gate(bash('make all'))).verdict).toBe(verdict);
  }
});
