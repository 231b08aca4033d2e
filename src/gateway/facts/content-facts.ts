import { shortPath } from '../../decide/explain.ts';
import { plural } from '../../text/visible.ts';
import { code, type Scene } from './scene.ts';

const MOST_FILES = 5;
const VERBS = { read: 'Shows', write: 'Writes', commit: 'Commits', delete: 'Deletes' };

/** Which file and line holds the secret, or what else a rule's `content` found. */
export function contentFacts({ asked, world }: Scene): string[] {
  const facts = new Set<string>();
  for (const effect of asked) {
    if (!('content' in effect) || !effect.content?.matches[0]) continue;
    const { pattern, what = `text that matches ${code(pattern)}`, line } = effect.content.matches[0];
    const file = code(shortPath(effect.path, world));
    // A key takes many lines, and is still one secret.
    const more = effect.content.matches.slice(1).filter((match) => match.what !== 'a private key').length;
    const place = `${effect.kind === 'write' ? 'into' : effect.kind === 'read' ? 'from' : 'in'} ${file}`;
    facts.add(
      `${VERBS[effect.kind]} ${what} ${place}${line ? `, line ${line}` : ''}${more ? `, and ${more} more` : ''}.`,
    );
  }
  const rest = facts.size - MOST_FILES;
  return [
    ...[...facts].slice(0, MOST_FILES),
    ...(rest > 0 ? [`The same holds for ${plural(rest, 'more file')}.`] : []),
  ];
}
