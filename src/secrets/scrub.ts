import { shorten } from '../text/visible.ts';
import type { Redactor } from './redact.ts';
import { redact } from './redact.ts';

const MOST_VALUES = 1000;
const DEEPEST = 12;
/** Kept of each string even when the budget is spent. */
const SHORTEST = 200;
/** A secret that straddles the cut is still recognised. */
const OVERLAP = 1000;

export function scrubText(text: string, characters: number, hide: Redactor = redact): string {
  return shorten(hide(text.slice(0, characters + OVERLAP)), characters);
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
    if (Array.isArray(node)) return node.filter(() => fits(depth)).map((item) => copy(item, depth + 1));
    const entries = Object.entries(node).filter(() => fits(depth));
    return Object.fromEntries(
      entries.map(([key, item]) => [scrubText(key, SHORTEST), secretUnder(key, item) ?? copy(item, depth + 1)]),
    );
  };
  return { value: copy(value, 0) as T, cut };
}

/** The marker, if the key alone says that its value is a secret. */
function secretUnder(key: string, value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const label = `${key.slice(-SHORTEST)}=`;
  const probe = redact(`${label}x`);
  return probe.startsWith(label) && probe !== `${label}x` ? probe.slice(label.length) : undefined;
}
