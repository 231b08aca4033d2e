import { expect, test } from 'vitest';
import { Session } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';

const POLICY = { '~/.afk/afk.policy.yaml': 'rules:\n  - { id: all, action: allow, write: /**, command: "* *" }\n' };

async function rulesFor(box, command) {
  return JSON.parse((await box.afk(['policy', 'test', '--json', '--command', command])).stdout).rules;
}

test.each([
  ['CLAUDE_CONFIG_DIR', 'plugins/afk/hooks.json'],
  ['CODEX_HOME', 'config.toml'],
  ['COPILOT_HOME', 'hooks/afk.json'],
  ['XDG_CONFIG_HOME', 'opencode/plugins/afk.js'],
  ['OPENCODE_CONFIG_DIR', 'plugins/a.js'],
])('once a session has started with %s, the guard covers %s there', async (variable, file) => {
  const box = sandbox(POLICY);
  const write = { tool_name: 'Write', tool_input: { file_path: box.path(`moved/${file}`) } };
  const other = new Session(box);
  expect((await other.gate(write)).verdict).toBe('allow');
  await new Session(box, { [variable]: box.path('moved') }).send('SessionStart');
  expect((await other.gate(write)).verdict).toBe('ask');
  expect(await rulesFor(box, `echo x > moved/${file}`)).toEqual(['guard.policy']);
});

test.skipIf(process.platform === 'win32').each([
  ['codex', 'CODEX_HOME'],
  ['gemini', 'GEMINI_CLI_HOME'],
])('an install for %s notes %s, and only the settings there are guarded', async (agent, variable) => {
  const box = sandbox(POLICY);
  await box.afk(['install', '--agent', agent], { env: { [variable]: box.path('~/tools/moved') } });
  expect(await rulesFor(box, 'rm -r ~/tools')).toEqual(['guard.policy']);
  expect(await rulesFor(box, 'touch ~/tools/moved/notes.md')).toEqual(['all']);
});
