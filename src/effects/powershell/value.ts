import { UNKNOWN } from '../../core/effect.ts';
import { checkLimit, FEW } from '../bash/limits.ts';
import { SOME_NUMBER } from '../bash/parameters.ts';
import type { ScriptBlock } from './syntax/tree.ts';

/** One object in a pipeline or a list. One that is not known may stand for any number of them. */
export interface Item {
  /** As it would be written into a string. It may hold `UNKNOWN`. */
  text: string;
  /** It comes from a listing, as the file's object or as its path. Its text may be a pattern for many files. */
  listed?: 'file' | 'path';
  /** The pattern that found it. */
  glob?: string;
  /** By key, in lower case. */
  table?: Map<string, Items>;
  block?: ScriptBlock;
  /** It stands in a list, so `+` adds another item rather than more text. */
  isElement?: boolean;
  /** It is a process that this call started, or its id. */
  isStarted?: boolean;
  isStopwatch?: boolean;
  /** For an unknown item: some of the texts that it may have. */
  perhaps?: string[];
}

/** PowerShell hardly tells one object from a list of one. `$null` is the empty list. */
export type Items = Item[];

export const unknown = (): Items => [{ text: UNKNOWN }];
export const someNumber = (): Items => [{ text: SOME_NUMBER }];

export function textValue(text: string): Items {
  checkLimit('length', text.length);
  return [{ text }];
}

export function isNumber(value: Items): boolean {
  return value.length === 1 && /^-?\d+$/.test(value[0]?.text ?? '');
}

/** Its text is all that there is to know of it. */
export function isExact({ text, listed }: Item): boolean {
  return !text.includes(UNKNOWN) && !(listed && /[*?]/.test(text));
}

export function asText(value: Items, separator = ' '): string {
  // Which files of a listing get this far is not known.
  if (value.length > 1 && value.some(({ listed }) => listed)) return UNKNOWN;
  return value.map(({ text }) => text).join(separator);
}

/** An unknown value that may be any of these, so that a rule on one of them still holds. */
export function oneOf(items: Items): Items {
  const texts = new Set(items.flatMap(({ text, perhaps }) => perhaps ?? (text === UNKNOWN ? [] : text)));
  return [{ text: UNKNOWN, perhaps: [...texts].slice(0, FEW) }];
}

/** What is left after a filter. Files stay, since acting on all of them covers acting on some. */
export function someOf(value: Items): Items {
  const files = value.filter(({ listed }) => listed);
  return files.length === value.length ? files : [...files, ...oneOf(value.filter(({ listed }) => !listed))];
}

export function sameValue(one: Items, other: Items): boolean {
  const isSame = (item: Item, twin?: Item): boolean =>
    item.text === twin?.text &&
    item.table === twin.table &&
    item.block === twin.block &&
    item.isStarted === twin.isStarted;
  return one.length === other.length && one.every((item, index) => isSame(item, other[index]));
}

export function blocksIn(value: Items, depth = 0): ScriptBlock[] {
  return value.flatMap(({ block, table }) =>
    table && depth === 0 ? blocksIn([...table.values()].flat(), 1) : (block ?? []),
  );
}
