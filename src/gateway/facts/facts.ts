import { worldOf } from '../../decide/decide.ts';
import { lossFacts } from '../../decide/loss-facts.ts';
import type { JudgedCall } from '../judged-call.ts';
import { accountFacts } from './account-facts.ts';
import { contentFacts } from './content-facts.ts';
import { gitFacts } from './git-facts.ts';
import { packageFacts } from './package-facts.ts';
import { sceneOf } from './scene.ts';

const MOST_FACTS = 20;

/**
 * What a person needs to decide on a call, and its words do not say: sentences with backticks around code, the
 * weightiest first. Whatever cannot be found out is left unsaid. Only a call that gets a card pays for this.
 */
export function factsOf({ decision, policy, context }: JudgedCall): string[] {
  const scene = sceneOf(decision, worldOf(policy, context));
  const finders = [contentFacts, () => lossFacts(decision, policy), accountFacts, gitFacts, packageFacts];
  const facts = finders.flatMap((find) => {
    try {
      return find(scene);
    } catch {
      // The question still has to reach the person.
      return [];
    }
  });
  // Repeats are dropped, except in a list of commits, since two commits may have the same subject.
  return facts.filter((fact, index) => fact.startsWith('•') || facts.indexOf(fact) === index).slice(0, MOST_FACTS);
}
