import { callOf } from '../../src/agents/claude/tools.ts';
import { callText } from '../../src/decide/call-text.ts';
import { learn } from '../../src/policy/learn/learn.ts';
import { offerLearning } from '../../src/policy/learn/offer.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { redactorFor } from '../../src/secrets/redact.ts';
import { UserError } from '../../src/user-error.ts';

/** Offers and saves a rule for a call, as Allow All does. */
export async function allowAll({ home, project: startDir }, tool, input, scope = 'pattern' as const) {
  const call = callOf({ tool, input });
  const policy = loadLayers(projectOf({ home, startDir }));
  const offer = offerLearning(policy, call, {});
  if ('refused' in offer) throw new UserError(offer.refused);
  if (!offer.rules[scope]) throw new UserError(`no ${scope} rule is on offer`);
  const lesson = { yaml: offer.rules[scope], scope, by: 'Ann', call: redactorFor(call)(callText(call, policy)) };
  return learn({ home, startDir }, lesson);
}
