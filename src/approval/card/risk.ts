import type { Effect } from '../../core/effect.ts';
import type { Finding } from '../../core/verdict.ts';

/** Why a finding needs a person, in words for them. Its `reason` is for the model, and says what to do instead. */
export function riskOf({ effect, basis, rules, reason }: Finding): string {
  const stated = rules.map((rule) => rule.risk ?? rule.reason).find(Boolean);
  switch (basis) {
    case 'unknowable':
      if (effect.kind === 'opaque') return `afk cannot tell what this does: ${reason}.`;
      return `afk cannot tell which files this ${effect.kind}s: the path is only worked out as it runs.`;
    case 'possible':
      if (reason.startsWith('afk ')) return `${reason}.`;
      return `afk cannot tell until it runs whether a rule applies.${stated ? ` If it does: ${stated}` : ''}`;
    case 'broken-policy':
      return `Everything asks until the policy is mended: ${reason}`;
    case 'unmatched':
      if (reason === 'no rule matches') return uncovered(effect);
      if (reason.startsWith('no allow applies')) return `It may not do what it seems to: ${effect.altered}.`;
      return `${reason.replace(/^the /, 'The ')}.`;
    default:
      return stated ?? 'Your policy asks before this.';
  }
}

function uncovered(effect: Effect): string {
  switch (effect.kind) {
    case 'run': {
      const subcommand = /^[a-z][a-z-]{1,20}$/.test(effect.words[0] ?? '') ? ` ${effect.words[0]}` : '';
      return `Your policy does not say whether \`${effect.name}${subcommand}\` may run like this.`;
    }
    case 'fetch':
      return `It contacts \`${effect.host}\`, which your policy does not list.`;
    case 'tool':
      return 'Your policy does not say whether this tool may be used.';
    default:
      return `Your policy does not say whether the agent may ${effect.kind} there.`;
  }
}
