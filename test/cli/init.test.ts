import { expect, test } from 'vitest';
import { bash, HEADLESS, Session } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';

const verdictOn = async (box, command) => (await new Session(box, HEADLESS).gate(bash(command))).verdict;

test('takes a new user to a trusted policy and installed hooks, and changes nothing the second time', async () => {
  const box = sandbox({ 'package.json': {} });
  const first = await box.afk(['init', '--yes']);
  expect(first).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/is trusted.*No past calls.*afk setup.*afk on/s),
  });
  expect([await verdictOn(box, 'npm test'), await verdictOn(box, 'git push -f')]).toEqual(['allow', 'deny']);

  const files = () => ['afk.policy.yaml', '~/.claude/settings.json', '~/.afk/trust.json'].map((file) => box.read(file));
  const before = files();
  const second = await box.afk(['init', '--yes']);
  expect(second).toMatchObject({ code: 0, stdout: expect.stringMatching(/policy already.*2 calls.*hooks already/s) });
  expect(files()).toEqual(before);
});

test('installs for each agent that has been used, and for no other', async () => {
  const box = sandbox({ '~/.codex/config.toml': '', '~/.gemini/settings.json': {} });
  const { stdout } = await box.afk(['init', '--yes']);
  expect(stdout.match(/Installed the hooks in .*/g)).toEqual([
    expect.stringContaining('.codex'),
    expect.stringContaining('.gemini'),
  ]);
});

test.each([
  ['a policy', { 'afk.policy.yaml': 'rules: [{ action: allow, command: frobnicate * }]' }],
  ['permissions', { '.claude/settings.json': { permissions: { allow: ['Bash(frobnicate:*)'] } } }],
])('--yes does not trust %s that came with the repository', async (_, files) => {
  const box = sandbox(files);
  expect((await box.afk(['init', '--yes'])).stdout).toContain('Run `afk trust`');
  expect(box.read('afk.policy.yaml')).toContain('frobnicate *');
  expect(await verdictOn(box, 'frobnicate now')).not.toBe('allow');
});

test('with no terminal and no --yes it writes nothing', async () => {
  const box = sandbox();
  expect(await box.afk(['init'])).toMatchObject({ code: 2, stderr: expect.stringContaining('afk init --yes') });
  expect([box.exists('afk.policy.yaml'), box.exists('~/.claude')]).toEqual([false, false]);
});
