import * as unbash from 'unbash';

// The parser is a third of the hook's code. Behind this module it is a bundle of its own, which only shell text loads.

export function parse(source: string): unbash.ParsedScript {
  return unbash.parse(source);
}

export function forEachChild(node: unbash.SyntaxNode, visit: (child: unbash.SyntaxNode) => void): void {
  unbash.forEachChild(node, visit);
}
