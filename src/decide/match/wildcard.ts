import { UNKNOWN } from '../../core/effect.ts';
import type { Match, Wildcard } from '../rule.ts';

/** Takes each piece at its first place, so it never backtracks. */
export function matchesWildcard(pattern: Wildcard, text: string): boolean {
  if (typeof pattern === 'string') return pattern === text;
  const first = firstPiece(pattern);
  const last = lastPiece(pattern);
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let position = first.length;
  for (let index = 1; index < pattern.length - 1; index++) {
    const piece = pattern[index] ?? '';
    position = text.indexOf(piece, position);
    if (position < 0) return false;
    position += piece.length;
  }
  return position <= text.length - last.length;
}

/** As `matchesWildcard`, where the unknown stretches of `text` could hold anything. */
export function couldMatch(pattern: Wildcard, text: string): Match {
  if (matchesWildcard(pattern, text)) return 'yes';
  if (!text.includes(UNKNOWN)) return 'no';
  const known = text.split(UNKNOWN);
  if (typeof pattern === 'string') return matchesWildcard(known, pattern) ? 'maybe' : 'no';
  const [start, knownStart] = [firstPiece(pattern), firstPiece(known)];
  const [end, knownEnd] = [lastPiece(pattern), lastPiece(known)];
  const startsAgree = start.startsWith(knownStart) || knownStart.startsWith(start);
  return startsAgree && (end.endsWith(knownEnd) || knownEnd.endsWith(end)) ? 'maybe' : 'no';
}

export function lowered(pattern: Wildcard): Wildcard {
  return typeof pattern === 'string' ? pattern.toLowerCase() : pattern.map((piece) => piece.toLowerCase());
}

export function firstPiece(pattern: Wildcard): string {
  return typeof pattern === 'string' ? pattern : (pattern[0] ?? '');
}

function lastPiece(pattern: string[]): string {
  return pattern[pattern.length - 1] ?? '';
}
