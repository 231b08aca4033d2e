import type { Budget } from './host.ts';

export const LIMITS = {
  length: { most: 65_536, of: 'characters in a command' },
  depth: { most: 64, of: 'levels of nesting' },
  steps: { most: 20_000, of: 'commands and files in one call, loops unrolled' },
  braces: { most: 4_096, of: 'words from one brace expansion' },
  folders: { most: 4_096, of: 'folders searched by globs' },
  words: { most: 10_000, of: 'words in one command, globs expanded' },
} as const;

export class LimitPassed extends Error {}

export function checkLimit(limit: keyof typeof LIMITS, amount: number): void {
  const { most, of } = LIMITS[limit];
  if (amount > most) throw new LimitPassed(`it is past the limit of ${most} ${of}`);
}

export function nested<Result>(budget: Budget, work: () => Result): Result {
  checkLimit('depth', ++budget.depth);
  checkLimit('steps', ++budget.steps);
  const result = work();
  budget.depth--;
  return result;
}
