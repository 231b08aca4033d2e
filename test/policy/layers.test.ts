import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decide } from '../../src/index.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { changeTrust } from '../../src/policy/trust/store.ts';
import { rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const USER = '~/.afk/afk.policy.yaml';
const MANAGED = '~/managed/afk.policy.yaml';

function layered(files) {
  const box = sandbox(files);
  const load = (dir = '.') =>
    loadLayers(projectOf({ home: box.home, startDir: box.path(dir) }), { managedDir: box.path('~/managed') });
  const judge = (call, dir = '.') => {
    const [tool, input] = typeof call === 'string' ? ['Bash', { command: call }] : call;
    return decide(load(dir), { tool, input }, { cwd: box.path(dir) });
  };
  const trust = () =>
    changeTrust(projectOf({ home: box.home, startDir: box.project }), (trusted) => {
      for (const { fingerprint } of load().untrusted) trusted.add(fingerprint);
    });
  return { box, load, judge, trust };
}

describe('a cloned repository', () => {
  const user = `extends: afk:baseline\n${rules('id: mine, action: ask-remote, command: ship')}`;

  test.each([
    ['an allow', { 'afk.policy.yaml': rules('action: allow, command: "*"') }],
    ['a local file', { 'afk.policy.local.yaml': rules('action: allow, tool: "*", learned: { by: a, at: b }') }],
    ['a preset', { 'afk.policy.yaml': 'extends: afk:recommended' }],
    ['an extended file', { 'afk.policy.yaml': 'extends: a.yaml', 'a.yaml': rules('action: allow, tool: Bash') }],
    ['unmatched: pass', { 'afk.policy.yaml': 'defaults: { unmatched: pass }' }],
    ['on_timeout: allow', { 'afk.policy.yaml': 'defaults: { on_timeout: allow, timeout: 1s }' }],
    [
      'an ask that allows',
      { 'afk.policy.yaml': rules('action: ask, command: "*", on_timeout: allow, overrides: git.push') },
    ],
    ["Claude Code's allows", { '.claude/settings.json': { permissions: { allow: ['Bash'] } } }],
  ])('cannot loosen by %s', (_, files) => {
    const { judge, load } = layered({ [USER]: user, ...files });
    for (const command of ['frobnicate', 'npm test', 'git push', 'ship', 'echo a > b']) {
      expect(judge(command)).toMatchObject({
        verdict: 'ask-remote',
        question: { timeout: { action: expect.stringMatching(/^(deny|park)$/) } },
      });
    }
    expect(load()).toMatchObject({ waiting: 1, problems: [] });
  });

  test("cannot turn the user's `unmatched: deny` into a question, even when trusted", async () => {
    const { judge, trust } = layered({
      [USER]: 'defaults: { unmatched: deny }',
      'afk.policy.yaml': rules('action: allow, command: a', 'action: ask-remote, command: b'),
    });
    expect([judge('a').verdict, judge('b').verdict]).toEqual(['deny', 'deny']);
    await trust();
    expect([judge('a').verdict, judge('b').verdict]).toEqual(['deny', 'deny']);
  });

  test("cannot hurry the user's `on_timeout: allow`", () => {
    const { judge } = layered({
      [USER]: 'defaults: { on_timeout: allow }',
      'afk.policy.yaml': 'defaults: { timeout: 1s }',
    });
    expect(judge('a').question.timeout).toEqual({ action: 'allow', milliseconds: 3_600_000 });
  });

  test('cannot appoint an approver until it is trusted', async () => {
    const { judge, trust } = layered({ 'afk.policy.yaml': rules('action: ask-remote, command: a, approvers: 777') });
    expect(judge('a').question).toMatchObject({ approvers: [777], approversTrusted: false });
    await trust();
    expect(judge('a').question).toMatchObject({ approvers: [777], approversTrusted: true });
  });

  test('tightens at once, in either spelling', () => {
    const { judge } = layered({
      'afk.policy.yml': rules('action: deny, command: ls *'),
      'afk.policy.yaml': rules('action: deny, command: pwd'),
    });
    expect([judge('ls').verdict, judge('pwd').verdict]).toEqual(['deny', 'deny']);
  });

  test('cannot run code through cosmiconfig', async () => {
    const code = "process.getBuiltinModule('node:fs').writeFileSync('ran', '');";
    const box = sandbox({
      ...Object.fromEntries(['cjs', 'js', 'mjs', 'ts'].map((extension) => [`.config/config.${extension}`, code])),
      '.config/config.yaml': 'cosmiconfig: { searchPlaces: [x.cjs] }',
      'package.json': '{ broken',
      'afk.config.cjs': code,
      'x.cjs': code,
      'afk.policy.yaml': rules('id: found, action: deny, command: ls'),
      'afk.policy.local.yaml': '$import: ./x.cjs',
    });
    const { stdout, stderr } = await box.afk(['policy', 'test', '--command', 'ls', '--json']);
    expect(JSON.parse(stdout).rules).toEqual(['found']);
    expect(stderr).toContain('unknown key `$import`');
    expect(box.exists('ran')).toBe(false);
  });
});

describe('trust', () => {
  test('is kept per rule, through a change of id or place', async () => {
    const { box, judge, trust } = layered({
      'afk.policy.yaml': rules('action: allow, command: a', 'action: allow, command: b'),
    });
    expect(judge('a').reason).toContain('afk trust');
    await trust();
    box.write('afk.policy.yaml', rules('action: allow, command: b *', 'id: moved, command: [a], action: allow'));
    expect([judge('a').verdict, judge('b').verdict]).toEqual(['allow', 'ask-remote']);
  });

  test('that is awaited asks, where `unmatched: deny` would deny', () => {
    const { judge } = layered({
      'afk.policy.yaml': `defaults: { unmatched: deny }\n${rules('action: allow, command: a')}`,
    });
    expect([judge('a').verdict, judge('b').verdict]).toEqual(['ask-remote', 'deny']);
  });

  test('and the local file are shared by worktrees, with paths in the worktree', async () => {
    const { box, judge, trust } = layered({ 'afk.policy.local.yaml': rules('action: allow, write: src/**') });
    box.git('commit', '--allow-empty', '--quiet', '-m', 'start');
    box.git('worktree', 'add', '--quiet', '../other');
    await trust();
    expect(judge(['Write', { file_path: 'src/a' }], '../other').verdict).toBe('allow');
    expect(judge(['Write', { file_path: '../shop/src/a' }], '../other').verdict).toBe('ask-remote');
  });

  test('in a damaged file is no trust, and the file is kept', async () => {
    const { box, judge, trust } = layered({
      'afk.policy.yaml': rules('action: allow, command: a'),
      '~/.afk/trust.json': '{"ver',
    });
    expect(judge('a').verdict).toBe('ask-remote');
    await trust();
    expect([judge('a').verdict, box.read('~/.afk/trust.json.damaged')]).toEqual(['allow', '{"ver']);
  });
});

test('the baseline stands in for a missing user policy', () => {
  expect(layered({}).judge('git status').verdict).toBe('allow');
  expect(layered({ [USER]: '' }).judge('git status').verdict).toBe('ask-remote');
});

test('every policy from the start folder up applies, each with its own paths', () => {
  const { judge } = layered({
    'afk.policy.yaml': rules('id: root, action: deny, read: conf/a'),
    'apps/web/afk.policy.yaml': rules('id: web, action: deny, read: conf/a'),
  });
  expect(judge('cat conf/a', 'apps/web').rules).toEqual(['web']);
  expect(judge('cat ../../conf/a', 'apps/web').rules).toEqual(['root']);
  expect(judge('cd apps/web && cat conf/a').verdict).toBe('allow');
});

test('a preset that the managed layer extends cannot be overridden', () => {
  const files = { [USER]: `extends: afk:baseline\n${rules('action: allow, command: git push, overrides: git.push')}` };
  expect(layered(files).judge('git push').verdict).toBe('allow');
  expect(layered({ ...files, [MANAGED]: 'extends: afk:baseline' }).judge('git push').verdict).toBe('ask-remote');
});

test("under `unmatched: deny` only that file's allows and the managed layer's count", async () => {
  const { judge, trust } = layered({
    [MANAGED]: rules('action: allow, command: managed'),
    [USER]: rules('action: allow, command: user'),
    'afk.policy.yaml': `defaults: { unmatched: deny }\n${rules('action: allow, command: project')}`,
    'afk.policy.local.yaml': rules('action: allow, command: mine'),
  });
  await trust();
  const verdicts = ['managed', 'user', 'project', 'mine'].map((command) => judge(command).verdict);
  expect(verdicts).toEqual(['allow', 'deny', 'allow', 'deny']);
});

test("the user's `on_timeout: allow` does not reach a team's written ask", () => {
  const { judge } = layered({
    '~/.afk/config.json': { timeout_action: 'allow', timeout_seconds: 60 },
    'afk.policy.yaml': rules('action: ask-remote, command: a'),
  });
  expect([judge('a'), judge('b')].map(({ question }) => question.timeout.action)).toEqual(['deny', 'allow']);
});

describe("Claude Code's permissions", () => {
  const permissions = {
    allow: ['Bash(a:*)', 'Bash(git push:*)'],
    ask: ['Bash(ls:*)'],
    deny: ['Read(/notes/**)', '???'],
  };

  test('deny and ask as rules, and allow only as a pass', () => {
    const { judge } = layered({ '~/.claude/settings.json': { permissions } });
    const verdicts = ['a 1', 'git push', 'ls', 'cat ~/.claude/notes/a', 'cat notes/a'].map(
      (each) => judge(each).verdict,
    );
    expect(verdicts).toEqual(['pass', 'ask-remote', 'ask-remote', 'deny', 'allow']);
  });

  test('can be switched off', () => {
    const { judge } = layered({
      '.claude/settings.json': { permissions },
      '~/.afk/config.json': { respect_claude_permissions: false },
    });
    expect(judge('ls').verdict).toBe('allow');
  });
});

test('`auto_approve_tools` and `intercept_matcher` change what is unmatched, and hide no rule', () => {
  const { judge } = layered({
    [USER]: rules('action: deny, write: .env'),
    '~/.afk/config.json': { auto_approve_tools: ['Edit'], intercept_matcher: 'Bash|Edit|WebSearch' },
  });
  const verdict = (tool, input) => judge([tool, input]).verdict;
  expect([verdict('Edit', { file_path: 'a' }), verdict('Write', { file_path: 'a' })]).toEqual(['pass', 'pass']);
  expect([verdict('Edit', { file_path: '.env' }), verdict('Write', { file_path: '.env' })]).toEqual(['deny', 'deny']);
  expect([verdict('WebSearch', {}), verdict('Monitor', { command: 'a' })]).toEqual(['ask-remote', 'ask-remote']);
});

describe('a file that does not load', () => {
  const good = `defaults: { unmatched: deny }\n${rules('id: no, action: deny, command: a', 'action: allow, command: b')}`;

  test('keeps its last good denies, allows nothing, and can be mended', async () => {
    const { box, judge, trust } = layered({ 'afk.policy.yaml': good });
    await trust();
    box.write('afk.policy.yaml', 'rules: [');
    expect([judge('a').rules, judge('c').verdict]).toEqual([['no'], 'deny']);
    expect(judge('b')).toMatchObject({ verdict: 'ask-remote', question: { atDesk: true } });
    expect(judge('b').reason).toMatch(/afk.policy.yaml:1 does not load/);
    expect(judge(['Edit', { file_path: 'afk.policy.yaml' }]).verdict).toBe('ask-remote');
  });

  test.each([
    ['bad YAML', { 'afk.policy.yaml': 'a: [' }, 'does not load'],
    ['UTF-16', { 'afk.policy.yaml': 'r\0u\0' }, 'not UTF-8'],
    ['a folder', { 'afk.policy.yaml/x': '' }, 'not a regular file'],
    ['too large', { 'afk.policy.yaml': '#'.repeat(3 << 20) }, 'larger than 2 MiB'],
    ['a damaged config', { '~/.afk/config.json': '{' }, 'not valid JSON'],
  ])('asks with the cause: %s', (_, files, cause) => {
    const { verdict, reason } = layered(files).judge('git status');
    expect([verdict, reason]).toEqual(['ask-remote', expect.stringContaining(cause)]);
  });
});

test.skipIf(process.platform === 'win32')('the guard follows `extends` and links', () => {
  const { box, judge } = layered({
    [USER]: rules('action: allow, write: /**'),
    'team/real.yaml': 'extends: team/base.yaml',
    'team/base.yaml': '',
  });
  symlinkSync('team/real.yaml', box.path('afk.policy.yaml'));
  for (const file_path of ['team/real.yaml', 'team/base.yaml']) {
    expect(judge(['Write', { file_path }]).rules).toEqual(['guard.policy']);
  }
  expect(judge(['Write', { file_path: 'team/notes.md' }]).verdict).toBe('allow');
});
