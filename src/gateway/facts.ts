import { lossFacts } from '../decide/loss-facts.ts';
import type { JudgedCall } from './judged-call.ts';

/** Sentences for a person, with backticks around code. It says nothing where it cannot find out. */
type FactFinder = (judged: JudgedCall) => string[];

/** The weightiest first. */
const FINDERS: FactFinder[] = [({ decision, policy }) => lossFacts(decision, policy)];

/** What a person needs to decide on a call, and its words do not say. Only a call that gets a card pays for this. */
export function factsOf(judged: JudgedCall): string[] {
  const facts = FINDERS.flatMap((find) => {
    try {
      return find(judged);
    } catch {
      // The question still has to reach the person.
      return [];
    }
  });
  return [...new Set(facts)];
}
