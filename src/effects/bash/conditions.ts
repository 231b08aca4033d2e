import type { Case, TestExpression, Word } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { matchesGlob } from './glob.ts';
import { SOME_NUMBER } from './parameters.ts';

// Each function gives undefined where the answer is only known at run time.

/** Numbers, hashes and paths may be stand-ins, which compare differently from the real value. */
function isExact(value: string): boolean {
  return !value.includes(UNKNOWN) && !value.includes(SOME_NUMBER) && !/\/|0123abc/.test(value);
}

/** The result of `test` or `[` on strings. */
export function truthOfTest([name, ...rest]: string[]): boolean | undefined {
  const words = name === '[' ? rest.slice(0, -1) : rest;
  if (!words.every(isExact)) return undefined;
  const [first, second, third] = words;
  if (words.length === 2 && (first === '-n' || first === '-z')) return (second === '') === (first === '-z');
  if (words.length === 3 && /^(?:==?|!=)$/.test(second ?? '')) return (first === third) === (second !== '!=');
  return undefined;
}

/** The result of `[[ ]]` on strings. */
export function truthOfExpression(test: TestExpression, textOf: (word: Word) => string): boolean | undefined {
  if (test.type === 'TestUnary') return truthOfTest(['test', test.operator, textOf(test.operand)]);
  if (test.type === 'TestBinary') {
    const right = textOf(test.right);
    return /[*?[(]/.test(right) ? undefined : truthOfTest(['test', textOf(test.left), test.operator, right]);
  }
  if (test.type !== 'TestLogical') return undefined;
  const truths = test.operands.map((operand) => truthOfExpression(operand, textOf));
  const deciding = test.operator === '||';
  return truths.includes(deciding) ? deciding : truths.includes(undefined) ? undefined : !deciding;
}

/** Whether a value matches one of the patterns of a `case` item. */
export function matchesItem(value: string, { pattern }: Case['items'][number]): boolean | undefined {
  const texts = pattern.map(({ text }) => /^(["'])([\w:.=-]*)\1$/.exec(text)?.[2] ?? text);
  if (!isExact(value) || !texts.every((text) => /^[\w:.=*?-]*$/.test(text))) return undefined;
  return texts.some((text) => matchesGlob(text, value));
}
