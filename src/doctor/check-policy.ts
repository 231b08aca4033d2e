import { settingsInForce } from '../claude/install.ts';
import { decide } from '../decide/decide.ts';
import type { Policy } from '../decide/policy.ts';
import { livePolicy } from '../policy/live.ts';
import { plural } from '../text/visible.ts';
import { type Finding, ok, type Patient, problem, warning } from './finding.ts';

/** Claude Code's own ask rules prompt whatever a hook says, so they undo a policy's allow. */
function overlaps(policy: Policy, { home, dir }: Patient): Finding[] {
  const index: Policy['index'] = {
    get: (key) => policy.index.get(key)?.filter(({ rule }) => rule.label.layer !== 'claude'),
  };
  return settingsInForce(home, dir).flatMap(({ path, settings }) =>
    [settings.permissions?.ask].flat().flatMap((rule) => {
      const command = /^Bash\((.+?)(?:[: ]?\*)?\)$/.exec(String(rule))?.[1];
      if (!command) return [];
      const decision = decide({ ...policy, index }, { tool: 'Bash', input: { command } }, { cwd: dir });
      if (decision.verdict !== 'allow') return [];
      const message = `the ask rule \`${rule}\` in \`${path}\` prompts for what \`${decision.rules[0]}\` allows`;
      return warning('policy', message, 'remove the ask rule, if the policy is meant to decide');
    }),
  );
}

export async function checkPolicy(patient: Patient): Promise<Finding[]> {
  const policy = await livePolicy(patient.home, patient.dir);
  const { problems, waiting } = policy;
  const findings = [
    ...problems.map((cause) => problem('policy', cause, 'mend the file; until then every risky call asks')),
    ...(waiting > 0 ? [warning('policy', `${plural(waiting, 'rule')} not yet trusted`, 'run `afk trust`')] : []),
    ...overlaps(policy, patient),
  ];
  return findings.length > 0 ? findings : [ok('policy', 'it loads, and nothing waits for trust')];
}
