import type { RunEffect } from '../../core/effect.ts';
import type { Reach, RegexMatcher } from '../rule.ts';
import { compileRegex } from './name.ts';

interface Spelling {
  text: string;
  folded: string;
}

/** Under `(?i)` a long s is an s. The Kelvin sign, the only other such letter, has `k` as its lower case. */
export function foldCase(text: string): string {
  return text.toLowerCase().replaceAll('\u017f', 's');
}

/** A policy may try thousands of expressions on one command. */
const spellings = new WeakMap<RunEffect, Spelling[]>();

/** The command as it was typed, then the other spellings that a deny or an ask also sees. */
function spellingsOf(run: RunEffect): Spelling[] {
  let known = spellings.get(run);
  if (!known) {
    const { name, program, words, args } = run;
    const texts = [[name, ...words].join(' '), [program, ...words].join(' '), [program, ...args].join(' ')];
    known = Array.from(new Set(texts), (text) => ({ text, folded: foldCase(text) }));
    spellings.set(run, known);
  }
  return known;
}

export function matchesRegex({ source, needles = [] }: RegexMatcher, run: RunEffect, reach: Reach): boolean {
  return spellingsOf(run).some(
    ({ text, folded }, index) =>
      (index === 0 || reach === 'broad') &&
      needles.every((choices) => choices.some((needle) => folded.includes(needle))) &&
      compileRegex(source).matcher(text).find(),
  );
}
