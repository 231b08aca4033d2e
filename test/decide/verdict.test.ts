import { describe, expect, test } from 'vitest';
import { reasonsOf } from '../../src/decide/explain.ts';
import { judged, rules } from '../support/judging.ts';

const BASELINE = 'extends: afk:baseline\n';

test('deny beats ask, which beats allow, and the deciding rule is named', () => {
  const policy = rules(
    'id: a, action: allow, command: helm *',
    'id: b, action: ask-remote, command: ["helm install *", "helm uninstall *"]',
    'id: c, action: deny, command: helm uninstall *, reason: Not here.',
  );
  expect(judged(policy, 'helm list')).toMatchObject({ verdict: 'allow', rules: ['a'] });
  expect(judged(policy, 'helm list && helm install x')).toMatchObject({ verdict: 'ask-remote', rules: ['b'] });
  expect(judged(policy, 'helm uninstall x')).toMatchObject({
    verdict: 'deny',
    rules: ['c'],
    reason: '`helm uninstall x`: Not here. (rule c at afk.policy.yaml:4)',
  });
});

test.each([
  ['', 'frobnicate', 'ask-remote'],
  ['', ['Write', { file_path: 'a' }], 'ask-remote'],
  ['', ['WebFetch', { url: 'https://example.com' }], 'ask-remote'],
  ['', ['mcp__db__run'], 'ask-remote'],
  ['', ['Read', { file_path: 'a' }], 'pass'],
  ['', ['Agent'], 'pass'],
  ['', ['ToolOfTomorrow'], 'ask-remote'],
  ['deny', ['ToolOfTomorrow'], 'deny'],
  ['deny', 'frobnicate', 'deny'],
  ['deny', ['Read', { file_path: 'a' }], 'pass'],
  ['pass', 'frobnicate', 'pass'],
])('unmatched: %j gives %j %s', (unmatched, call, verdict) => {
  expect(judged(unmatched && `defaults: { unmatched: ${unmatched} }`, call)).toMatchObject({ verdict, rules: [] });
});

test('what cannot be known asks at the desk too, is never allowed on timeout, and is denied where unmatched is', () => {
  const lax = `defaults: { unmatched: pass, on_timeout: allow }\n${rules('action: allow, tool: Bash')}`;
  for (const command of ['$CMD x', 'rm "$FILE"', 'echo )']) {
    expect(judged(lax, command).question).toMatchObject({ atDesk: true, timeout: { action: 'deny' } });
  }
  expect(judged('defaults: { unmatched: deny }', '$CMD x').verdict).toBe('deny');
  expect(judged(rules('action: deny, command: rm *'), '$CMD; rm x').verdict).toBe('deny');
});

test('a tool allow covers unmatched effects, and no more', () => {
  const policy = rules('action: allow, tool: Write', 'action: deny, write: .env');
  expect(judged(policy, ['Write', { file_path: 'a' }]).verdict).toBe('allow');
  expect(judged(policy, ['Write', { file_path: '.env' }]).verdict).toBe('deny');
});

test.each([
  ['deny', 'input: { env: prod* }', { env: 'production' }, true],
  ['deny', 'input: { env: prod* }', { env: 'dev' }, false],
  ['deny', 'input: { env: prod* }', {}, false],
  ['deny', 'input: { target.port: 5432 }', { target: { port: 5432 } }, true],
  ['deny', 'input: { sql: "*DROP*" }', { sql: 'a/b\nDROP x' }, true],
  ['deny', 'input: { hosts.env: prod }', { hosts: [{ env: 'dev' }, { env: 'prod' }] }, true],
  ['allow', 'input: { hosts.env: dev }', { hosts: [{ env: 'dev' }, { env: 'prod' }] }, false],
  ['allow', 'input: { env: dev, write: false }', { env: 'dev', write: true }, false],
])('%s with %s on %j matches: %s', (action, input, given, matches) => {
  const policy = rules(`id: r, action: ${action}, tool: mcp__db, ${input}`);
  expect(judged(policy, ['mcp__db__run', given]).rules).toEqual(matches ? ['r'] : []);
});

test.each([
  ['https://api.github.com/x', 'allow'],
  ['https://A.B.GitHub.com:8443/', 'allow'],
  ['https://github.com/', 'ask-remote'],
  ['https://api.github.com.evil.example/', 'ask-remote'],
  ['https://api.github.com@evil.example/', 'ask-remote'],
])('an allow of *.github.com gives %s %s', (url, verdict) => {
  expect(judged(rules('action: allow, domain: "*.github.com"'), ['WebFetch', { url }]).verdict).toBe(verdict);
});

test('`when` needs all of its conditions', () => {
  const policy = rules('action: deny, command: make *, when: { branch: release/*, permission_mode: auto }');
  const verdict = (branch, permissionMode) => judged(policy, 'make', { branch, permissionMode }).verdict;
  expect([verdict('release/1/fix', 'auto'), verdict('main', 'auto'), verdict('release/1', 'plan')]).toEqual([
    'deny',
    'ask-remote',
    'ask-remote',
  ]);
});

describe('overrides', () => {
  const allow = 'id: mine, action: allow, command: git push origin feature/*';

  test("replaces a preset's ask where both match", () => {
    expect(judged(BASELINE + rules(allow), 'git push origin feature/a').rules).toEqual(['git.push']);
    const policy = BASELINE + rules(`${allow}, overrides: git.push`);
    expect(judged(policy, 'git push origin feature/a')).toMatchObject({ verdict: 'allow', rules: ['mine'] });
    expect(judged(policy, 'git push origin main').verdict).toBe('ask-remote');
  });

  test('cannot name a written rule or the guard', () => {
    const policy = rules(
      'id: theirs, action: ask-remote, command: make *',
      'action: allow, command: make *, write: ./**, overrides: [theirs, guard.policy]',
    );
    expect(judged(policy, 'make').rules).toEqual(['theirs']);
    expect(judged(policy, ['Edit', { file_path: 'afk.policy.yaml' }]).rules).toEqual(['guard.policy']);
  });
});

