import { posix } from 'node:path';
import type { ParsedScript, SyntaxNode } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { FEW } from './limits.ts';
import type { ShellListener } from './listener.ts';
import { forEachChild, parse } from './parse.ts';

export function parseAs(source: string, { dialect }: ShellListener): ParsedScript {
  return dialect === 'zsh' ? parseZsh(source) : parse(source);
}

/**
 * zsh lets `!` or `|` follow a redirect or a `&`: `>!`, `>>|`, `&!`. The mark changes no effect, so it is blanked out
 * and the text is parsed as Bash. Every node keeps its offset in the source.
 */
function parseZsh(source: string): ParsedScript {
  let text = source;
  let script = parse(text);
  // A mark can stop the parser, and so hide the ones after it.
  for (let round = 0; round < FEW && /[>&][!|]/.test(text); round++) {
    const marks = marksIn(script, text);
    if (marks.size === 0) break;
    text = text.replace(/[!|]/g, (mark, at) => (marks.has(at) ? ' ' : mark));
    script = parse(text);
  }
  return script;
}

function marksIn(script: ParsedScript, text: string): Set<number> {
  const marks = new Set<number>();
  const waiting: SyntaxNode[] = [script];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    // A script in backticks has a source of its own, and is parsed again when the walk reaches it.
    if (node !== script && node.type === 'Script' && (node as ParsedScript).source !== undefined) continue;
    let after = -1;
    if (node.type === 'Redirect' && node.operator.includes('>')) {
      after = text.indexOf(node.operator, node.pos) + node.operator.length;
    } else if (node.type === 'Statement' && node.background) after = text.indexOf('&', node.command.end) + 1;
    if (text[after] === '!' || text[after] === '|') marks.add(after);
    forEachChild(node, (child) => void waiting.push(child));
  }
  return marks;
}

/** The command that is left without the words that zsh reads before it: `noglob rm *`, `repeat 3 make`. */
export function withoutZshModifiers(words: string[]): string[] {
  let start = 0;
  while (/^(?:noglob|nocorrect|-|repeat)$/.test(words[start] ?? '')) start += words[start] === 'repeat' ? 2 : 1;
  return words[start] === 'chdir' ? ['cd', ...words.slice(start + 1)] : words.slice(start);
}

/** Whether a command changes how zsh reads the words after it. */
export function changesZshSyntax([name = '', ...args]: string[]): boolean {
  if (name !== 'set') return /^(?:setopt|unsetopt|emulate|zmodload|autoload|disable|foreach)$/.test(name);
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return options.some((arg) => !/^(?:[-+][euxvo]+|pipefail|errexit|nounset|xtrace)$/.test(arg));
}

/** What zsh takes as part of a `$name` that has no braces: a subscript, then modifiers. */
export const ZSH_SUFFIX = /^(?:\[([^\]]*)(?:\]|$))?((?::[aAcefFghlPqQrstuwWx&])*)/;

/** Arrays count from 1, and from -1 at the end. A subscript of a string picks characters, which is left unknown. */
export function zshElements(values: readonly string[], isArray: boolean, subscript = '@'): readonly string[] {
  if (subscript === '@' || subscript === '*') return values;
  if (!isArray || !/^-?\d+$/.test(subscript) || values.includes(UNKNOWN)) return [UNKNOWN];
  const index = Number(subscript);
  return [index === 0 ? '' : (values.at(index > 0 ? index - 1 : index) ?? '')];
}

/** `modifiers` is such as `:h:t`. */
export function zshModified(value: string, modifiers: string): string {
  return [...modifiers.replaceAll(':', '')].reduce((text, letter) => {
    if (text.includes(UNKNOWN)) return UNKNOWN;
    if (letter === 'h') return posix.dirname(text);
    if (letter === 't') return posix.basename(text);
    return letter === 'r' ? text.replace(/\.[^./]*$/, '') : UNKNOWN;
  }, value);
}
