import { worldOf } from '../../decide/decide.ts';
import { lossFacts } from '../../decide/loss-facts.ts';
import type { JudgedCall } from '../judged-call.ts';
import { accountFacts } from './account-facts.ts';
import { contentFacts } from './content-facts.ts';
import { gitFacts } from './git-facts.ts';
import { packageFacts } from './package-facts.ts';
import { type Scene, sceneOf } from './scene.ts';

/** Sentences for a person, with backticks around code. It says nothing where it cannot find out. */
type FactFinder = (judged: JudgedCall, scene: Scene) => string[];

const MOST_FACTS = 20;

/** The weightiest first. */
const FINDERS: FactFinder[] = [
  (_, scene) => contentFacts(scene),
  ({ decision, policy }) => lossFacts(decision, policy),
  (_, scene) => accountFacts(scene),
  (_, scene) => gitFacts(scene),
  (_, scene) => packageFacts(scene),
];

/** What a person needs to decide on a call, and its words do not say. Only a call that gets a card pays for this. */
export function factsOf(judged: JudgedCall): string[] {
  const scene = sceneOf(judged.decision, worldOf(judged.policy, judged.context));
  const facts = FINDERS.flatMap((find) => {
    try {
      return find(judged, scene);
    } catch {
      // The question still has to reach the person.
      return [];
    }
  });
  // Two commits may have the same subject.
  return facts.filter((fact, index) => fact.startsWith('•') || facts.indexOf(fact) === index).slice(0, MOST_FACTS);
}
