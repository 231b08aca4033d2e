import { shorten } from '../text/visible.ts';
import { secretTest, withoutScheme } from './fields.ts';
import { HIDDEN, type Redactor, redact } from './redact.ts';

const MOST_VALUES = 1000;
const DEEPEST = 12;
/** Kept of each string even when the budget is spent. */
const SHORTEST = 200;

/** Redacts first, since a secret that has been cut may no longer show as one. */
export function scrubText(text: string, characters: number, hide: Redactor = redact): string {
  return shorten(hide(text), characters);
}

/** A copy of some JSON that is fit to store: secrets redacted, and about `characters` of text at most. */
export function scrub<T>(value: T, characters: number, hide: Redactor = redact): { value: T; cut: boolean } {
  let values = MOST_VALUES;
  let cut = false;
  const fits = (depth: number): boolean => {
    const room = values-- > 0 && depth < DEEPEST;
    cut ||= !room;
    return room;
  };
  const copy = (node: unknown, depth: number): unknown => {
    if (typeof node === 'string') {
      const room = Math.max(SHORTEST, characters);
      characters -= node.length;
      cut ||= node.length > room;
      return scrubText(node, room, hide);
    }
    if (typeof node !== 'object' || node === null) return node;
    const isSecret = secretTest(node);
    const entries = Object.entries(node)
      .filter(() => fits(depth))
      .map(([key, item]): [string, unknown] => [
        key,
        isSecret(key, item) ? hiddenField(`${item}`) : copy(item, depth + 1),
      ]);
    if (Array.isArray(node)) return entries.map(([, item]) => item);
    return Object.fromEntries(entries.map(([key, item]) => [scrubText(key, SHORTEST), item]));
  };
  return { value: copy(value, 0) as T, cut };
}

function hiddenField(value: string): string {
  return value.slice(0, value.length - withoutScheme(value).length) + HIDDEN;
}
