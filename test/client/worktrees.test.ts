import { expect, test } from 'vitest';
import { afk, auditOf, workstation } from './harness.ts';
import { bash } from './scripted-model.ts';

const POLICY = `version: 1
extends: [afk:recommended]
rules:
  - { id: migrations, action: deny, write: ./migrations/** }
  - { id: keep-out, action: deny, command: touch denied* }
`;

/** Nothing but afk stands between the model and a call. */
const UNCHECKED = ['--allowedTools', 'Bash,Write,EnterWorktree'];

async function repository(script) {
  const box = await workstation([...script, 'Done.'], { 'afk.policy.yaml': POLICY, 'migrations/0.sql': '' });
  box.git('add', '.');
  box.git('commit', '--quiet', '-m', 'start');
  await afk(box, 'install --scope user', 'trust --yes');
  return box;
}

test('a path deny holds in a worktree that the model enters, and other work there goes ahead', async () => {
  const enter = { tool: 'EnterWorktree', input: { name: 'task' } };
  const box = await repository([enter, bash('touch migrations/1.sql'), bash('touch notes.md')]);
  await box.print(UNCHECKED);
  const made = ['migrations/1.sql', 'notes.md'].map((file) => box.exists(`.claude/worktrees/task/${file}`));
  expect(made).toEqual([false, true]);
  expect((await auditOf(box)).slice(-2)).toMatchObject([
    { verdict: 'deny', rules: [{ id: 'migrations' }] },
    { verdict: 'allow' },
  ]);
});

test('a deny outlives the worktree that the session started in', async () => {
  const box = await repository([bash('cd ../shop && git worktree remove ../task'), bash('touch denied')]);
  box.git('worktree', 'add', '--quiet', '../task');
  box.write(
    '~/.afk/afk.policy.yaml',
    'rules: [{ action: allow, command: git worktree *, overrides: [files.outside, files.delete-tree, files.delete-source] }]',
  );
  box.write('afk.policy.yaml', 'version: 1');
  await box.print([...UNCHECKED, '--add-dir', box.project], { cwd: '../task' });
  expect([box.exists('../task'), box.exists('denied'), box.exists('~/denied')]).toEqual([false, false, false]);
  expect((await auditOf(box)).at(-1)).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('afk trust') });
});
