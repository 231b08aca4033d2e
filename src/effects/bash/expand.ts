import {
  forEachChild,
  type HereDoc,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { expandBraces } from './braces.ts';
import { escapeGlob, expandGlob } from './glob.ts';
import { ANYWHERE_BELOW, type Host } from './host.ts';
import { checkLimit } from './limits.ts';
import { applyParameter, SOME_NUMBER, valuesOf } from './parameters.ts';
import type { Scope } from './scope.ts';

/** What expanding the words of one command needs, and what it finds out on the way. */
export interface Expansion {
  host: Host;
  scope: Scope;
  source: string;
  /** Walks a substituted script and returns what it prints. */
  substitute(script: ParsedScript, source: string, scope: Scope, piped: boolean): string;
  globbed: Map<string, string>;
  inherited: string[];
}

/** A stretch of a word. `loose` text is split and globbed; a `gap` parts the elements of an array. */
interface Piece {
  text: string;
  kind: 'fixed' | 'glob' | 'loose' | 'gap';
}

const SUBSTITUTION = /\$\(|`/;

/** The fields of a word: braces, tilde, substitutions, splitting and globs, in the shell's order. */
export function expandWord(word: Word, expansion: Expansion): string[] {
  if (!word.parts) return [withTilde(word.text, word.value, expansion)];
  const fields = expandBraces({ word, source: expansion.source }).flatMap((each) =>
    fieldsOf(piecesOf(each.word, { ...expansion, source: each.source }), expansion),
  );
  checkLimit('words', fields.length);
  return fields;
}

/** A word where the shell neither splits nor globs, such as the value of an assignment. */
export function expandText(word: Word, expansion: Expansion): string {
  return joined(piecesOf(word, expansion));
}

export function expandHeredoc({ body, delimiter, operator }: HereDoc, expansion: Expansion): string {
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([\\$`])|\\\n/g, '$1');
  const text = body.parts ? joined(body.parts.flatMap((part) => expandPart(part, true, expansion))) : plain;
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

/** Walks the substitutions in arithmetic, a subscript or `[[ ]]`, where bash runs them even inside single quotes. */
export function scanExpression(root: SyntaxNode, expansion: Expansion): void {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.type === 'Script') {
      expansion.substitute(node, expansion.source, expansion.scope, false);
      continue;
    }
    if (node.type === 'ParameterExpansion') checkParameter(node, expansion);
    const before = waiting.length;
    forEachChild(node, (child) => void waiting.push(child));
    const text = 'value' in node ? node.value : 'text' in node ? node.text : '';
    if (waiting.length === before && typeof text === 'string' && SUBSTITUTION.test(text)) {
      expansion.host.opaque(text, 'bash may run the quoted substitution in this expression');
    }
  }
}

function joined(pieces: Piece[]): string {
  checkLimit(
    'length',
    pieces.reduce((sum, piece) => sum + piece.text.length, 0),
  );
  return pieces.map((piece) => piece.text).join('');
}

function piecesOf(word: Word, expansion: Expansion): Piece[] {
  const { parts } = word;
  if (!parts) return [{ kind: 'fixed', text: withTilde(word.text, word.value, expansion) }];
  return parts.flatMap((part, index) =>
    index === 0 && part.type === 'Literal' && part.text.includes('/')
      ? { kind: 'fixed', text: withTilde(part.text, part.value, expansion) }
      : expandPart(part, false, expansion),
  );
}

function withTilde(text: string, value: string, { scope, host }: Expansion): string {
  if (!text.includes('~')) return value;
  const [prefix, assignment = '', user] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(text) ?? [];
  if (prefix === undefined) return value;
  const variable = user === '' ? 'HOME' : user === '+' ? 'PWD' : user === '-' ? 'OLDPWD' : undefined;
  const otherHome = user === 'root' ? '/root' : host.disk.resolve(`../${user}`, host.home);
  const folder = variable ? (valuesOf(variable, scope, host.home)?.[0] ?? UNKNOWN) : otherHome;
  return assignment + folder + value.slice(prefix.length);
}

