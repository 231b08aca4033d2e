import { type FileEffect, UNKNOWN } from '../../core/effect.ts';
import { isWrittenRestriction } from '../../core/verdict.ts';
import { both, type Clause, type Match, type PathMatcher } from '../rule.ts';

/** The `content` that stands for the recogniser of secrets. Any other is an expression. */
export const SECRET = 'secret';

/** Whether what an effect prints, writes or commits meets a matcher's `content` and `git`. */
export function matchContent({ content: patterns, git }: PathMatcher, { kind, path, content }: FileEffect): Match {
  if (!patterns) return 'yes';
  if (!content) return kind === 'commit' && path.includes(UNKNOWN) ? 'maybe' : 'no';
  const holds = content.matches.some(({ pattern }) => patterns.includes(pattern));
  const state = !git ? 'yes' : !content.git ? 'maybe' : git.includes(content.git) ? 'yes' : 'no';
  return both(holds ? 'yes' : content.unread ? 'maybe' : 'no', state);
}

/** Whether a rule on a path also holds for a file that a search comes across. The presets go by what it would print. */
export function holdsForSearched({ rule, matchers }: Clause): boolean {
  return isWrittenRestriction(rule.label) || matchers.some((matcher) => matcher.kind === 'path' && matcher.content);
}
