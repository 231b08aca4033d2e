import { DOUBLE, Scanner, SINGLE } from './scanner.ts';
import type { Syntax } from './tree.ts';

const IN_SINGLE = new RegExp(`[^${SINGLE}]+`, 'y');
const PLAIN = new RegExp(`[^\\s\\x85{}();,|&$\`${SINGLE}${DOUBLE}]+`, 'y');
const HERE_STRING = new RegExp(`@[${SINGLE}${DOUBLE}][^\\S\\r\\n]*(?:\\r\\n?|\\n)`, 'y');
const SINGLE_END = new RegExp(`(?:\\r\\n?|\\n|(?<=[\\r\\n]))[${SINGLE}]@`, 'y');
const DOUBLE_END = new RegExp(`(?:\\r\\n?|\\n|(?<=[\\r\\n]))[${DOUBLE}]@`, 'y');
const VARIABLE = /\$(?:\{(?:`.|[^}`])+\}|[$?^]|(?:[\w?\xc0-\u1fff\u3040-\ud7ff]|:(?=[\w\xc0-\u1fff]))+)/sy;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', e: '\x1b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export const WORD_END = /[\s\x85{}();,|&]|$/y;

export function variableNamed(spelled: string): string {
  return spelled.toLowerCase().replace(/^(?:global|script|local|private|using|variable):/, '');
}

type Part = string | Syntax;

/** Strings, variables and unquoted words. */
export abstract class WordParser extends Scanner {
  /** The statements up to a closing bracket, which it takes too. */
  protected abstract statementsUntil(closer: string): Syntax;

  protected variable(): Extract<Syntax, { kind: 'variable' }> | undefined {
    if (!this.seesOneOf('$')) return undefined;
    const found = this.take(VARIABLE);
    if (found === undefined) return this.sees(/\$\{/y) ? this.fail('a variable is not closed') : undefined;
    const name = found[1] === '{' ? found.slice(2, -1).replace(/`(.)/gs, '$1') : found.slice(1);
    return { kind: 'variable', name: variableNamed(name) };
  }

  protected string(): Syntax | undefined {
    const start = this.at;
    const parts: Part[] = [];
    const opener = this.seesOneOf('@') && this.take(HERE_STRING);
    if (opener) this.hereString(DOUBLE.includes(opener.charAt(1)), parts);
    else if (!this.quoted(parts)) return undefined;
    return joined(parts, false, [start, this.at]);
  }

  /** An unquoted argument. It may hold quoted stretches and variables. */
  protected word(): Syntax {
    const start = this.at;
    const parts: Part[] = [];
    while (!this.sees(WORD_END)) if (!this.quoted(parts)) parts.push(this.take(PLAIN) ?? this.expanded());
    if (this.at === start) this.fail();
    return joined(parts, true, [start, this.at]);
  }

  private hereString(expands: boolean, parts: Part[]): void {
    while (this.take(expands ? DOUBLE_END : SINGLE_END) === undefined) {
      if (this.at >= this.text.length) this.fail('a here-string is not closed');
      // A backtick at the end of the last line does not hide the closing mark.
      if (expands) parts.push(this.take(/[^$`\r\n]+|`(?=[\r\n])/y) ?? this.expanded());
      else parts.push(this.take(/[^\r\n]+|./sy) ?? '');
    }
  }

  private quoted(parts: Part[]): boolean {
    const quotes = [SINGLE, DOUBLE].find((each) => this.seesOneOf(each));
    if (!quotes) return false;
    for (this.at++; ; ) {
      if (this.at >= this.text.length) this.fail('a quote is not closed', 'quote');
      if (this.seesOneOf(quotes)) {
        this.at++;
        // Two quotes stand for one.
        if (!this.seesOneOf(quotes)) return true;
        parts.push(this.text.charAt(this.at++));
      } else if (quotes === SINGLE) parts.push(this.take(IN_SINGLE) ?? '');
      else parts.push(this.take(/[^$`"\u201c-\u201e]+/y) ?? this.expanded());
    }
  }

  /** An escape, a variable, a subexpression or else one character. */
  private expanded(): Part {
    if (this.takeText('$(')) return this.statementsUntil(')');
    const code = this.take(/`u\{(?:10|0?[\da-fA-F])?[\da-fA-F]{1,4}\}/y);
    if (code) return String.fromCodePoint(Number.parseInt(code.slice(3), 16));
    const escaped = this.take(/`./sy)?.charAt(1);
    if (escaped) return escaped === '0' ? '\0' : (ESCAPES[escaped] ?? escaped);
    return this.variable() ?? this.text.charAt(this.at++);
  }
}

function joined(parts: Part[], bare: boolean, at: [number, number]): Syntax {
  if (parts.every((part) => typeof part === 'string')) return { kind: 'text', text: parts.join(''), bare, at };
  return {
    kind: 'interpolation',
    at,
    parts: parts.map((part) => (typeof part === 'string' ? { kind: 'text', text: part } : part)),
  };
}
