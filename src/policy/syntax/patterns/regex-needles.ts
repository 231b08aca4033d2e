const TOKEN = /\\.|\[\^?\]?(?:\\.|[^\\\]])*\]|\(\?[\w-]*[:)]|\(\?P?<\w+>|\{\d+,?\d*\}|./gs;
const FLAGS = /^\(\?[\w-]*\)$/;
const REPEAT = /^(?:[*+?]|\{\d.*)$/;
const LITERAL = /^(?:(?![\\^$.])[ -~]|\\(?![A-Za-z])[ -~])$/;

/** Quoted text, character codes, named classes and lookbehinds have a syntax of their own, which is not read here. */
const UNREAD = /\\[QxpP\d]|\[:|\(\?<[=!]/;

/**
 * Lower-case ASCII text that every match of a valid RE2 expression holds: one needle from each list.
 * `(npm|yarn) +publish` gives `[['publish'], ['npm', 'yarn'], [' ']]`. When in doubt, it demands less.
 */
export function regexNeedles(source: string): string[][] {
  if (UNREAD.test(source)) return [];
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !FLAGS.test(token));
  let next = 0;

  function alternatives(): string[][] {
    const branches = [sequence()];
    while (tokens[next++] === '|') branches.push(sequence());
    if (branches.length === 1) return branches.flat();
    const surest = branches.map(([first]) => first);
    return surest.every((needles) => needles !== undefined) ? [surest.flat()] : [];
  }

  function sequence(): string[][] {
    const lists: string[][] = [];
    let text = '';
    for (let token = tokens[next]; token !== undefined && token !== '|' && token !== ')'; token = tokens[next]) {
      next++;
      const inGroup = token[0] === '(' ? alternatives() : [];
      let repeats = '';
      while (REPEAT.test(tokens[next] ?? '')) repeats += tokens[next++];
      const isRequired = repeats === '' || repeats === '+';
      const isLiteral = token[0] !== '(' && LITERAL.test(token);
      if (isRequired) lists.push(...inGroup);
      if (isRequired && isLiteral) text += token.slice(-1).toLowerCase();
      if (repeats || !isLiteral) {
        lists.push([text]);
        text = '';
      }
    }
    return [...lists, [text]].filter((needles) => shortest(needles) > 0).sort((a, b) => shortest(b) - shortest(a));
  }

  return alternatives();
}

function shortest(needles: string[]): number {
  return needles.reduce((least, needle) => Math.min(least, needle.length), Infinity);
}
