// Git's patterns differ from a shell's: they match bytes, their classes are ASCII, and a broken one matches nothing.

const MEMBER = String.raw`\[:\w+:\]|\\.|[^\]\\]`;
const BRACKETS = String.raw`\[(?:[!^]|(?![!^]))(?:${MEMBER}|\])(?:${MEMBER})*\]`;
const TOKEN = new RegExp(String.raw`(?<=^|/)\*\*+(?:/|$|(?=\\/))|\*+|\\.|${BRACKETS}|.`, 'gs');

const CLASSES: Record<string, RegExp> = {
  '[:alnum:]': /[a-z\d]/i,
  '[:alpha:]': /[a-z]/i,
  '[:blank:]': /[ \t]/,
  '[:cntrl:]': /[^ -~\x80-\xff]/,
  '[:digit:]': /\d/,
  '[:graph:]': /[!-~]/,
  '[:lower:]': /[a-z]/,
  '[:print:]': /[ -~]/,
  '[:punct:]': /[!-/:-@[-`{-~]/,
  '[:space:]': /[ \t\n\r]/,
  '[:upper:]': /[A-Z]/,
  '[:xdigit:]': /[a-f\d]/i,
};

/** From the places in a text where a token may start, gives those where it may end. Both lists ascend. */
type Step = (starts: number[], text: string) => number[];

/** Tells whether a pattern matches all of a path. It never backtracks. */
export function wildmatch(pattern: string): (path: string) => boolean {
  const steps = [...bytesOf(pattern).matchAll(TOKEN)].map(({ 0: token, index, input }): Step => {
    if (token[0] === '*') {
      const isWholeSegment = (input[index - 1] ?? '/') === '/' && /^(?:$|\\\/)/.test(input.slice(index + token.length));
      return token.endsWith('/') ? anyFolders : token !== '*' && isWholeSegment ? anyText : anyName;
    }
    const matches = byteMatcher(token);
    return (starts, text) => starts.filter((at) => at < text.length && matches(text.charAt(at))).map((at) => at + 1);
  });
  return (path) => {
    const text = bytesOf(path);
    let ends = [0];
    for (const step of steps) {
      ends = step(ends, text);
      if (ends.length === 0) return false;
    }
    return ends.at(-1) === text.length;
  };
}

function bytesOf(text: string): string {
  return /[^ -~]/.test(text) ? Buffer.from(text).toString('latin1') : text;
}

function anyText([first = 0]: number[], text: string): number[] {
  return Array.from({ length: text.length - first + 1 }, (_, index) => first + index);
}

function anyFolders(starts: number[], text: string): number[] {
  return anyText(starts, text).filter((at) => at === starts[0] || text[at - 1] === '/');
}

function anyName(starts: number[], text: string): number[] {
  const ends: number[] = [];
  for (const start of starts) {
    if (start <= (ends.at(-1) ?? -1)) continue;
    ends.push(start);
    for (let at = start; at < text.length && text[at] !== '/'; at++) ends.push(at + 1);
  }
  return ends;
}

function byteMatcher(token: string): (byte: string) => boolean {
  if (token === '[' || token === '\\') return () => false;
  if (token === '?') return (byte) => byte !== '/';
  if (token[0] !== '[') return (byte) => byte === token.at(-1);
  const isNegated = token[1] === '!' || token[1] === '^';
  const members = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/(\[:\w+:\])|\\?(.)(?:-\\?(.))?/gs)];
  if (members.some(([, name]) => name && !CLASSES[name])) return () => false;
  const isMember = (byte: string): boolean =>
    members.some(([, name, low = '', high = low]) =>
      name ? CLASSES[name]?.test(byte) : byte === low || (low < byte && byte <= high),
    );
  return (byte) => byte !== '/' && isMember(byte) !== isNegated;
}
