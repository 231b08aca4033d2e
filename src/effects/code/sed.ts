import type { CodeReading } from './reading.ts';

const ADDRESS = /[\s;{}!,\d$~+\0IM]*/y;
const BRACKET = /\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,200}\]/y;
const REST_OF_LINE = /[^\n]*/y;

/** An unknown stretch is taken for a number or a piece of text, which is what a variable in a sed script holds. */
export function readSed(script: string): CodeReading {
  const reading = { nature: 'plain' as CodeReading['nature'], reads: [] as string[], writes: [] as string[] };
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(script)?.[0] ?? '';
    at += text.length;
    return text;
  };
  const skipTo = (delimiter: string, isPattern: boolean): boolean => {
    for (; at < script.length && script[at] !== delimiter; at++) {
      if (script[at] === '\\') at++;
      else if (isPattern && take(BRACKET)) at--;
    }
    return at++ < script.length;
  };
  for (take(ADDRESS); at < script.length; take(ADDRESS)) {
    const command = script.charAt(at++);
    let understood = true;
    if (command === '/') understood = skipTo('/', true);
    else if (command === '\\') understood = skipTo(script.charAt(at++), true);
    else if (command === 's' || command === 'y') {
      const delimiter = script.charAt(at++);
      understood = skipTo(delimiter, command === 's') && skipTo(delimiter, false);
      // The flags `w` and `e` are then read as the commands of the same name.
      take(/[gpiImM\d]*/y);
    } else if (command === 'e') return { ...reading, nature: 'acts' };
    else if (command === 'w' || command === 'W') reading.writes.push(take(REST_OF_LINE).trim());
    else if (command === 'r' || command === 'R') reading.reads.push(take(REST_OF_LINE).trim());
    else if ('aic'.includes(command)) take(/(?:\\.?|[^\n\\])*/sy);
    else if (command === '#') take(REST_OF_LINE);
    else if (':btT'.includes(command)) take(/[^;\n}]*/y);
    else understood = '=dDgGhHlnNpPqQxzF'.includes(command);
    if (!understood) return { ...reading, nature: 'unclear' };
  }
  return reading;
}
