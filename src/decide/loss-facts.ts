import type { Decision } from '../core/verdict.ts';
import { plural } from '../text/visible.ts';
import { shortPath } from './explain.ts';
import { keepsOf, lossesIn } from './losses.ts';
import type { Places } from './policy.ts';

const MOST_NAMED = 5;

/** What a call would lose and what is kept of it, in sentences for a person. */
export function lossFacts(decision: Decision, places: Places): string[] {
  const losses = lossesIn(decision);
  const files = [...new Set(losses.flatMap((loss) => loss.files))];
  const facts = losses.flatMap(({ commits }) =>
    commits
      ? `Loses ${plural(commits.count, 'commit')} that only ${commits.of} holds (${commits.tip.slice(0, 10)}).`
      : [],
  );
  if (files.length === 0) return facts;

  const isPartial = losses.some((loss) => loss.isPartial);
  const lines = losses.reduce((sum, loss) => sum + (loss.lines ?? 0), 0);
  const count = `${isPartial ? 'at least ' : ''}${plural(files.length, 'file')}`;
  const what = losses.every((loss) => loss.lines)
    ? `${plural(lines, 'changed line')} in ${count}`
    : `${count}${lines > 0 ? ` (${plural(lines, 'changed line')})` : ''}`;
  const names = files.slice(0, MOST_NAMED).map((path) => shortPath(path, places));
  const rest = files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : '';
  const kept = keepsOf(decision).length;
  const copy =
    kept === 0
      ? 'afk keeps no copy.'
      : `afk keeps a copy${kept < files.length || isPartial ? ` of only ${kept}` : ''}, for \`afk undo\`.`;
  return [`Loses ${what} that git cannot bring back: ${names.join(', ')}${rest}. ${copy}`, ...facts];
}
