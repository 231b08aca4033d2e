import { type Push, UNKNOWN } from '../../core/effect.ts';
import { bestMatch, type Match, type Reach } from '../rule.ts';
import { matchesName } from './name.ts';

/** As in `origin/HEAD`, it stands for the remote's default branch. */
export const DEFAULT_BRANCH = 'HEAD';

/** One branch is enough for a deny or an ask. An allow needs them all, and a push that only adds commits. */
export function matchPush(patterns: string[], push: Push, reach: Reach): Match {
  const matchBranch = (branch: string): Match => {
    if (branch.includes(UNKNOWN)) return 'maybe';
    const isNamed = (pattern: string): boolean =>
      pattern === DEFAULT_BRANCH ? push.defaults.includes(branch) : matchesName(pattern, branch);
    return patterns.some(isNamed) ? 'yes' : 'no';
  };
  const { branches, plain, dryRun } = push;
  if (reach === 'broad') return dryRun ? 'no' : bestMatch(branches, matchBranch);
  return plain && branches.length > 0 && branches.every((branch) => matchBranch(branch) === 'yes') ? 'yes' : 'no';
}
