const TOKEN = /\\.|\[(?:\\.|[^\]])+\]|\(\?[a-z]+\)|\((?:\?(?:[a-z]*:|P?<\w+>))?|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gs;
const CLASS_SAMPLES: Record<string, string> = { '\\s': ' ', '\\d': '1', '\\w': 'x', '\\S': 'x', '\\W': ' ', '.': 'x' };
const MOST_SAMPLES = 32;

function sampleOf(token: string): string {
  if (/^(?:[$^]|\\[bBAz]|\(\?[a-z]+\))$/.test(token)) return '';
  if (token.startsWith('[^')) return 'x';
  const character = token[0] === '[' ? (/\\.|./s.exec(token.slice(1))?.[0] ?? '') : token;
  return CLASS_SAMPLES[character] ?? character.replace(/^\\/, '');
}

/** Texts that an expression probably matches, one for each alternative. The caller checks them. */
export function regexSamples(source: string): string[] {
  const tokens: string[] = source.match(TOKEN) ?? [];
  let next = 0;
  const alternatives = (): string[] => {
    const finished: string[] = [];
    let texts = [''];
    for (let token = tokens[next++]; token !== undefined && token !== ')'; token = tokens[next++]) {
      if (token === '|') {
        finished.push(...texts);
        texts = [''];
        continue;
      }
      let pieces = token[0] === '(' && !token.endsWith(')') ? alternatives() : [sampleOf(token)];
      const repeat = /^(?:[*+?]|\{(\d+))/.exec(tokens[next] ?? '');
      if (repeat) {
        next++;
        pieces = pieces.map((piece) => piece.repeat(Math.min(Number(repeat[1] ?? 1), 64)));
        if (/[*?]/.test(repeat[0])) pieces.push('');
      }
      const longer: string[] = [];
      for (const text of texts) for (const piece of pieces) longer.push(text + piece);
      texts = longer.slice(0, MOST_SAMPLES);
    }
    return [...finished, ...texts];
  };
  return alternatives().slice(0, MOST_SAMPLES);
}