function expandPart(part: WordPart, quoted: boolean, expansion: Expansion): Piece[] {
  const kind = quoted ? 'fixed' : 'loose';
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return [{ kind: 'fixed', text: part.value }];
    case 'AnsiCQuoted':
      // A NUL ends the string.
      return [{ kind: 'fixed', text: part.value.split('\0')[0] ?? '' }];
    case 'Glob':
      if (part.parts) scanExpression(part, expansion);
      return [{ kind: 'glob', text: /[$`]/.test(part.text) ? '?' : part.value }];
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) return [{ kind: 'fixed', text: '' }];
      return part.parts.flatMap((child) => expandPart(child, true, expansion));
    case 'SimpleExpansion': {
      const values = lookUp(part.text.slice(1), true, expansion);
      return spread(part.text === '$@' || part.text === '$*' ? values : [values[0] ?? ''], kind, part.text === '$*');
    }
    case 'ParameterExpansion':
      return spread(expandParameter(part, expansion), kind, part.parameter === '*' || part.index?.text === '*');
    case 'CommandExpansion':
      return [{ kind, text: substituted(part, false, expansion).replace(/(?<!\n)\n+$/, '') }];
    case 'ProcessSubstitution':
      substituted(part, part.operator === '>', expansion);
      return [{ kind: 'fixed', text: '/dev/fd/63' }];
    case 'ArithmeticExpansion':
      scanExpression(part, expansion);
      return [{ kind: 'fixed', text: SOME_NUMBER }];
    case 'BraceExpansion':
      scanExpression(part, expansion);
      return [{ kind: 'fixed', text: /[$`'"\\]/.test(part.text) ? UNKNOWN : part.text }];
    case 'ExtendedGlob':
      scanExpression(part, expansion);
      expansion.host.opaque(part.text, 'zsh can run code from an extended glob');
      return [{ kind: 'fixed', text: UNKNOWN }];
  }
}

function substituted(part: { text: string; script?: ParsedScript }, piped: boolean, expansion: Expansion): string {
  // `${ ...; }` runs in the shell itself, so it could change the folder or a variable.
  if (!part.script || part.text.startsWith('${'))
    expansion.host.opaque(part.text, 'afk cannot follow this substitution');
  return part.script ? expansion.substitute(part.script, expansion.source, expansion.scope, piped) : UNKNOWN;
}

function lookUp(name: string, shown: boolean, { scope, host, inherited }: Expansion): readonly string[] {
  const values = valuesOf(name, scope, host.home);
  if (shown) inherited.push(...(values ? (scope.variables.get(name)?.inherited ?? []) : [name]));
  return values ?? [UNKNOWN];
}

function checkParameter({ operation, parameter, text }: ParameterExpansionPart, { host, scope }: Expansion): void {
  const prompt = operation?.type === 'Transform' && operation.operand.text === 'P';
  const reassigns = operation?.operator.endsWith('=') && scope.variables.get(parameter)?.values[0] === '';
  if (prompt || reassigns || operation?.type === 'Unknown' || text.startsWith('${(')) {
    host.opaque(text, 'afk cannot follow this kind of expansion');
  }
}

function expandParameter(part: ParameterExpansionPart, expansion: Expansion): string[] {
  scanExpression(part, expansion);
  const shown = part.prefix !== '#' && !part.operation?.operator.endsWith('+');
  return applyParameter(part, lookUp(part.parameter, shown, expansion), {
    // Substitutions were walked by the scan; walking them again would double the work at each level.
    text: (word) => (SUBSTITUTION.test(word.text) ? UNKNOWN : expandText(word, expansion)),
    pattern: (word) => (SUBSTITUTION.test(word.text) ? UNKNOWN : piecesOf(word, expansion).map(patternOf).join('')),
  });
}

function spread(values: readonly string[], kind: 'fixed' | 'loose', asOneWord: boolean): Piece[] {
  if (asOneWord) return [{ kind, text: values.join(' ') }];
  return values.flatMap((text, index): Piece[] => [
    ...(index > 0 ? [{ kind: 'gap', text: ' ' } as const] : []),
    { kind, text },
  ]);
}

function patternOf({ kind, text }: Piece): string {
  return kind === 'fixed' ? escapeGlob(text) : text;
}

function fieldsOf(pieces: Piece[], expansion: Expansion): string[] {
  const fields: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.kind === 'gap') fields.push([]);
    else if (piece.kind !== 'loose') fields.at(-1)?.push(piece);
    else {
      const texts = expansion.scope.variables.has('IFS') ? [UNKNOWN] : piece.text.split(/[ \t\n]+/);
      for (const [index, text] of texts.entries()) {
        if (index > 0) fields.push([]);
        const isGlob = /[*?[]/.test(text) && !text.includes(ANYWHERE_BELOW);
        if (text) fields.at(-1)?.push({ text, kind: isGlob ? 'glob' : 'fixed' });
      }
    }
  }
  return fields.flatMap((field) => (field.length > 0 ? globbed(field, expansion) : []));
}

function globbed(field: Piece[], { host, scope, globbed }: Expansion): string[] {
  const text = joined(field);
  if (!field.some((piece) => piece.kind === 'glob')) return [text];
  const known = !text.includes(UNKNOWN);
  const matches = known ? expandGlob(field.map(patternOf).join(''), scope.cwd, host) : [];
  const words = matches.length > 0 ? matches : [text];
  for (const word of words) globbed.set(word, text);
  return words;
}
