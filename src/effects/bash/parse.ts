import * as unbash from 'unbash';

// The parser is a third of the hook's code. Behind this module it is a bundle of its own, which only shell text loads.

/** Each level of nested expansions is parsed again, so the work grows with the length of a text times its depth. */
const MOST_NESTED_CHARACTERS = 33_554_432;

/** No shorter text can nest deeply enough to pass that. */
const ALWAYS_PARSED = 8192;

/** Text that would take too long is parsed up to that point, and has an error. */
export function parse(source: string): unbash.ParsedScript {
  const end = source.length > ALWAYS_PARSED ? affordableEnd(source) : undefined;
  if (end === undefined) return unbash.parse(source);
  const script = unbash.parse(source.slice(0, end));
  const message = 'it is too long for the depth of its nested expansions';
  return Object.assign(script, { errors: [{ message, pos: end }] });
}

/** It counts brackets and ignores quotes, which is near enough to tell work of minutes from work of milliseconds. */
function affordableEnd(source: string): number | undefined {
  let [depth, nested, last] = [0, 0, 0];
  for (const { 0: bracket, index } of source.matchAll(/[$<>]\(|\$\{|[)}]|$/g)) {
    nested += Math.max(0, depth - 1) * (index - last);
    if (nested > MOST_NESTED_CHARACTERS) return last;
    depth = bracket.length === 2 ? depth + 1 : Math.max(0, depth - 1);
    last = index;
  }
  return undefined;
}

export function forEachChild(node: unbash.SyntaxNode, visit: (child: unbash.SyntaxNode) => void): void {
  unbash.forEachChild(node, visit);
}
