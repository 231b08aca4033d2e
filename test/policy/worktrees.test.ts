import { renameSync, symlinkSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { decide } from '../../src/index.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { Sandbox } from '../support/sandbox.ts';

const TREES = ['.', '.claude/worktrees/a', '../sibling', 'trees/b', '../moved'];
let box: Sandbox;

beforeAll(async () => {
  box = new Sandbox({
    'afk.policy.yaml': `extends: [afk:recommended, team/base.yaml]\n${rules(
      'id: db, action: deny, write: ./migrations/**, except: { write: ./migrations/README.md }',
      'id: ops, action: deny, command: ./ops/* *',
      'id: gen, action: allow, command: ./tools/gen *',
      'id: agent, action: deny, write: [./.claude, worktrees]',
    )}`,
    'team/base.yaml': 'version: 1',
  });
  box.git('add', '.');
  box.git('commit', '--quiet', '-m', 'start');
  for (const tree of [...TREES.slice(1, -1), '../before']) box.git('worktree', 'add', '--quiet', tree);
  renameSync(box.path('../before'), box.path('../moved'));
  symlinkSync(box.path('../sibling/team'), box.path('../link'), 'junction');
  box.git('worktree', 'add', '--quiet', '../sibling/migrations/inner');
  box.git('init', '--quiet', '../stranger');
  await box.afk(['trust', '--yes']);
});
afterAll(() => box.remove());

function judge(start, cwd, command) {
  const policy = loadLayers(projectOf({ home: box.home, startDir: box.path(start) }));
  return decide(policy, { tool: 'Bash', input: { command } }, { cwd: box.path(cwd) });
}

describe.each(TREES.slice(0, 3))('a session that started in %s', (start) => {
  test.each(TREES)('is held to the rules in %s, from inside it and from outside', (tree) => {
    for (const cwd of [tree, start]) {
      const at = box.path(tree).replaceAll('\\', '/');
      const commands = [
        `touch ${at}/migrations/1.sql`,
        `rm -r ${at}/migrations`,
        `${at}/ops/wipe`,
        `touch ${at}/team/base.yaml`,
      ];
      expect(commands.map((command) => judge(start, cwd, command).rules[0])).toEqual([
        'db',
        'db',
        'ops',
        'guard.policy',
      ]);
    }
  });

  test.each(TREES)('does ordinary work in %s', (tree) => {
    const work =
      'echo a > src/a.ts && touch migrations/README.md && ./tools/gen && npm test && git add . && grep -r a .';
    expect(judge(start, tree, work).reason).toMatch(/^allowed/);
  });
});

test.each(['.claude/worktrees/new', '../new', 'new'])('rules hold in %s, which the same call makes', (tree) => {
  expect(judge('.', '.', `git worktree add ${tree} && touch ${tree}/migrations/1.sql`).rules).toContain('db');
});

test.each(['rm -r trees', 'mv trees old', 'rm -r .claude/worktrees'])(
  '`%s` reaches the worktrees inside',
  (command) => {
    expect(judge('.', '.', command).rules).toContain('db');
  },
);

test('removing a worktree is no change to the files that rules name', () => {
  expect(judge('.', '.', 'git worktree remove trees/b').verdict).not.toBe('deny');
});

test('no allow reaches another repository, or the main checkout from a worktree', () => {
  expect(judge('.', '../stranger', 'touch migrations/1.sql').verdict).toBe('ask-remote');
  expect(judge('../sibling', '../sibling', 'touch ../shop/a').rules).toEqual(
    judge('.', '.', 'touch ../stranger/a').rules,
  );
});

test('rules hold in a worktree that is reached through a link', () => {
  expect(judge('.', '.', 'touch ../link/base.yaml').rules).toContain('guard.policy');
});

test('a worktree inside another is held to the rules of both', () => {
  expect(judge('.', '.', 'touch ../sibling/migrations/inner/a').rules).toEqual(['db']);
});

test('from a worktree, a change to the main checkout is outside, and no written allow covers it', () => {
  expect(judge('../sibling', '../sibling', 'touch ../shop/a').rules).toEqual(['files.outside']);
  const policy = policyOf(rules('action: allow, write: ./**'), {
    root: box.path('../sibling'),
    home: box.home,
    platform: process.platform,
  });
  const placed = { ...policy, repository: { mainRoot: box.project } };
  expect(judged(placed, ['Write', { file_path: box.path('a') }]).verdict).toBe('ask-remote');
});
