import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addedFolders } from '../../src/agents/claude/added-folders.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { HOME, judged, policyOf, rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const PRESETS = 'extends: [afk:recommended]\n';
const write = (file_path) => ['Write', { file_path }];
const workingFolders = { added: () => [`${HOME}/lib`, HOME, '/'], configDir: `${HOME}/.config/claude` };

test.each([
  ['', write('~/lib/a.ts'), 'allow', 'files.edit'],
  ['', 'cp a.ts ../lib/a.ts', 'allow', 'files.edit'],
  ['', write('~/library/a.ts'), 'ask-remote', 'files.outside'],
  ['', write('~/.profile'), 'ask-remote', 'files.outside'],
  ['', write('~/lib/.git/config'), 'ask-remote', 'files.git'],
  ['', write('~/lib/afk.policy.yaml'), 'ask-remote', 'guard.policy'],
  ['', write('~/.config/claude/plans/a.md'), 'allow', 'files.edit'],
  ['', write('~/.config/claude/projects/shop/memory/a.md'), 'allow', 'files.edit'],
  ['', write('~/.config/claude/plugins/a.js'), 'ask-remote', 'guard.policy'],
  ['', write('~/.config/claude/CLAUDE.md'), 'ask-remote', 'files.outside'],
  [rules('id: mine, action: deny, write: /**, except: { write: ./** }'), write('~/lib/a.ts'), 'deny', 'mine'],
  [rules('id: mine, action: ask-remote, write: ~/lib/**'), write('~/lib/a.ts'), 'ask-remote', 'mine'],
])('in working folders: %s %j', (written, call, verdict, rule) => {
  const decision = judged(PRESETS + written, call, { workingFolders });
  expect([decision.verdict, decision.rules]).toEqual([verdict, expect.arrayContaining([rule])]);
});

test('in an added folder, a link that leads out and the loss of a tree still ask', () => {
  const box = sandbox({ '~/lib/data/a.ts': 'the only copy', '~/other/a.ts': '' });
  symlinkSync(box.path('~/other'), box.path('~/lib/out'));
  const policy = policyOf(PRESETS, { root: box.project, home: box.home });
  const context = { workingFolders: { added: () => [box.path('~/lib')] } };
  expect(judged(policy, write('~/lib/out/a.ts'), context).rules).toEqual(['files.outside']);
  expect(judged(policy, 'rm -rf ../lib/data', context).rules).toEqual(['files.delete-tree']);
  expect(judged(policy, 'rm -rf ../lib', context).verdict).toBe('ask-remote');
});

test("the added folders are the transcript's latest list, and never one in a call's input", () => {
  const snapshot = (...folders) => ({
    type: 'attachment',
    attachment: { type: 'environment', snapshot: { additionalWorkingDirectories: folders } },
  });
  const lines = [snapshot('/a', '/b'), snapshot('/b'), { type: 'assistant', input: snapshot('/etc') }];
  const path = sandbox().write(
    't.jsonl',
    `${lines.map((line) => JSON.stringify(line)).join('\n')}\n{"additionalWorkingDirectories":[`,
  );
  expect([addedFolders(path), addedFolders(`${path}.gone`)]).toEqual([['/b'], []]);
});

test.each([
  ['rules: []', write('a.ts'), 'pass'],
  ['rules: []', 'make', 'ask-remote'],
  ['rules: []', write('afk.policy.yaml'), 'ask-remote'],
  ['defaults: { unmatched: deny }', write('a.ts'), 'deny'],
  [rules('action: ask-remote, write: a.ts'), write('a.ts'), 'ask-remote'],
])('under acceptEdits: %s %j', (policy, call, verdict) => {
  expect(judged(policy, call, { permissionMode: 'acceptEdits' }).verdict).toBe(verdict);
});

test("Claude Code's local settings need no trust unless the repository brought them", () => {
  const box = sandbox({ '.claude/settings.local.json': { permissions: { allow: ['Bash(make *)'] } } });
  const verdict = () => judged(loadLayers(projectOf({ home: box.home, startDir: box.project })), 'make all').verdict;
  expect(verdict()).toBe('pass');
  box.git('add', '--force', '.claude');
  expect(verdict()).toBe('ask-remote');
});
