import { shellCall } from '../agents/claude/tools.ts';
import type { Decision } from '../core/verdict.ts';
import { decide } from '../decide/decide.ts';
import type { Policy } from '../decide/policy.ts';
import { runsAnything } from '../policy/learn/command-grant.ts';
import type { Grant } from '../policy/learn/grant.ts';
import { holdsSecret } from '../policy/learn/holds-secret.ts';
import { compileGrant } from '../policy/learn/offer.ts';
import { parseSound } from '../policy/learn/policy-editing.ts';
import { listYaml, ruleEntry } from '../policy/learn/rule-yaml.ts';
import { redact } from '../secrets/redact.ts';
import { UserError } from '../user-error.ts';
import { commandLines } from './witness.ts';

/** The presets' asks in a decision, but for those about secrets, which no quick rule lifts. */
function presetAsks({ findings }: Decision): string[] {
  return findings
    .flatMap(({ basis, rules }) => (basis === 'rule' ? rules : []))
    .filter(
      ({ id, action, preset, layer }) =>
        action === 'ask-remote' && preset && layer !== 'guard' && !id.startsWith('secrets.'),
    )
    .map(({ id }) => id);
}

/**
 * The rule that allows a command pattern, as YAML. It overrides the presets that ask about the pattern's plainest
 * commands, so `git push *` leaves a forced push asking. Throws a UserError if such a rule would not help.
 */
export function ruleAllowing(policy: Policy, pattern: string): string {
  const yamlOf = (grant: Grant): string => listYaml([ruleEntry({ action: 'allow', ...grant })]);
  const plain = { command: [pattern.trim()] };
  if (holdsSecret(plain, redact)) throw new UserError('the rule would hold a secret', 'put `*` in its place');
  const { rules } = parseSound(`rules:\n${yamlOf(plain)}`, { file: 'afk allow', layer: 'session', folder: '' });
  const matchers = rules.flatMap(({ rule }) => rule.matchers).filter((matcher) => matcher.kind === 'command');
  for (const { program, words } of matchers) {
    const fixed = words.filter((word) => typeof word === 'string');
    if (typeof program !== 'string' || (words.includes(null) && runsAnything(program, fixed, policy.programs))) {
      throw new UserError(`\`${pattern}\` would allow any code`, 'name the program and what it is to run');
    }
  }

  const samples = matchers.flatMap((matcher) => commandLines(matcher).slice(0, 2)).map((line) => shellCall(line));
  const overrides = [...new Set(samples.flatMap((call) => presetAsks(decide(policy, call))))].sort();
  const grant = overrides.length > 0 ? { ...plain, overrides } : plain;
  const sessionRules = [compileGrant(grant, 'candidate') ?? []].flat();
  const decisions = samples.map((call) => decide(policy, call, { sessionRules }));
  if (decisions.some(({ verdict }) => verdict === 'allow')) return yamlOf(grant);
  throw new UserError(
    `a rule would not allow \`${pattern}\`: ${decisions[0]?.reason}`,
    'an allow lifts only the asks of presets; `afk policy test --command` shows the rules that decide',
  );
}
