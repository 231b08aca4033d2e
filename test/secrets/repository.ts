import { rmSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { withContents } from '../../src/decide/content/with-contents.ts';
import { decide, worldOf } from '../../src/decide/decide.ts';
import { judge } from '../../src/decide/judge.ts';
import { effectsOf } from '../../src/effects/effects-of.ts';
import { loadPolicy } from '../../src/index.ts';
import { SECRETS, withSecrets } from '../support/made-up-secrets.ts';
import { Sandbox } from '../support/sandbox.ts';

const boxes: Sandbox[] = [];
afterAll(() => {
  for (const box of boxes) rmSync(box.folder, { recursive: true, force: true });
});

/** One repository for many calls, since judging changes nothing. It is made when the first of them needs it. */
export function repository(
  committed: object,
  untracked: object,
  { policy = '', prepare = (_box: Sandbox) => {} } = {},
) {
  let made;
  return () => {
    if (made) return made;
    const box = new Sandbox(withSecrets({ ...committed, 'afk.policy.yaml': `extends: [afk:recommended]\n${policy}` }));
    boxes.push(box);
    box.git('add', '--all', '--force');
    box.git('commit', '--quiet', '--message=Start');
    for (const [name, text] of Object.entries(withSecrets(untracked))) box.write(name, text);
    prepare(box);
    made = loadPolicy({ file: box.path('afk.policy.yaml'), dir: box.project, home: box.home });
    return made;
  };
}

export const typed = (call) =>
  callOf(
    withSecrets(
      typeof call === 'string' ? { tool: 'Bash', input: { command: call } } : { tool: call[0], input: call[1] },
    ),
  );

/** Each row is a call and the rule that stops it, if one does. */
export function check(policy, rows) {
  test.each(rows.map(([call, rule]) => [call, rule ?? 'allowed']))('%j: %s', (call, rule) => {
    const decision = decide(policy(), typed(call));
    if (rule === 'allowed') expect(decision.verdict, decision.reason).toBe('allow');
    else expect(decision.rules, decision.reason).toContain(rule);
    for (const secret of Object.values(SECRETS))
      expect(JSON.stringify(decision.findings.map(({ effect }) => effect.content))).not.toContain(secret);
  });
}

/** The verdict in a world that `change` has altered. */
export const verdictIn = (change, command, policy) => {
  const [call, world] = [typed(command), change(worldOf(policy, {}))];
  const effects = withContents(policy, effectsOf(call, world), call.action, world);
  return judge(policy, effects, { permissionMode: 'default', sessionRules: [], now: 0 }).verdict;
};
