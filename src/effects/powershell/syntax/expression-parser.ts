import { DASH } from './scanner.ts';
import type { ScriptBlock, Syntax } from './tree.ts';
import { WordParser } from './word-parser.ts';

export const STARTS_NUMBER = '0123456789.';
export const NUMBER =
  /(?:0x[\da-f]+|0b[01]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)(?:u?[lsy]|[dnu])?(?:[kmgtp]b)?(?![\w\\]|\.[a-z])/iy;

const COMPARISON =
  '[ci]?(?:eq|ne|g[te]|l[te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|is(?:not)?|as|sh[lr]';
const BINARY = new RegExp(
  `[${DASH}](?:b?(?:and|x?or)|${COMPARISON}|f)(?![a-z])|\\.\\.|\\?\\?(?!=)|[+/%${DASH}](?!=)|\\*(?![=>])`,
  'iy',
);
const UNARY = new RegExp(`[${DASH}](?:b?not|[ci]?split|join)(?![a-z])|\\+\\+|--|[!+,${DASH}]`, 'iy');
const LOOSEST_FIRST = [/^-(?:and|x?or)$/, /^-b/, /^-\w\w/, /^\?/, /^[+-]$/, /^[*/%]$/, /^-f$/, /^\.\.$/];

const plain = (operator: string): string => operator.toLowerCase().replace(/^[\u2013-\u2015]/, '-');

export abstract class ExpressionParser extends WordParser {
  protected abstract statement(): Syntax;
  /** What follows an opening brace. */
  protected abstract block(): ScriptBlock;

  /** In the arguments of a method, a comma parts two expressions. Elsewhere it makes a list. */
  protected expression(commas = true): Syntax {
    const test = this.binary(0, commas);
    this.space();
    if (!this.take(/\?(?![?=])/y)) return test;
    this.lines();
    const chosen = this.deeper(() => this.expression(false));
    this.expect(':');
    this.lines();
    const other = this.deeper(() => this.expression(false));
    return { kind: 'choice', branches: [{ test, body: chosen }, { body: other }] };
  }

  private binary(loosest: number, commas: boolean): Syntax {
    let node = this.list(commas);
    let own: Extract<Syntax, { kind: 'operation' }> | undefined;
    for (let depth = 0; ; ) {
      this.space();
      const start = this.at;
      const operator = plain(this.take(BINARY) ?? '');
      const level = LOOSEST_FIRST.findIndex((pattern) => pattern.test(operator));
      if (level < loosest) {
        this.at = start;
        return node;
      }
      this.lines();
      const right = this.binary(level + 1, commas);
      if (own?.operator === operator) own.operands.push(right);
      else {
        this.checkDepth(++depth);
        own = { kind: 'operation', operator, operands: [node, right] };
        node = own;
      }
    }
  }

  private list(commas: boolean): Syntax {
    const first = this.unary();
    const items = [first];
    for (this.space(); commas && this.takeText(','); this.space()) {
      this.lines();
      items.push(this.unary());
    }
    return items.length === 1 ? first : { kind: 'list', items };
  }

  private unary(): Syntax {
    return this.deeper((): Syntax => {
      const operator = this.take(UNARY);
      if (operator) {
        this.lines();
        return operated(plain(operator), this.unary());
      }
      const start = this.at;
      if (!this.seesOneOf('[')) return this.postfix(this.primary() ?? this.fail(), start);
      const { name, args } = this.typeName();
      if (!this.sees(/::|\./y)) this.space();
      if (!this.sees(/[$@([{'"\d!\u2018-\u201e]|-(?:\d|not\b|split\b|join\b)/iy)) {
        return this.postfix({ kind: 'type', name }, start);
      }
      const operand = this.unary();
      return args ? { kind: 'list', items: [...args, operand] } : { kind: 'cast', type: name, operand };
    });
  }

  /** A type in brackets, in lower case and without `System.`. An attribute has arguments too. */
  protected typeName(): { name: string; args?: Syntax[] } {
    const start = ++this.at;
    for (let depth = 1; depth > 0; ) {
      const piece = this.take(/[\w.+`, ]+|[[\]]/y);
      if (piece === undefined) {
        this.expect('(');
        const args = this.attributeArguments();
        this.expect(']');
        return { name: '', args };
      }
      depth += piece === '[' ? 1 : piece === ']' ? -1 : 0;
    }
    return { name: typeNamed(this.text.slice(start, this.at - 1)) };
  }

  private attributeArguments(): Syntax[] {
    const args: Syntax[] = [];
    for (this.lines(); !this.takeText(')'); this.lines()) {
      if (!this.take(/[a-z]\w*|[=,]/iy)) args.push(this.expression(false));
    }
    return args;
  }

  protected primary(): Syntax | undefined {
    if (this.takeText('(') || this.takeText('$(')) return this.statementsUntil(')');
    if (this.takeText('@(')) return { kind: 'list', items: [this.statementsUntil(')')] };
    if (this.takeText('@{')) return this.deeper(() => this.table());
    if (this.takeText('{')) return this.block();
    const number = this.seesOneOf(STARTS_NUMBER) && this.take(NUMBER);
    return number ? { kind: 'text', text: number } : (this.variable() ?? this.string());
  }

  private table(): Syntax {
    const entries: [Syntax, Syntax][] = [];
    for (this.lines(); !this.takeText('}'); this.lines()) {
      if (this.takeText(';')) continue;
      const name = this.take(/[\w\xc0-\u1fff\u3040-\ud7ff][\w.\xc0-\u1fff\u3040-\ud7ff-]*/y);
      const key: Syntax = name ? { kind: 'text', text: name } : this.unary();
      this.expect('=');
      this.lines();
      entries.push([key, this.statement()]);
    }
    return { kind: 'table', entries };
  }

  /** Members, calls and indexes, which must follow without a space. */
  protected postfix(primary: Syntax, start: number): Syntax {
    let target = primary;
    for (let depth = 0; ; this.checkDepth(++depth)) {
      if (this.take(/\??\[/y)) {
        this.lines();
        target = { kind: 'index', target, index: this.expression() };
        this.expect(']');
        continue;
      }
      const access = this.take(/(?:\??\.|::)(?=\s*[\w$('"\xc0-\uffff])/y);
      if (!access) return this.take(/\+\+|--/y) ? operated('++', target) : target;
      this.lines();
      const word = this.take(/[\w\xc0-\u1fff\u3040-\ud7ff]+/y);
      const name: Syntax = word ? { kind: 'text', text: word } : (this.primary() ?? this.fail());
      const args = this.takeText('{') ? [this.block()] : this.takeText('(') ? this.methodArguments() : undefined;
      target = { kind: 'member', target, name, isStatic: access === '::', args, source: this.since(start) };
    }
  }

  private methodArguments(): Syntax[] {
    const args: Syntax[] = [];
    if (this.takeAfterLines(/\)/y)) return args;
    do {
      this.lines();
      args.push(this.expression(false));
    } while (this.takeAfterLines(/,/y));
    this.expect(')');
    return args;
  }
}

export function typeNamed(spelled: string): string {
  return spelled.toLowerCase().replace(/\s|(?<![\w.])system\./gi, '');
}

function operated(operator: string, operand: Syntax): Syntax {
  if (operator === ',') return { kind: 'list', items: [operand] };
  if (operator !== '++' && operator !== '--') return { kind: 'operation', operator, operands: [operand] };
  // Both leave some number. `-=` stands for `++` too, since `+=` could join texts.
  return { kind: 'assignment', target: operand, operator: '-=', value: { kind: 'text', text: '1' } };
}
