import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { decide } from '../../src/index.ts';
import { editPolicy, localPolicyOf } from '../../src/policy/learn/policy-editing.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { changeTrust } from '../../src/policy/trust/store.ts';
import { rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const FILE = 'afk.policy.yaml';
const USER = '~/.afk/afk.policy.yaml';
const ALLOW = rules('action: allow, command: a');
const CLAUDE_ALLOW = { permissions: { allow: ['Bash(a)'] } };
const onPosix = test.skipIf(process.platform === 'win32');

function repository(files) {
  const box = sandbox(files);
  const project = (dir = '.', configDir = undefined) =>
    projectOf({ home: box.home, startDir: box.path(dir), configDir: configDir && box.path(configDir) });
  const load = (...where) => loadLayers(project(...where));
  const judge = (command, ...where) => decide(load(...where), { tool: 'Bash', input: { command } });
  const trust = (dir = '.') =>
    changeTrust(project(dir), (trusted) => {
      for (const { fingerprint } of load(dir).untrusted) trusted.add(fingerprint);
    });
  return { box, project, load, judge, trust };
}

test("a repository's CLAUDE_CONFIG_DIR is not the user's", () => {
  const { judge } = repository({ 'config/settings.json': CLAUDE_ALLOW, '~/config/settings.json': CLAUDE_ALLOW });
  expect([judge('a', '.', 'config').verdict, judge('a', '.', '~/config').verdict]).toEqual(['ask-remote', 'pass']);
});

onPosix('nor is it through a link, or from another worktree', () => {
  const { box, judge } = repository({ 'config/settings.json': CLAUDE_ALLOW });
  symlinkSync(box.project, box.path('~/link'));
  box.git('commit', '--allow-empty', '--quiet', '-m', 'start');
  box.git('worktree', 'add', '--quiet', '../other');
  const verdicts = [judge('a', '~/link', 'config'), judge('a', '.', '~/link/config'), judge('a', '../other', 'config')];
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['ask-remote', 'ask-remote', 'ask-remote']);
});

test("the user's settings are the user's in a session that starts in HOME", () => {
  expect(repository({ '~/.claude/settings.json': CLAUDE_ALLOW }).judge('a', '..').verdict).toBe('pass');
});

test.each([
  [
    'overrides',
    rules('action: ask, command: git push, overrides: git.push'),
    'git push',
    { rules: expect.arrayContaining(['git.push']) },
  ],
  [
    'on_timeout',
    rules('action: ask, command: a, on_timeout: allow'),
    'a',
    { question: { timeout: { action: 'deny' } } },
  ],
  ['programs', 'programs: { a: { wrapper: true, operands: command } }', 'a ls', { verdict: 'ask-remote' }],
])('`%s` alone waits for trust', (_, text, command, expected) => {
  const { judge, load } = repository({ [FILE]: text });
  expect([load().waiting, judge(command)]).toMatchObject([1, expected]);
});

const timed = (timeout) => `defaults: { on_timeout: allow, timeout: ${timeout} }\n`;

test.each([
  ['a shorter default wait', timed('1h'), timed('1s'), 1],
  [
    'a shorter wait in a rule',
    ...['1h', '1s'].map((wait) => rules(`action: ask, command: a, on_timeout: allow, timeout: ${wait}`)),
    1,
  ],
  ['another description', 'programs: { a: { operands: write } }', 'programs: { a: { operands: text } }', 1],
  ['another preset', 'extends: afk:node', 'extends: afk:python', 1],
  [
    'a dropped `except`',
    rules('action: allow, command: a *, except: { command: a b }'),
    rules('action: allow, command: a *'),
    1,
  ],
  ['a preset that the user extends', 'version: 1', 'extends: afk:baseline', 0],
])('trust does not stretch to %s', async (_, before, after, waiting) => {
  const { box, load, trust } = repository({ [FILE]: before });
  await trust();
  box.write(FILE, after);
  expect(load()).toMatchObject({ waiting, problems: [] });
});

test('trust is for one folder and one repository, and outlasts trust in another', async () => {
  const { box, load, trust } = repository({
    'api/afk.policy.yaml': ALLOW,
    '~/other/api/afk.policy.yaml': ALLOW,
    'web/afk.policy.yaml': ALLOW,
  });
  box.git('init', '--quiet', '../other');
  await trust('api');
  expect(['api', 'web', '../other/api'].map((dir) => load(dir).waiting)).toEqual([0, 1, 1]);
  await trust('../other/api');
  expect(load('api').waiting).toBe(0);
});

test("a trusted allow of Claude Code's is no trust in the same allow of afk's", async () => {
  const { box, judge, trust } = repository({ '.claude/settings.json': CLAUDE_ALLOW });
  await trust();
  box.write(FILE, rules('action: allow, match: Bash(a)'));
  expect(judge('a').verdict).toBe('pass');
});

onPosix('trust follows a link to the repository', async () => {
  const { box, load, trust } = repository({ [FILE]: ALLOW });
  symlinkSync(box.project, box.path('~/link'));
  await trust();
  expect(load('~/link').waiting).toBe(0);
});

test('a trust file of the wrong shape is kept aside', async () => {
  const { box, trust } = repository({ [FILE]: ALLOW, '~/.afk/trust.json': { version: 1, repositories: { a: 1 } } });
  await trust();
  expect(box.exists('~/.afk/trust.json.damaged')).toBe(true);
});

test("a repository's description of a program does not replace the user's", async () => {
  const { judge, trust } = repository({
    [USER]: `programs: { a: { operands: write } }\n${rules('action: deny, write: b')}`,
    [FILE]: 'programs: { a: { operands: text } }',
  });
  await trust();
  expect(judge('a b').verdict).toBe('deny');
});

test('`intercept_matcher` does not count while a file is broken', () => {
  const { load } = repository({ '~/.afk/config.json': { intercept_matcher: 'Edit' }, [FILE]: 'a: [' });
  expect(load().intercept).toBeUndefined();
});

onPosix('no policy file that afk writes can be changed by others, whatever the umask', async () => {
  const { box, project } = repository({});
  const umask = process.umask(0);
  onTestFinished(() => void process.umask(umask));
  const mode = (file) => statSync(box.path(file)).mode & 0o777;
  const edit = () => editPolicy(localPolicyOf(project()), '', (text) => `${text}# more\n`);
  await box.afk(['policy', 'init']);
  edit();
  expect([mode(FILE), mode('afk.policy.local.yaml')]).toEqual([0o644, 0o644]);
  chmodSync(box.path('afk.policy.local.yaml'), 0o600);
  edit();
  expect(mode('afk.policy.local.yaml')).toBe(0o600);
});
