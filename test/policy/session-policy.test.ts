import { readdirSync, renameSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { canonicalPath, hostPlatform } from '../../src/effects/paths.ts';
import { decide } from '../../src/index.ts';
import { acceptPolicyEdits, sessionPolicy } from '../../src/policy/cache/session-policy.ts';
import { lastGoodStore } from '../../src/policy/layers/last-good.ts';
import { rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const FILE = 'afk.policy.yaml';
const DENY = rules('id: no, action: deny, command: ship *');
const SETTINGS = '.claude/settings.json';

function session(files, start = '.') {
  const box = sandbox(files);
  const own = { home: box.home, startDir: box.path(start), sessionId: 'one' };
  const judge = async (command, { sessionId = 'one', cwd = start } = {}) =>
    decide(await sessionPolicy({ ...own, sessionId }), { tool: 'Bash', input: { command } }, { cwd: box.path(cwd) });
  const verdict = async (command = 'ship it', options = {}) => (await judge(command, options)).verdict;
  const approve = (file, since) => acceptPolicyEdits(own, [canonicalPath(box.path(file), '/', hostPlatform)], since);
  const losses = async () => JSON.parse((await box.afk(['trust', '--json'])).stdout).lost.map(({ text }) => text);
  return { box, judge, verdict, approve, losses };
}

const ship = (more) => ({ [FILE]: rules(`action: deny, command: ship *, ${more}`) });
const programs = (role) => ({
  [FILE]: `programs: { ship: { operands: ${role} } }\n${rules('action: deny, write: it')}`,
});

test.each([
  ['a deleted file', { [FILE]: DENY }, { [FILE]: undefined }],
  ['an emptied file', { [FILE]: DENY }, { [FILE]: '' }],
  [
    'a dropped pattern',
    { [FILE]: rules('action: deny, command: [a, ship *]') },
    { [FILE]: rules('action: deny, command: a') },
  ],
  ['a deny that became an ask', { [FILE]: DENY }, { [FILE]: DENY.replace('deny', 'ask') }],
  ['a wider `except`', ship('except: { command: ship a }'), ship('except: { command: ship * }')],
  ['a new `when`', { [FILE]: DENY }, ship('when: { branch: other }')],
  ['new `flags`', { [FILE]: DENY }, ship('flags: -f')],
  ['a dropped file in `extends`', { [FILE]: 'extends: a.yaml', 'a.yaml': DENY }, { [FILE]: 'version: 1' }],
  ['`unmatched: deny`', { [FILE]: 'defaults: { unmatched: deny }' }, { [FILE]: 'version: 1' }],
  ['a changed `programs` entry', programs('write'), programs('text')],
  ["Claude Code's deny", { [SETTINGS]: { permissions: { deny: ['Bash(ship:*)'] } } }, { [SETTINGS]: {} }],
  ["the user's file", { '~/.afk/afk.policy.yaml': DENY }, { '~/.afk/afk.policy.yaml': undefined }],
])('a session keeps its deny through %s, until `afk trust`', async (_, before, after) => {
  const { box, judge, verdict } = session(before);
  if (before[FILE]?.includes('programs')) await box.afk(['trust', '--yes']);
  expect(await verdict()).toBe('deny');
  for (const [file, text] of Object.entries(after)) text === undefined ? rmSync(box.path(file)) : box.write(file, text);
  for (const _ of ['noticed', 'compiled', 'cached']) {
    expect(await judge('ship it')).toMatchObject({
      verdict: 'deny',
      reason: expect.stringMatching(/is gone from .*`afk trust`/),
    });
    await sleep(25);
  }
  expect((await box.afk(['trust', '--yes'])).stdout).toContain('gone from the policy');
  expect(await verdict()).toBe('ask-remote');
});

test('a dropped preset keeps its asks, and not its allows; another session has neither', async () => {
  const { box, judge, verdict } = session({ '~/.afk/afk.policy.yaml': 'extends: afk:recommended' });
  expect(await verdict('ls')).toBe('allow');
  box.write('~/.afk/afk.policy.yaml', 'version: 1');
  expect([(await judge('git push')).rules, await verdict('ls')]).toEqual([['git.push'], 'ask-remote']);
  expect((await judge('git push', { sessionId: 'two' })).rules).toEqual([]);
});

test('a kept ask keeps its approvers, and does not make them trusted', async () => {
  const { box, judge } = session({ [FILE]: rules('action: ask, command: ship *, approvers: 7') });
  await judge('ls');
  box.write(FILE, rules('action: ask, command: ship *'));
  expect((await judge('ship it')).question).toMatchObject({ approvers: [7], approversTrusted: false });
});

test('a rule that moves, tightens or comes back is no loss', async () => {
  const { box, verdict, losses } = session({
    [FILE]: rules('action: ask, command: ship *, flags: -f, except: { command: ship a }'),
  });
  await verdict();
  rmSync(box.path(FILE));
  await verdict();
  expect(await losses()).toHaveLength(1);
  box.write('afk.policy.local.yaml', rules('id: new, action: deny, command: [b, ship *], flags: [-f, -g]'));
  expect(await losses()).toEqual([]);
});

test('a renamed project keeps its rules, on paths too', async () => {
  const { box, verdict } = session({ [FILE]: rules('action: deny, command: ship *, write: db/**') });
  await verdict();
  renameSync(box.project, box.path('../store'));
  const cwd = '../store';
  expect([await verdict('ship it', { cwd }), await verdict('touch db/a', { cwd })]).toEqual(['deny', 'deny']);
});

test('an emptied file keeps its denies and not its allows for a new session, until `afk trust`', async () => {
  const { box, verdict } = session({ '~/.afk/afk.policy.yaml': `extends: afk:baseline\n${DENY}` });
  await verdict();
  rmSync(box.path('~/.afk/sessions'), { recursive: true });
  box.write('~/.afk/afk.policy.yaml', '');
  expect([await verdict(), await verdict('ls')]).toEqual(['deny', 'ask-remote']);
  await box.afk(['trust', '--yes']);
  expect([await verdict(), await verdict('ship it', { sessionId: 'two' })]).toEqual(['ask-remote', 'ask-remote']);
});

describe('an approved edit', () => {
  test.each([
    ['approve write', 'ask-remote'],
    ['write approve', 'ask-remote'],
    ['write call approve', 'ask-remote'],
    ['approve call write', 'deny'],
    ['other write', 'deny'],
    ['write call ask approve', 'deny'],
    ['write ask call approve', 'deny'],
  ])('in the order `%s` leaves %s', async (order, expected) => {
    const { box, verdict, approve } = session({ [FILE]: DENY });
    await verdict();
    let since = Date.now();
    const steps = {
      ask: () => (since = Date.now()),
      approve: () => approve(FILE, since),
      other: () => approve('README.md', since),
      write: () => box.write(FILE, 'version: 1'),
      call: () => verdict(),
    };
    for (const step of order.split(' ')) await sleep(40).then(steps[step]);
    expect(await verdict()).toBe(expected);
  });
});

test('last good texts are pruned, those of files that are gone first', () => {
  const box = sandbox({ [FILE]: DENY });
  const store = lastGoodStore(box.home);
  store.set(box.path(FILE), DENY);
  for (let index = 0; index < 270; index++) store.set(box.path(`${index}.yaml`), DENY);
  expect([readdirSync(box.path('~/.afk/last-good')).length, store.get(box.path(FILE))]).toEqual([256, DENY]);
});
