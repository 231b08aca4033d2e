import { mkdirSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { relative } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { lossFacts } from '../../src/decide/loss-facts.ts';
import { keepsOf } from '../../src/decide/losses.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { Sandbox } from '../support/sandbox.ts';

const COMMITTED = {
  '.gitignore':
    '*.db\n/storage/*\ndocs/\nuploads\ndeps\n_build\ndist\n/tmp\n/lib\npy312\nout\nlogs\n.env\n.claude/worktrees/\n',
  'README.md': '# app\n',
  'src/old.ts': 'x\n',
  'src/legacy/a.c': 'x\n',
  'src/legacy/keys/a.snap': 'x\n',
  'src/build/plan.ts': 'x\n',
  'server/orders.js': 'v1\n',
  'server/users.js': 'v1\n',
  'bin/cli.js': 'x\n',
  'packages/a/index.ts': 'x\n',
  'config/local.yml': 'x\n',
  'odd [name]/ü *.txt': 'x\n',
};

const IGNORED = {
  'data/tickets.db': 'SQLite format 3\0rows',
  'storage/development.sqlite3': 'SQLite format 3\0rows',
  'docs/tracker.md': 'Three weeks of notes.\n',
  'uploads/a.jpg': 'x',
  'deps/a/mix.exs': '\n',
  '_build/a': 'x',
  'dist/a.js': 'x',
  'lib/a.js': 'x',
  'tmp/cache/a': 'x',
  'tmp/plan.md': 'x',
  'py312/pyvenv.cfg': 'x',
  'tmp/dev.sqlite3': 'rows',
  'packages/a/dist/index.js': 'x',
};

const boxes: Sandbox[] = [];
afterAll(() => Promise.all(boxes.map((box) => box.remove())));

function repository(files: Record<string, string> = {}, prepare = (_: Sandbox) => {}) {
  const box = new Sandbox(COMMITTED);
  boxes.push(box);
  box.git('add', '--all');
  box.git('commit', '--quiet', '--message=Start');
  for (const [name, text] of Object.entries(files)) box.write(name, text);
  prepare(box);
  const policy = (text = '') => policyOf(`extends: [afk:recommended]\n${text}`, { root: box.project, home: box.home });
  return { box, policy, recommended: policy() };
}

/** A row is a call, the rule that asks or `allow`, and the files that are kept. */
function check(files: Record<string, string>, prepare: (box: Sandbox) => void, rows: [unknown, string, string[]?][]) {
  const { box, recommended } = repository(files, prepare);
  test.each(rows)('%s: %s', (call, outcome, keeps = []) => {
    const decision = judged(recommended, call);
    if (outcome === 'allow') expect(decision.verdict, decision.reason).toBe('allow');
    else expect([decision.verdict, ...decision.rules]).toEqual(expect.arrayContaining(['ask-remote', outcome]));
    const kept = keepsOf(decision).map((path) => relative(box.project, path));
    expect(kept.sort()).toEqual(keeps);
  });
}

const write = (file_path: string) => ['Write', { file_path, content: 'new\n' }];
const TREE = 'files.delete-tree';
const DISCARD = 'git.discard';

describe.skipIf(process.platform === 'win32')('deleting, moving and overwriting', () => {
  const files = {
    ...IGNORED,
    'server/orders.js': 'v1\nworked out by hand\n',
    'config/local.yml': 'mine\n',
    'analysis.ipynb': '{"cells": []}',
    'Untitled.ipynb': '{}',
    'notes/a.md': 'x',
    'draft/orders.js': 'v0',
    'draft/users.js': 'v0',
    'bin/mine.sh': 'x',
    'fresh/server/orders.js': 'v0',
    'fresh/README.md': 'x',
    'out.log': 'x',
    'out/run/9/model.safetensors': 'x',
    'out/run/9/page.png': 'x',
    'logs/a.log.1': 'x',
    'logs/run/events.out.tfevents.1': 'x',
    'deps/fork/.git/HEAD': 'x',
    'big.bin': '',
    'src/legacy/__pycache__/a.pyc': 'x',
    'packages/a/node_modules/b/index.js': 'x',
    '../elsewhere.txt': 'x',
  };
  const prepare = (box: Sandbox) => {
    truncateSync(box.path('big.bin'), 101 * 1024 * 1024);
    box.git('archive', '--output=bundle.tgz', 'HEAD', 'server');
    mkdirSync(box.path('empty'));
    symlinkSync('notes', box.path('link'));
    utimesSync(box.path('src/old.ts'), 1, 1);
    box.git('update-index', '--skip-worktree', 'config/local.yml');
  };
  check(files, prepare, [
    ['rm data/tickets.db && python app.py', 'allow', ['data/tickets.db']],
    ['rm -f storage/development.sqlite3', 'allow', ['storage/development.sqlite3']],
    ['cd data && rm -rf tickets.db ../README.md', 'allow', ['data/tickets.db']],
    ['truncate -s 0 data/tickets.db', 'allow', ['data/tickets.db']],
    ['rm config/local.yml', 'allow', ['config/local.yml']],
    ['rm link', 'allow', ['link']],
    ['rm link/a.md', 'allow', ['notes/a.md']],
    ['rm src/old.ts', 'allow'],
    ['rm missing.txt dist/a.js', 'allow'],
    ['rm out.log', 'allow', ['out.log']],
    ['rm tmp/plan.md tmp/cache/a', 'allow', ['tmp/plan.md']],
    ['rm ../elsewhere.txt', 'files.outside', ['../elsewhere.txt']],
    ['rm big.bin', 'files.only-copy'],
    ['rm big.bin notes/a.md', 'files.only-copy', ['notes/a.md']],
    ['echo > big.bin', 'files.only-copy'],
    ['echo x >> big.bin', 'allow'],
    ['mv big.bin bigger.bin', 'allow'],

    [write('docs/tracker.md'), 'allow', ['docs/tracker.md']],
    [write('server/orders.js'), 'allow', ['server/orders.js']],
    [write('server/users.js'), 'allow'],
    [write('src/new.ts'), 'allow'],
    [['Edit', { file_path: 'docs/tracker.md', old_string: 'Three', new_string: 'Four' }], 'allow'],
    ['echo x > docs/tracker.md', 'allow', ['docs/tracker.md']],
    [': > docs/tracker.md', 'allow', ['docs/tracker.md']],
    ['echo x | tee docs/tracker.md', 'allow', ['docs/tracker.md']],
    ['echo x | tee -a docs/tracker.md', 'allow'],
    ['curl -s localhost:3000 -o docs/tracker.md', 'allow', ['docs/tracker.md']],
    ['npm test > out.log', 'allow'],
    ['touch docs/tracker.md', 'allow'],
    ['cp draft/orders.js server/orders.js', 'allow', ['server/orders.js']],
    ['cp draft/* server/', 'allow', ['server/orders.js']],
    ['cp -r draft/. server', 'allow', ['server/orders.js']],
    ['rsync -a draft/ server/', 'allow', ['server/orders.js']],
    ['cp -r draft server', 'allow'],
    ['cp -r notes/. server', 'allow'],
    ['mv Untitled.ipynb analysis.ipynb', 'allow', ['analysis.ipynb']],

    ['mv notes archive', 'allow'],
    ['mv src/legacy src/older', 'allow'],
    ['mv notes/a.md /tmp/afk-a.md', 'allow', ['notes/a.md']],
    ['mv notes/a.md b.md && rm b.md', 'allow', ['notes/a.md']],
    ['mv notes/a.md src/legacy/ && rm -rf src/legacy', 'allow', ['notes/a.md']],
    ['mv notes old && rm -rf old', TREE, ['notes/a.md']],
    ['mv notes dist/', TREE, ['notes/a.md']],

    ['rm -rf src/legacy', 'allow'],
    ['rm -rf src/build', 'allow'],
    ['rm -rf packages/a empty', 'allow'],
    ["rm -r 'odd [name]'", 'allow'],
    ['git rm -rf src/legacy', 'allow'],
    ['rm src/*.ts', 'allow'],
    ["find src -name '*.c' -delete", 'allow'],
    ['rm -rf deps _build dist lib py312', 'allow'],
    ['mkdir probe && echo 1 > probe/a && rm -rf probe', 'allow'],
    ['rm -rf tmp', 'allow', ['tmp/dev.sqlite3', 'tmp/plan.md']],
    ['rm -rf out', 'allow', ['out/run/9/model.safetensors']],
    ['rm -rf logs', TREE, ['logs/run/events.out.tfevents.1']],
    ['rm -rf deps/fork', TREE, ['deps/fork/.git/HEAD']],
    ['rm -rf bin', 'allow', ['bin/mine.sh']],
    ['rm -rf uploads', TREE, ['uploads/a.jpg']],
    ['mkdir -p uploads && rm -rf uploads', TREE, ['uploads/a.jpg']],
    ['rm -rf server', TREE, ['server/orders.js']],
    ['rm -rf config', TREE, ['config/local.yml']],
    ['rm -rf link/', TREE, ['notes/a.md']],
    ['rm *.ipynb', TREE, ['Untitled.ipynb', 'analysis.ipynb']],
    ["find server -name '*.js' -delete", TREE, ['server/orders.js']],
    ['rsync -a --delete draft/ notes/', TREE, ['notes/a.md']],
    ['rm -rf missing', TREE],
    ['rm -rf vendor', TREE],
    ['rm -rf storage/gone', 'allow'],
    ['git mv server old && rm -rf old', TREE],
    ['mv draft/* notes/', 'allow'],
    ['mv draft/* notes/ && rm notes/users.js', TREE, ['draft/orders.js', 'draft/users.js']],
    ['cp -r fresh/. .', 'guard.policy', ['server/orders.js']],
    ['tar xzf bundle.tgz', 'guard.policy', ['server/orders.js']],
    ['tar czf bundle.tgz src', 'allow', ['bundle.tgz']],
    ['git stash pop && rm -rf src/legacy', TREE],
  ]);
});

describe.skipIf(process.platform === 'win32')('git, with nothing uncommitted', () => {
  const prepare = (box: Sandbox) => {
    box.git('branch', 'merged');
    box.git('checkout', '--quiet', '-b', 'alone');
    box.write('data/tickets.db', 'seed');
    box.git('add', '--force', 'data/tickets.db');
    box.git('commit', '--quiet', '--message=Alone');
    box.git('branch', 'twin');
    box.git('commit', '--quiet', '--allow-empty', '--message=More');
    box.git('checkout', '--quiet', 'main');
    box.write('data/tickets.db', 'rows');
    box.write('README.md', 'stashed\n');
    box.git('stash', '--quiet');
    for (const name of ['clean', 'dirty'])
      box.git('worktree', 'add', '--quiet', '-b', name, `.claude/worktrees/${name}`);
    box.write('.claude/worktrees/dirty/new.ts', 'x');
    box.git('worktree', 'add', '--quiet', '--detach', '.claude/worktrees/detached');
    box.git('-C', '.claude/worktrees/detached', 'commit', '--quiet', '--allow-empty', '--message=Adrift');
    utimesSync(box.path('src/old.ts'), 1, 1);
  };
  check({}, prepare, [
    ['git reset --hard', 'allow'],
    ['git reset --hard HEAD && git clean -fd', 'allow'],
    ['git checkout .', 'allow'],
    ['git checkout -- src', 'allow'],
    ['git restore -SW src/old.ts', 'allow'],
    ['git checkout -f merged', 'allow'],
    ['git checkout merged -- src', 'allow'],
    ['git checkout alone -- data/tickets.db', 'allow', ['data/tickets.db']],
    ['git checkout -f alone', DISCARD, ['data/tickets.db']],
    ['git reset --hard alone', 'git.rewrite', ['data/tickets.db']],
    ['git restore missing.ts', DISCARD],
    ['git restore "$FILE"', DISCARD],
    ['git restore -p', DISCARD],
    ['git stash pop && git checkout .', DISCARD],
    ['git checkout merged && git clean -fd', DISCARD],
    ['echo > .gitignore && git clean -fd', DISCARD],
    ['git clean -fdxq', DISCARD, ['data/tickets.db']],
    ['git clean -fdx -e data', 'allow'],
    ['git clean -fdx -e --afk-recoverable', DISCARD],
    ['git rebase --skip', DISCARD],
    ['git branch -D merged', 'allow'],
    ['git checkout main && git branch -D twin', 'allow'],
    ['git branch -D alone', 'git.delete-ref'],
    ['git branch -D merged missing', 'git.delete-ref'],
    ['git branch -f merged alone', 'git.delete-ref'],
    ['git stash drop', DISCARD],
    ['git stash clear', DISCARD],
    ['git worktree remove --force .claude/worktrees/clean', 'allow'],
    ['git worktree remove --force .claude/worktrees/dirty', DISCARD, ['.claude/worktrees/dirty/new.ts']],
    ['git worktree remove --force .claude/worktrees/detached', DISCARD],
  ]);
});

describe.skipIf(process.platform === 'win32')('git, with uncommitted work', () => {
  const prepare = (box: Sandbox) => {
    box.write('server/orders.js', 'v1\nv2\n');
    box.git('stash', '--quiet');
    box.git('stash', 'apply', '--quiet');
    box.write('README.md', 'staged\n');
    box.git('add', 'README.md');
    box.write('notes/a.md', 'x');
    box.write('src/__pycache__/a.pyc', 'x');
  };
  check({}, prepare, [
    ['git restore server/orders.js', 'allow', ['server/orders.js']],
    ['cd server && git checkout -- orders.js users.js', 'allow', ['server/orders.js']],
    ['git -C server checkout HEAD orders.js', 'allow', ['server/orders.js']],
    ['git rm -f server/orders.js', 'allow', ['server/orders.js']],
    ['git restore README.md', 'allow'],
    ['git checkout HEAD -- README.md', 'allow', ['README.md']],
    ['git restore src', 'allow'],
    ['git restore server', DISCARD, ['server/orders.js']],
    ["git restore '*.js'", DISCARD, ['server/orders.js']],
    ['git checkout .', DISCARD, ['server/orders.js']],
    ['cd src && git reset --hard', DISCARD, ['README.md', 'server/orders.js']],
    ['git switch -f main', DISCARD, ['README.md', 'server/orders.js']],
    ['git clean -fd', DISCARD, ['notes/a.md']],
    ['git clean -f notes/a.md', 'allow', ['notes/a.md']],
    ['git clean -fd src', 'allow'],
    ['git add -A && git checkout HEAD -- src', DISCARD],
    ['git stash drop', 'allow'],
    ['git stash drop && git stash drop', DISCARD],
  ]);
});

describe.skipIf(process.platform === 'win32')('in a written rule', () => {
  const { box, policy, recommended } = repository({ 'server/orders.js': 'v2\nv3\n', 'notes/a.md': 'x', 'b.md': 'x' });
  const edit = (file_path: string) => ['Edit', { file_path, old_string: 'v', new_string: 'w' }];
  const onlyCopy = 'id: mine, action: deny, write: server, recoverable: false';
  test.each([
    [onlyCopy, edit('server/orders.js'), 'deny'],
    [onlyCopy, edit('server/users.js'), 'allow'],
    [onlyCopy, write('server/new.js'), 'allow'],
    [onlyCopy, 'rm server/users.js', 'allow'],
    [onlyCopy, 'git reset --hard', 'deny'],
    [
      'id: mine, action: deny, delete: server, except: { delete: server, recoverable: true }',
      'rm server/orders.js',
      'deny',
    ],
    [
      'id: mine, action: deny, delete: server, except: { delete: server, recoverable: true }',
      'rm server/users.js',
      'allow',
    ],
    ['id: mine, action: deny, write: "*.snap"', 'rm -r src/legacy', 'deny'],
    ['id: mine, action: deny, write: keys', 'mv src/legacy src/older', 'deny'],
    ['id: mine, action: deny, write: "*.snap"', 'rm -r src/build', 'allow'],
  ])('%s: %s', (rule, call, verdict) => {
    const decision = judged(policy(rules(rule)), call);
    expect(decision.verdict).toBe(verdict);
    if (verdict === 'deny') expect([decision.rules, keepsOf(decision)]).toEqual([['mine'], []]);
  });

  test('`recoverable` needs `write` or `delete`', () => {
    expect(policy(rules('action: deny, read: a, recoverable: false')).problems.join()).toContain(
      'narrows `write` or `delete`',
    );
  });

  test.each([
    [
      'git reset --hard',
      'Loses 3 changed lines in 1 file that git cannot bring back: server/orders.js. afk keeps a copy, for `afk undo`.',
    ],
    ['git clean -fd', 'Loses 2 files that git cannot bring back: b.md, notes/a.md. afk keeps a copy, for `afk undo`.'],
  ])('the fact on `%s`', (command, fact) => {
    expect(lossFacts(judged(recommended, command), recommended)).toEqual([fact]);
  });

  test('two branches do not vouch for each other', () => {
    const tip = box.git('commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'Alone').trim();
    for (const name of ['one', 'two']) box.git('branch', name, tip);
    expect(judged(recommended, 'git branch -D one').verdict).toBe('allow');
    const decision = judged(recommended, 'git branch -D one; git branch -D two');
    expect(decision.rules).toEqual(['git.delete-ref']);
    expect(lossFacts(decision, recommended)[0]).toBe(`Loses 1 commit that only one holds (${tip.slice(0, 10)}).`);
  });
});
