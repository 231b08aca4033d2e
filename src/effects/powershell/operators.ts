import { UNKNOWN } from '../../core/effect.ts';
import { checkLimit } from '../bash/limits.ts';
import { asText, type Items, isNumber, someNumber, someOf, textValue, unknown } from './value.ts';

/** These only compare, so a secret among their operands goes nowhere. `-match` would keep it in `$Matches`. */
export const TESTS = /^(?:!|-(?:not|and|x?or|is(?:not)?|[ci]?(?:eq|ne|g[te]|l[te]|(?:not)?(?:like|contains|in))))$/;

export function operate(operator: string, left: Items, right: Items): Items {
  switch (operator) {
    case '+':
      if (left.length === 1 && !left[0]?.table && !left[0]?.isElement) {
        return isNumber(left) && isNumber(right) ? someNumber() : textValue(asText(left) + asText(right));
      }
      if (left[0]?.table) return unknown();
      checkLimit('words', left.length + right.length);
      return asElements([...left, ...right]);
    case '*':
      return isNumber(left) ? someNumber() : unknown();
    case '-':
    case '/':
    case '%':
    case '..':
      return someNumber();
    case '-join':
      return textValue(asText(left, asText(right)));
    case '-f':
      return textValue(formatted(asText(left), right));
    default:
      return left.length > 1 && TESTS.test(operator) ? [...someOf(left), ...unknown()] : unknown();
  }
}

/** Fills in `{0}` and `{1:N2}`, as `-f` does. */
function formatted(template: string, values: Items): string {
  return template.replace(/\{\{|\}\}|\{(\d+)([,:][^{}]*)?\}/g, (found, index, format) => {
    if (index === undefined) return found.charAt(0);
    // An unknown item may stand for several, which would shift those after it.
    if (values.slice(0, Number(index) + 1).some(({ text }) => text === UNKNOWN)) return UNKNOWN;
    const item = values[index];
    return item && (!format || isNumber([item])) ? item.text : UNKNOWN;
  });
}

export function asElements(value: Items): Items {
  return value.map((item) => ({ ...item, isElement: true }));
}
