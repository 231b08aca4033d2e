export const LIMITS = {
  length: { most: 262_144, of: 'characters in an expanded word or in inline code' },
  heredoc: { most: 33_554_432, of: 'characters in an expanded heredoc' },
  body: { most: 1_048_576, of: 'bytes in a script or a task file' },
  depth: { most: 64, of: 'levels of nesting' },
  steps: { most: 100_000, of: 'commands and files in one call, loops unrolled' },
  braces: { most: 16_384, of: 'words from one brace expansion' },
  folders: { most: 50_000, of: 'folders searched by one glob' },
  words: { most: 50_000, of: 'words in one command, globs expanded' },
  variables: { most: 1000, of: 'variables that are exported or named in capitals' },
} as const;

/** The work done so far for one call, across nested shells. */
export interface Budget {
  steps: number;
  depth: number;
}

/** An expansion or a loop of this size is still followed when the steps are spent, so that the rest is judged. */
export const FEW = 64;

/** The steps past the limit that are kept for short loops and for functions. */
const RESERVE = 20_000;

/** It is told by its name, since each bundle has a class of its own. */
class LimitPassed extends Error {
  override name = 'LimitPassed';
}

export function pastLimit(limit: keyof typeof LIMITS): string {
  return `it is past the limit of ${LIMITS[limit].most} ${LIMITS[limit].of}`;
}

export function isSpent({ steps }: Budget): boolean {
  return steps > LIMITS.steps.most;
}

/** From here on nothing is repeated: each remaining command is looked at once. */
export function isReserveSpent({ steps }: Budget): boolean {
  return steps > LIMITS.steps.most + RESERVE;
}

/** Throws to the nearest `attempt`. */
export function checkLimit(limit: keyof typeof LIMITS, amount: number, budget?: Budget): void {
  if (amount > LIMITS[limit].most) throw new LimitPassed(pastLimit(limit));
  if (budget && amount > FEW && isSpent(budget)) throw new LimitPassed(pastLimit('steps'));
}

/** Works out one part of a call. If that fails, `instead` stands in for that part alone, and the caller goes on. */
export function attempt<Result>(work: () => Result, instead: (reason: string) => Result): Result {
  try {
    return work();
  } catch (error) {
    const isLimit = error instanceof Error && error.name === 'LimitPassed';
    return instead(isLimit ? error.message : `afk failed to read it (${String(error)})`);
  }
}

/** An `attempt` that takes one step, one level deeper. */
export function nested<Result>(budget: Budget, work: () => Result, instead: (reason: string) => Result): Result {
  budget.steps++;
  const result = ++budget.depth > LIMITS.depth.most ? instead(pastLimit('depth')) : attempt(work, instead);
  budget.depth--;
  return result;
}
