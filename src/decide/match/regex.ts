import type { RunEffect } from '../../core/effect.ts';
import type { Reach, RegexMatcher } from '../rule.ts';
import { compileRegex } from './name.ts';

/** Under `(?i)` a long s is an s. The Kelvin sign, the only other such letter, has `k` as its lower case. */
export function foldCase(text: string): string {
  return text.toLowerCase().replaceAll('\u017f', 's');
}

/** An allow sees the command as it was typed. A deny or an ask also sees its other spellings. */
export function matchesRegex({ source, needles = [] }: RegexMatcher, run: RunEffect, reach: Reach): boolean {
  const { name, program, words, args } = run;
  const texts = new Set([[name, ...words].join(' ')]);
  if (reach === 'broad') texts.add([program, ...words].join(' ')).add([program, ...args].join(' '));
  return [...texts].some((text) => {
    const folded = foldCase(text);
    const hasNeedles = needles.every((choices) => choices.some((needle) => folded.includes(needle)));
    return hasNeedles && compileRegex(source).matcher(text).find();
  });
}
