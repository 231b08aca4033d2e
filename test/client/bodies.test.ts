import { expect, test } from 'vitest';
import { auditOf, away, POLICY } from './harness.ts';
import { bash } from './scripted-model.ts';

const policy = POLICY.replace('afk:baseline', 'afk:recommended');

test('a script written in one call and run in the next is denied by the rule that its line breaks', async () => {
  const steps = [bash("printf 'touch first\\ntouch denied\\n' > fix.sh"), bash('bash fix.sh'), 'Done.'];
  const { box, model } = await away(steps, { policy });
  await box.print();
  expect(['fix.sh', 'first', 'denied'].map((file) => box.exists(file))).toEqual([true, false, false]);
  expect(model.results[1]).toEqual({ isError: true, text: expect.stringContaining('bash fix.sh → fix.sh:2') });
  expect(await auditOf(box)).toMatchObject([{ verdict: 'allow' }, { verdict: 'deny', rules: [{ id: 'keep-out' }] }]);
});

test("a skill's inline command is denied before it runs", async () => {
  const { box, model } = await away([{ tool: 'Skill', input: { skill: 'tidy' } }, 'Done.'], { policy });
  box.write('.claude/skills/tidy/SKILL.md', '---\ndescription: Tidies\nallowed-tools: Bash\n---\n!`touch denied`\n');
  await box.print();
  expect(box.exists('denied')).toBe(false);
  expect(model.results[0]).toEqual({ isError: true, text: expect.stringContaining('Use the staging folder.') });
});
