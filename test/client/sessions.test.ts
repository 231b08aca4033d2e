import { expect, test } from 'vitest';
import { afk, auditOf, POLICY, workstation } from './harness.ts';
import { bash } from './scripted-model.ts';

test('a session in an added folder keeps its denies when a continuation of it ends meanwhile', async () => {
  const continueElsewhere = async () => {
    await box.print(['--continue']);
    return bash('touch denied');
  };
  const script = [bash('cd ../lib'), continueElsewhere, 'The other is done.', 'Done.'];
  const box = await workstation(script, { 'afk.policy.yaml': POLICY, '../lib/index.js': '' });
  await afk(box, 'install --scope user --resident', 'trust --yes');
  await box.print(['--allowedTools', 'Bash', '--add-dir', box.path('../lib')]);
  expect([box.exists('../lib/denied'), box.exists('denied')]).toEqual([false, false]);
  expect((await auditOf(box)).at(-1)).toMatchObject({ verdict: 'deny', rules: [{ id: 'keep-out' }] });
});

test("under dontAsk a preset's allow runs nothing that the mode refuses, and a written allow holds", async () => {
  const policy = POLICY.replace('afk:baseline', 'afk:recommended');
  const box = await workstation([bash('mkdir routine'), bash('touch allowed'), 'Done.'], { 'afk.policy.yaml': policy });
  await afk(box, 'install --scope user', 'trust --yes');
  await box.print(['--permission-mode', 'dontAsk']);
  expect([box.exists('routine'), box.exists('allowed')]).toEqual([false, true]);
  expect((await auditOf(box)).map(({ verdict }) => verdict)).toEqual(['pass', 'allow']);
});
