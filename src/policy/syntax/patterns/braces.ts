import { PatternError } from '../diagnostic.ts';

const MOST_ALTERNATIVES = 1000;

/** Multiplies out lists of alternatives. */
export function combinations<T>(choices: T[][]): T[][] {
  if (choices.reduce((count, choice) => count * choice.length, 1) > MOST_ALTERNATIVES) {
    throw new PatternError(`the pattern has more than ${MOST_ALTERNATIVES} alternatives`, 'use `*`, or split it');
  }
  return choices.reduce<T[][]>((heads, choice) => heads.flatMap((head) => choice.map((item) => [...head, item])), [[]]);
}

/** `a{b,c}` gives `ab` and `ac`. Braces with no comma, or behind a backslash, are text. */
export function expandBraces(text: string): string[] {
  const stretches = text.split(/(?<!\\)\{([^{},]*,[^{}]*)\}/);
  const choices = stretches.map((stretch, index) => (index % 2 === 1 ? stretch.split(',') : [stretch]));
  const expanded = combinations(choices).map((pieces) => pieces.join(''));
  if (expanded.length > 1 && expanded.some((each) => /(?<!\\)\{[^{},]*,[^{}]*\}/.test(each))) {
    throw new PatternError('braces cannot be nested', 'list the alternatives in one pair');
  }
  return expanded;
}
