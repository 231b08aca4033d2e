import type { CallContext } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import type { ToolCall } from '../../effects/effect.ts';
import type { LearningOffer } from '../request.ts';
import { candidateFor } from './candidate.ts';
import { listYaml, ruleEntry } from './rule-yaml.ts';

/** What Allow All would save for this call, or why it is not on offer. */
export function offerLearning(policy: Policy, call: ToolCall, context: CallContext): LearningOffer {
  const [exact, pattern] = (['exact', 'pattern'] as const).map((scope) => {
    const candidate = candidateFor(policy, call, context, scope);
    if ('refused' in candidate) return candidate;
    return listYaml(candidate.grants.map((grant) => ruleEntry({ action: 'allow', ...grant })));
  });
  if (typeof pattern === 'object' && typeof exact === 'object') return pattern;
  return {
    rules: {
      ...(typeof exact === 'string' && { exact }),
      ...(typeof pattern === 'string' && { pattern, session: pattern }),
    },
  };
}
