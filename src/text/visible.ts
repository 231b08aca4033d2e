const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

// The categories hold controls, direction marks, zero-width characters, separators and lone surrogates.
const hidden = (): RegExp => /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;
// A long text with nothing to spell out is then not copied. A look-ahead would take four times as long.
const hiddenInLines = (): RegExp => /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

function spell(character: string): string {
  return NAMED[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** Spells out characters that could move a cursor or reorder text. Line breaks and tabs stay. */
export function visible(text: string): string {
  return text.replace(hiddenInLines(), spell);
}

/** As `visible`, on one line of at most `width` characters. */
export function visibleLine(text: string, width: number = Number.POSITIVE_INFINITY): string {
  return shorten(text.slice(0, width + 2).replace(hidden(), spell), width);
}

/** Prose as one line: each line break, with the white space around it, becomes a space. */
export function flowed(text: string): string {
  return text.replace(/\s+/g, (gap) => (gap.includes('\n') ? ' ' : gap)).trim();
}

/** Cuts with an ellipsis, never inside a surrogate pair. */
export function shorten(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Keeps both ends, since the last words of a command matter as much as the first. */
export function cut(text: string, width: number): string {
  if (text.length <= width) return text;
  const room = Math.max(0, width - 32);
  const head = text.slice(0, Math.ceil(room * 0.6)).replace(/[\ud800-\udbff]$/, '');
  const tail = text.slice(text.length - Math.floor(room * 0.4)).replace(/^[\udc00-\udfff]/, '');
  return `${head} [… ${text.length - head.length - tail.length} characters cut …] ${tail}`;
}
