import { expect, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { DIALOG, POLICY, workstation } from './harness.ts';
import { bash, subagent } from './scripted-model.ts';

const report = async (box, command) => JSON.parse((await box.afk(['policy', command, '--json'])).stdout);

test("replay reads the client's own transcripts, a subagent's too, before afk is installed", async () => {
  const box = await workstation([bash('ls'), bash('touch denied'), subagent()], { 'afk.policy.yaml': POLICY });
  box.model.subagentScript = [bash('touch asked'), 'Helped.'];
  await box.print();
  expect(await report(box, 'replay')).toMatchObject({
    calls: 4,
    verdicts: { allow: 1, deny: 1, 'ask-remote': 1, pass: 1 },
  });
});

test('suggest leaves out what was turned down at the keyboard', async () => {
  const box = await workstation(
    ['shopctl sync', 'shopctl sync', 'wipectl all', 'wipectl all'].map((each) => bash(each)),
  );
  const suggested = async () => JSON.stringify((await report(box, 'suggest')).suggestions);
  // With no terminal the client refuses them all, which is nobody's decision.
  await box.print();
  expect(await suggested()).toContain('wipectl all');

  box.model.script = [bash('wipectl all')];
  await box.open().press('Escape', DIALOG);
  await until(async () => !(await suggested()).includes('wipectl'));
  expect(await suggested()).toContain('shopctl sync');
});
