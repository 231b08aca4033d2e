import type { HereDoc, ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { expandBraces } from './braces.ts';
import { escapeGlob, expandGlob } from './glob.ts';
import { attempt, checkLimit, FEW } from './limits.ts';
import { ANYWHERE_BELOW, type ShellListener } from './listener.ts';
import { applyParameter, operate, SOME_NUMBER, valuesOf } from './parameters.ts';
import { forEachChild } from './parse.ts';
import type { Scope } from './scope.ts';
import { ZSH_SUFFIX, zshElements, zshModified } from './zsh.ts';

/** What expanding the words of one command needs, and what it finds out on the way. */
export interface Expansion {
  listener: ShellListener;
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

/** If `work` passes a limit, `text` is opaque and `standIn` takes the place of its result. */
export function orStandIn<Result>(text: string, { listener }: Expansion, work: () => Result, standIn: Result): Result {
  return attempt(work, (reason) => {
    listener.opaque(text, reason);
    return standIn;
  });
}

/**
 * The fields of a word: braces, tilde, substitutions, splitting and globs, in the shell's order. `before` counts the
 * fields that the command already has.
 */
export function expandWord(word: Word, expansion: Expansion, before = 0): string[] {
  const { budget, dialect } = expansion.listener;
  // In zsh, `=name` is the path of a program.
  if (dialect === 'zsh' && /^=[\w.-]+$/.test(word.text)) return [`/usr/bin/${word.text.slice(1)}`];
  if (!word.parts) return [plainText(word, expansion)];
  const fields = word.parts.some(({ type }) => type === 'BraceExpansion')
    ? fieldsWithBraces(word, expansion)
    : fieldsOf(piecesOf(word, expansion), word.text, expansion);
  if (fields.length <= FEW) return fields;
  const counted = (): string[] => {
    checkLimit('words', before + fields.length, budget);
    return fields;
  };
  const kept = orStandIn(word.text, expansion, counted, [...fields.slice(0, FEW), UNKNOWN]);
  budget.steps += Math.floor(fields.length / 4);
  return kept;
}

function fieldsWithBraces(word: Word, expansion: Expansion): string[] {
  const whole = { word, source: expansion.source };
  return orStandIn(word.text, expansion, () => expandBraces(whole, expansion.listener.budget), [whole]).flatMap(
    (each) => fieldsOf(piecesOf(each.word, { ...expansion, source: each.source }), word.text, expansion),
  );
}

export function expandWords(words: readonly Word[], expansion: Expansion): string[] {
  const fields: string[] = [];
  for (const word of words) fields.push(...expandWord(word, expansion, fields.length));
  return fields;
}

/** A word where the shell neither splits nor globs, such as the value of an assignment. */
export function expandText(word: Word, expansion: Expansion): string {
  return word.parts ? joined(piecesOf(word, expansion), word.text, expansion) : plainText(word, expansion);
}

export function expandHeredoc({ body, delimiter, operator }: HereDoc, expansion: Expansion): string {
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([\\$`])|\\\n/g, '$1');
  const text = body.parts ? joined(expandParts(body.parts, true, expansion), operator, expansion, 'heredoc') : plain;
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
      expansion.listener.opaque(text, 'bash may run the quoted substitution in this expression');
    }
  }
}

function joined(pieces: Piece[], source: string, expansion: Expansion, limit: 'length' | 'heredoc' = 'length'): string {
  const length = pieces.reduce((sum, piece) => sum + piece.text.length, 0);
  const join = (): string => {
    // Text that is no longer than its source was typed, and costs nothing more to keep.
    if (length > source.length) checkLimit(limit, length);
    expansion.listener.budget.steps += length >> 12;
    return pieces.map((piece) => piece.text).join('');
  };
  return orStandIn(source, expansion, join, UNKNOWN);
}

/** A word, or the start of one, in which only a tilde can expand. */
function plainText({ text, value }: Pick<Word, 'text' | 'value'>, expansion: Expansion): string {
  checkZshFlags(text, expansion);
  if (!text.includes('~')) return value;
  return joined([{ kind: 'fixed', text: withTilde(text, value, expansion) }], text, expansion);
}

function piecesOf(word: Word, expansion: Expansion): Piece[] {
  const { parts = [] } = word;
  const first = parts[0];
  if (!first) return [{ kind: 'fixed', text: plainText(word, expansion) }];
  if (first.type !== 'Literal' || !first.text.includes('/')) return expandParts(parts, false, expansion);
  return [{ kind: 'fixed', text: plainText(first, expansion) }, ...expandParts(parts.slice(1), false, expansion)];
}

/** To Bash, `$=name`, `$~name` and `$^name` are plain text. */
function checkZshFlags(text: string, { listener }: Expansion): void {
  if (listener.dialect === 'zsh' && /(?<!\\)\$[=~^]+[\w@*]/.test(text)) {
    listener.opaque(text, 'afk cannot follow this kind of expansion');
  }
}

function expandParts(parts: readonly WordPart[], quoted: boolean, expansion: Expansion): Piece[] {
  if (expansion.listener.dialect === 'bash') return parts.flatMap((part) => expandPart(part, quoted, expansion));
  // The characters after a `$name` that zsh has taken as its subscript and modifiers.
  let taken = 0;
  return parts.flatMap((part, index): Piece[] => {
    if (taken > 0) {
      const pieces = expandPart(part, quoted, expansion);
      const skipped = taken;
      taken = Math.max(0, taken - part.text.length);
      return taken > 0
        ? []
        : pieces.flatMap((piece) => (piece.text.length > skipped ? { ...piece, text: piece.text.slice(skipped) } : []));
    }
    if (part.type !== 'SimpleExpansion') return expandPart(part, quoted, expansion);
    const following = parts.slice(index + 1, index + 9).map(({ text }) => text);
    const [suffix = '', subscript, modifiers = ''] = ZSH_SUFFIX.exec(following.join('')) ?? [];
    taken = suffix.length;
    const name = part.text.slice(1);
    const values = zshElements(lookUp(name, true, expansion), isArray(name, expansion), subscript);
    const modified = values.map((value) => zshModified(value, modifiers));
    return zshPieces(modified, quoted, name === '@' || subscript === '@');
  });
}

function isArray(name: string, { scope }: Expansion): boolean {
  return name === '@' || name === '*' || scope.variables.get(name)?.isArray === true;
}

/** zsh neither splits nor globs a variable's value. It only drops the empty ones that are not quoted. */
function zshPieces(values: readonly string[], quoted: boolean, keepsApart: boolean): Piece[] {
  return quoted ? spread(values, 'fixed', !keepsApart) : spread(values.filter(Boolean), 'fixed', false);
}

function withTilde(text: string, value: string, { scope, listener }: Expansion): string {
  const [prefix, assignment = '', user] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(text) ?? [];
  if (prefix === undefined) return value;
  // In zsh, `~name` is also the folder that a variable holds.
  const named = listener.dialect === 'zsh' && user && scope.variables.has(user) ? user : undefined;
  const variable = user === '' ? 'HOME' : user === '+' ? 'PWD' : user === '-' ? 'OLDPWD' : named;
  const otherHome = user === 'root' ? '/root' : listener.disk.resolve(`../${user}`, listener.home);
  const folder = variable ? (valuesOf(variable, scope, listener.home)?.[0] ?? UNKNOWN) : otherHome;
  return assignment + folder + value.slice(prefix.length);
}

function expandPart(part: WordPart, quoted: boolean, expansion: Expansion): Piece[] {
  const kind = quoted ? 'fixed' : 'loose';
  switch (part.type) {
    case 'Literal':
      checkZshFlags(part.text, expansion);
      return [{ kind: 'fixed', text: part.value }];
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
      return expandParts(part.parts, true, expansion);
    case 'SimpleExpansion': {
      const values = lookUp(part.text.slice(1), true, expansion);
      return spread(part.text === '$@' || part.text === '$*' ? values : [values[0] ?? ''], kind, part.text === '$*');
    }
    case 'ParameterExpansion':
      if (expansion.listener.dialect === 'zsh') {
        return zshPieces(expandParameter(part, expansion), quoted, part.parameter === '@' || part.index?.text === '@');
      }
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
      expansion.listener.opaque(part.text, 'zsh can run code from an extended glob');
      return [{ kind: 'fixed', text: UNKNOWN }];
  }
}

function substituted(part: { text: string; script?: ParsedScript }, piped: boolean, expansion: Expansion): string {
  // `${ ...; }` runs in the shell itself, so it could change the folder or a variable.
  if (!part.script || part.text.startsWith('${'))
    expansion.listener.opaque(part.text, 'afk cannot follow this substitution');
  return part.script ? expansion.substitute(part.script, expansion.source, expansion.scope, piped) : UNKNOWN;
}

function lookUp(name: string, shown: boolean, { scope, listener, inherited }: Expansion): readonly string[] {
  const values = valuesOf(name, scope, listener.home);
  if (shown) inherited.push(...(values ? (scope.variables.get(name)?.inherited ?? []) : [name]));
  return values ?? [UNKNOWN];
}

function checkParameter({ operation, parameter, text }: ParameterExpansionPart, { listener, scope }: Expansion): void {
  const prompt = operation?.type === 'Transform' && operation.operand.text === 'P';
  const reassigns = operation?.operator.endsWith('=') && scope.variables.get(parameter)?.values[0] === '';
  if (prompt || reassigns || operation?.type === 'Unknown' || /^\$\{[(=~^]/.test(text)) {
    listener.opaque(text, 'afk cannot follow this kind of expansion');
  }
}

function expandParameter(part: ParameterExpansionPart, expansion: Expansion): string[] {
  scanExpression(part, expansion);
  const shown = part.prefix !== '#' && !part.operation?.operator.endsWith('+');
  const values = lookUp(part.parameter, shown, expansion);
  const operands = {
    // Substitutions were walked by the scan; walking them again would double the work at each level.
    text: (word: Word) => (SUBSTITUTION.test(word.text) ? UNKNOWN : expandText(word, expansion)),
    pattern: (word: Word) =>
      SUBSTITUTION.test(word.text) ? UNKNOWN : piecesOf(word, expansion).map(patternOf).join(''),
  };
  if (expansion.listener.dialect === 'bash' || part.prefix) return applyParameter(part, values, operands);
  const array = isArray(part.parameter, expansion);
  if (array && part.operation?.type === 'Slice') return [UNKNOWN];
  return zshElements(values, array, part.index?.text).map((value) => operate(part, value, operands));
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

function fieldsOf(pieces: Piece[], source: string, expansion: Expansion): string[] {
  if (pieces.length > 0 && pieces.every(({ kind }) => kind === 'fixed' || kind === 'glob'))
    return globbed(pieces, source, expansion);
  const fields: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.kind === 'gap') fields.push([]);
    else if (piece.kind !== 'loose') fields.at(-1)?.push(piece);
    else {
      const texts = expansion.scope.variables.has('IFS') ? [UNKNOWN] : piece.text.split(/[ \t\n]+/);
      for (const [index, text] of texts.entries()) {
        if (index > 0) fields.push([]);
        const isGlob = expansion.listener.dialect === 'bash' && /[*?[]/.test(text) && !text.includes(ANYWHERE_BELOW);
        if (text) fields.at(-1)?.push({ text, kind: isGlob ? 'glob' : 'fixed' });
      }
    }
  }
  return fields.flatMap((field) => (field.length > 0 ? globbed(field, source, expansion) : []));
}

function globbed(field: Piece[], source: string, expansion: Expansion): string[] {
  const { listener, scope, globbed } = expansion;
  const text = joined(field, source, expansion);
  if (!field.some((piece) => piece.kind === 'glob')) return [text];
  const known = !text.includes(UNKNOWN);
  const search = (): string[] => expandGlob(field.map(patternOf).join(''), scope.cwd, listener);
  const matches = known ? orStandIn(source, expansion, search, []) : [];
  const words = matches.length > 0 ? matches : [text];
  for (const word of words) globbed.set(word, text);
  return words;
}
