import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decide, loadPolicy } from '../../src/index.ts';
import { appendExtends } from '../../src/policy/learn/splice.ts';
import { rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const DENY = rules('id: no-ship, action: deny, command: ship *, write: ./dist/**');

function organisation(files = { 'afk.policy.yaml': DENY }, own = {}) {
  const org = sandbox();
  const publish = (changes) => {
    for (const [file, text] of Object.entries(changes)) org.write(file, text);
    org.git('add', '--all');
    org.git('commit', '--quiet', '--message=Change');
    return org.git('rev-parse', 'HEAD').trim();
  };
  const commit = publish(files);
  const box = sandbox(own);
  const policy = (...args) => box.afk(['policy', ...args]);
  const add = (ref = '', ...more) => policy('add', org.project + ref, '--name', 'org', '--yes', ...more);
  const verdict = (command) =>
    decide(loadPolicy({ dir: box.project, home: box.home }), { tool: 'Bash', input: { command } }).verdict;
  const state = () => box.git('add', '--all') + box.git('write-tree');
  return { org, box, commit, publish, policy, add, verdict, state };
}

test("a copy is pinned, brings what it extends, and its paths start at the project's root", async () => {
  const { box, commit, add, verdict, policy } = organisation({
    'afk.policy.yaml': `extends: [parts/deny.yaml]\n${rules('action: allow, command: greet')}`,
    'parts/deny.yaml': `${DENY}tests: [{ command: touch dist/a, expect: deny }]`,
    'README.md': 'Not copied',
  });
  expect((await add()).stdout).toMatch(/Loosened: 1 call.*greet.*Tightened.*afk trust/s);
  expect(JSON.parse(box.read('afk.shared/org/source.json'))).toMatchObject({ commit, file: 'afk.policy.yaml' });
  expect(box.exists('afk.shared/org/README.md')).toBe(false);
  expect(['ship it', 'touch dist/a', 'greet'].map(verdict)).toEqual(['deny', 'deny', 'ask-remote']);
  expect((await policy('test')).stdout).toBe('1 passed, 0 failed\n');
  await box.afk(['trust', '--yes']);
  expect(verdict('greet')).toBe('allow');
  await add();
  expect(box.read('afk.policy.yaml').match(/afk\.shared/g)).toHaveLength(1);
});

test.each([
  ['{ "version": 1, }', 'it is not a JSON object'],
  ['{ "version": 1, "url": null }', 'its `url` is missing or wrong'],
])('a source.json of %s is refused with the cause', async (text, cause) => {
  const { box, add, policy } = organisation();
  await add();
  box.write('afk.shared/org/source.json', text);
  expect((await policy('update')).stderr).toContain(`source.json does not say where the policy came from: ${cause}`);
});

test('an update shows the diff, and writes only when told to', async () => {
  const { publish, add, policy, verdict, state } = organisation();
  await add();
  expect((await policy('update')).stdout).toContain('is up to date');
  publish({ 'afk.policy.yaml': DENY.replace('ship *', 'ship live') });
  const before = state();
  expect(await policy('update')).toMatchObject({ code: 2, stdout: expect.stringMatching(/deny -> ask-remote +ship/) });
  expect(JSON.parse((await policy('update', '--json')).stdout)).toMatchObject({ written: false });
  expect(state()).toBe(before);
  await policy('update', '--yes');
  expect([verdict('ship it'), verdict('ship live')]).toEqual(['ask-remote', 'deny']);
});

test('a tag or a commit stays put until it is moved', async () => {
  const { org, commit, publish, add, policy, verdict } = organisation();
  org.git('tag', '--annotate', '--message=One', 'v1');
  publish({ 'afk.policy.yaml': 'version: 1\n' });
  await add('#v1');
  expect((await policy('update', '--yes')).stdout).toContain(`#v1 at ${commit.slice(0, 12)} is up to date`);
  await policy('update', 'org#main', '--yes');
  expect(verdict('ship it')).toBe('ask-remote');
  await policy('update', `org#${commit}`, '--yes');
  expect(verdict('ship it')).toBe('deny');
});

test.each([
  ['a missing ref', {}, ['org#gone'], 'cannot fetch'],
  ['a policy that does not load', { 'afk.policy.yaml': 'rules: [{ action: denied }]' }, [], 'cannot be `denied`'],
  ['an unknown preset', { 'afk.policy.yaml': 'extends: afk:nothing' }, [], 'there is no preset'],
  ['a file outside the repository', { 'afk.policy.yaml': 'extends: ../../afk.policy.yaml' }, [], 'has no policy'],
  ['a file in HOME', { 'afk.policy.yaml': 'extends: ~/mine.yaml' }, [], 'has no policy'],
  ['an unknown name', {}, ['other'], 'this project has org'],
])('%s changes nothing', async (_, changes, args, message) => {
  const { publish, add, policy, state } = organisation();
  await add();
  publish({ 'note.txt': 'x', ...changes });
  const before = state();
  const { code, stderr } = await policy('update', ...args, '--yes');
  expect([stderr, code > 0, state()]).toEqual([expect.stringContaining(message), true, before]);
});

test('a failed fetch adds nothing, and an address with a password is refused', async () => {
  const { box, policy } = organisation();
  expect((await policy('add', box.path('~/gone'), '--yes')).stderr).toContain('cannot fetch');
  expect((await policy('add', 'https://ann:hunter2@127.0.0.1:1/p.git', '--yes')).stderr).toContain('holds a password');
  expect(box.git('status', '--porcelain')).toBe('');
});

test("no hook or filter runs, the fetched repository's or the user's", async () => {
  const { org, box, add } = organisation({ 'base.yaml': DENY, '.gitattributes': '* filter=mark\n' });
  const script = box.write('~/hooks/reference-transaction', `#!/bin/sh\ntouch "${box.path('~/ran')}"\n`);
  chmodSync(script, 0o755);
  for (const key of ['uploadpack.packObjectsHook', 'core.fsmonitor']) org.git('config', key, script);
  box.git('config', '--global', 'filter.mark.smudge', script);
  box.git('config', '--global', 'core.hooksPath', box.path('~/hooks'));
  expect((await add('', '--file', 'base.yaml')).code).toBe(0);
  expect(box.exists('~/ran')).toBe(false);
});

test.each([
  ['version: 1\n', 'version: 1\nextends:\n  - ./a.yaml\n'],
  ['extends: afk:strict # ours\n', 'extends: [afk:strict, ./a.yaml] # ours\n'],
  ['\uFEFFextends:\r\n- afk:strict\r\nrules:\r\n', '\uFEFFextends:\r\n- afk:strict\r\n- ./a.yaml\r\nrules:\r\n'],
  ['extends:\nrules: []\n', 'extends:\n  - ./a.yaml\nrules: []\n'],
])('`extends` is added to in %j', (before, after) => {
  expect(appendExtends(before, './a.yaml')).toBe(after);
});

test('`extends` takes ~/, and the guard covers that file', () => {
  const { verdict } = organisation(undefined, {
    'afk.policy.yaml': 'extends: ~/org/base.yaml',
    '~/org/base.yaml': DENY,
  });
  expect([verdict('ship it'), verdict('touch dist/a'), verdict('touch ~/org/base.yaml')]).toEqual([
    'deny',
    'deny',
    'ask-remote',
  ]);
});