describe('the question', () => {
  const policy = `defaults: { timeout: 5m, on_timeout: allow }\n${rules(
    'action: ask-remote, command: inherits',
    'action: ask-remote, command: waits, on_timeout: wait',
    'action: ask-remote, command: denies, on_timeout: deny, timeout: 1h30m',
    'action: ask-remote, command: asks, on_timeout: ask, timeout: 90',
    'action: ask-remote, command: ours, approvers: [1, 2], on_timeout: deny',
    'action: ask-remote, command: theirs, approvers: [2, 3], on_timeout: deny',
  )}`;

  test.each([
    ['inherits', 'allow', 300],
    ['unmatched', 'allow', 300],
    ['inherits; asks', 'ask', 90],
    ['asks; waits', 'wait', 300],
    ['waits; denies; inherits', 'deny', 5400],
    ['echo > afk.policy.yaml', 'deny', 300],
  ])('for `%s` ends in %s after %i seconds', (command, action, seconds) => {
    expect(judged(policy, command).question.timeout).toEqual({ action, milliseconds: seconds * 1000 });
  });

  test.each([
    ['command: touch *', 'touch a', 'allow'],
    ['command: touch *', 'touch a > b', 'park'],
    ['command: touch *', 'touch a; other', 'park'],
    ['tool: Write', ['Write', { file_path: 'a' }], 'allow'],
  ])("of a rule on `%s` takes in that command's own files: %j ends in %s", (matcher, call, action) => {
    const asks = rules(`action: ask-remote, ${matcher}, on_timeout: allow`);
    expect(judged(asks, call).question.timeout.action).toBe(action);
  });

  test('about a command is not lost to `unmatched: deny` on its own files', () => {
    const strict = `defaults: { unmatched: deny }\n${rules('id: r, action: ask-remote, command: touch *')}`;
    expect(judged(strict, 'touch a')).toMatchObject({ verdict: 'ask-remote', rules: ['r'] });
  });

  test('falls back to five minutes and park', () => {
    expect(judged('', 'x').question).toEqual({ atDesk: false, timeout: { action: 'park', milliseconds: 300_000 } });
  });

  test('goes to those whom every rule accepts', () => {
    expect(judged(policy, 'ours; theirs; waits').question.approvers).toEqual([2]);
  });
});

test('`notify` leaves the verdict alone', () => {
  const policy = rules('action: allow, command: make *, notify: true');
  expect(judged(policy, 'make')).toMatchObject({ verdict: 'allow', notify: true });
  expect(judged(policy, 'ls').notify).toBe(false);
});

test.each([
  ['git status', 'pass'],
  ['touch a.txt', 'pass'],
  ['mytool sync', 'allow'],
  ['git push', 'ask-remote'],
])('in dontAsk mode only a written allow grants: `%s` gives %s', (command, verdict) => {
  const policy = `extends: afk:recommended\n${rules('action: allow, command: mytool *')}`;
  expect(judged(policy, command, { permissionMode: 'dontAsk' }).verdict).toBe(verdict);
});

test.each([
  ['npm test', 'pass'],
  ['mytool sync', 'allow'],
  ['git push', 'ask-remote'],
])('only a written allow lets a command out of the sandbox: `%s` gives %s', (command, verdict) => {
  const policy = `extends: afk:recommended\n${rules('action: allow, command: mytool *')}`;
  expect(judged(policy, ['Bash', { command, dangerouslyDisableSandbox: true }]).verdict).toBe(verdict);
});

test.each([
  [{ ids: [1] }, 'allow'],
  [{ ids: [1], all: true }, 'ask-remote'],
  [{ ids: [1, 1] }, 'ask-remote'],
  [{ ids: '1' }, 'ask-remote'],
  [{}, 'ask-remote'],
])('`exact_input` gives %j %s', (input, verdict) => {
  const policy = rules('action: allow, tool: mcp__db__purge, exact_input: { ids: [1] }');
  expect(judged(policy, ['mcp__db__purge', input]).verdict).toBe(verdict);
});

test.each([
  ['Grep', { pattern: 'KEY', paths: ['.env'] }, 'ask-remote'],
  ['Glob', { pattern: '*', dir_path: '/etc' }, 'ask-remote'],
  ['Read', { path: '.env' }, 'ask-remote'],
  ['Bash', { command: 'ls', workdir: '/etc' }, 'ask-remote'],
  ['Bash', { command: 'mytool wipe', workdir: '/etc' }, 'deny'],
  ['Bash', { command: 'ls', description: 'Lists', newSwitch: true }, 'allow'],
  ['ExitWorktree', { action: 'remove', discard_changes: true }, 'ask-remote'],
  ['ExitWorktree', { action: 'keep' }, 'pass'],
])('an input of a shape that afk does not know is never allowed: %s %j gives %s', (tool, input, verdict) => {
  const policy = `extends: afk:recommended\n${rules('action: deny, command: mytool wipe')}`;
  expect(judged(policy, [tool, input]).verdict).toBe(verdict);
});

test('a dry run names an asking rule that gives no reason', () => {
  const decision = judged(rules('id: ship, action: ask-remote, command: ship *'), 'ship it && other');
  expect(reasonsOf(decision)).toEqual(['the rule `ship` asks about this', 'no rule matches']);
});
