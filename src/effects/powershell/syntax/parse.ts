import { UNKNOWN } from '../../../core/effect.ts';
import { PipelineParser } from './pipeline-parser.ts';
import { SyntaxFault } from './scanner.ts';
import { maybe, type ScriptBlock, type Syntax, sequence } from './tree.ts';

const KEYWORD =
  /(?:if|foreach|for|while|do|switch|try|trap|function|filter|return|throw|exit|break|continue|class|enum|using|(?:begin|process|end|clean)(?=\s*\{))(?=[\s({;)}]|$)/iy;

const BASH_CONDITION = / +[\w[!]/y;

const STATEMENT_END = '\r\n;)}';

/** A script. From a fault on, the rest of the text is one `unreadable` statement. */
export function parsePowerShell(text: string): ScriptBlock {
  return new StatementParser(text).script();
}

class StatementParser extends PipelineParser {
  script(): ScriptBlock {
    const items: Syntax[] = [];
    let parameters: ScriptBlock['parameters'] = [];
    try {
      parameters = this.parameterBlock(items);
      this.statements(items);
      if (this.at < this.text.length) this.fail();
      if (this.text.includes(UNKNOWN)) this.fail('a part of it is only known at run time');
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      items.push({
        kind: 'unreadable',
        reason: `it does not parse as PowerShell (${error.message})`,
        source: this.text,
        refusal: this.text.includes(UNKNOWN) ? undefined : error.refusal,
      });
    }
    return { kind: 'block', parameters, body: { kind: 'sequence', items }, source: this.text };
  }

  private statements(items: Syntax[]): void {
    for (this.lines(); !this.endsOrSeesOneOf(')}'); this.lines()) {
      if (this.takeText(';')) continue;
      items.push(this.statement());
      const isClosed = '}&'.includes(this.text.charAt(this.at - 1));
      this.space();
      if (!isClosed && !this.endsOrSeesOneOf(STATEMENT_END)) this.fail();
    }
  }

  protected statementsUntil(closer: string, items: Syntax[] = []): Syntax {
    this.deeper(() => this.statements(items));
    this.expect(closer);
    return { kind: 'sequence', items };
  }

  protected block(): ScriptBlock {
    const start = this.at;
    const checks: Syntax[] = [];
    const parameters = this.deeper(() => this.parameterBlock(checks));
    const body = this.statementsUntil('}', checks);
    return { kind: 'block', parameters, body, source: this.text.slice(start, this.at - 1) };
  }

  private parameterBlock(checks: Syntax[]): ScriptBlock['parameters'] {
    for (this.lines(); this.seesOneOf('[') && this.sees(/\[[\w.]+\(/y); this.lines())
      checks.push(...(this.typeName().args ?? []));
    return this.seesOneOf('pP') && this.take(/param\s*\(/iy) ? this.parameters(checks) : [];
  }

  /** `checks` receives the code that binding runs: conversions, and the arguments of attributes. */
  private parameters(checks: Syntax[]): ScriptBlock['parameters'] {
    const parameters: ScriptBlock['parameters'] = [];
    while (!this.takeAfterLines(/\)/y)) {
      let isSwitch = false;
      for (this.lines(); this.seesOneOf('['); this.lines()) {
        const { name, args } = this.typeName();
        isSwitch ||= name === 'switch';
        checks.push(...(args ?? [{ kind: 'cast', type: name, operand: sequence() }]));
      }
      const { name } = this.variable() ?? this.fail();
      const hasFallback = this.takeAfterLines(/=/y);
      this.lines();
      parameters.push({ name, isSwitch, fallback: hasFallback ? this.expression(false) : undefined });
      this.takeAfterLines(/,/y);
    }
    return parameters;
  }

  private between(opener: string, closer: string): Syntax {
    this.expect(opener);
    return this.statementsUntil(closer);
  }

  private body(): Syntax {
    return this.between('{', '}');
  }

  protected statement(): Syntax {
    return this.deeper(() => {
      if (this.seesOneOf(':')) this.take(/:\w+\s+(?=for|while|do|switch)/iy);
      const start = this.at;
      const keyword = this.take(KEYWORD)?.toLowerCase();
      return keyword ? this.compound(keyword, start) : this.chain();
    });
  }

  private compound(keyword: string, start: number): Syntax {
    if (/^(?:if|for|while)$/.test(keyword) && this.sees(BASH_CONDITION)) this.fail('`(` is missing', 'bash');
    switch (keyword) {
      case 'if':
        return this.ifStatement();
      case 'foreach': {
        this.expect('(');
        this.lines();
        const { name } = this.variable() ?? this.fail();
        if (!this.takeAfterLines(/in\b/iy)) this.fail('`in` is missing');
        return { kind: 'loop', variable: name, over: this.statementsUntil(')'), body: this.body() };
      }
      case 'for':
      case 'while':
        // The three parts of a `for` do not run in the order in which they stand.
        return { kind: 'loop', body: sequence(maybe(this.between('(', ')')), this.body()) };
      case 'do': {
        const body = this.body();
        if (!this.takeAfterLines(/while|until/iy)) this.fail('`while` is missing');
        return { kind: 'loop', body: sequence(body, this.between('(', ')')) };
      }
      case 'switch':
        return this.switchStatement();
      case 'try':
        return this.tryStatement();
      case 'function':
      case 'filter':
        return this.definition();
      case 'trap':
        this.caughtTypes();
        this.expect('{');
        return this.block();
      case 'class':
        this.skipBraces();
        // Its methods can run anything, so this counts in a committed script too.
        return {
          kind: 'unreadable',
          reason: 'it does not parse as the PowerShell that afk reads (`class`)',
          source: this.since(start),
        };
      case 'enum':
      case 'using':
        if (keyword === 'using') this.take(/[^\r\n;]*/y);
        else this.skipBraces();
        return {
          kind: 'unreadable',
          reason: `afk does not read PowerShell's \`${keyword}\``,
          source: this.since(start),
        };
      case 'begin':
      case 'process':
      case 'end':
      case 'clean':
        return { kind: 'loop', body: this.body() };
      case 'break':
      case 'continue':
        this.take(/[ \t]+\w+/y);
        return sequence();
      default:
        this.space();
        return this.endsOrSeesOneOf(STATEMENT_END) ? sequence() : this.chain();
    }
  }

  private ifStatement(): Syntax {
    const branches: { test?: Syntax; body: Syntax }[] = [];
    do branches.push({ test: this.between('(', ')'), body: this.body() });
    while (this.takeAfterLines(/elseif(?=[\s(])/iy));
    if (this.takeAfterLines(/else(?=[\s{])/iy)) branches.push({ body: this.body() });
    return { kind: 'choice', branches };
  }

  private switchStatement(): Syntax {
    while (this.takeAfterLines(/-[rwec][a-z]*/iy));
    const over = this.between('(', ')');
    const branches: { test: Syntax; body: Syntax }[] = [];
    this.expect('{');
    while (!this.takeAfterLines(/\}/y)) {
      if (this.takeAfterLines(/;/y)) continue;
      this.lines();
      branches.push({ test: this.takeText('{') ? this.statementsUntil('}') : this.argument(), body: this.body() });
    }
    return { kind: 'loop', variable: '_', over, body: { kind: 'choice', branches } };
  }

  private tryStatement(): Syntax {
    const branches = [{ body: this.body() }];
    while (this.takeAfterLines(/catch(?=[\s{[])/iy)) {
      this.caughtTypes();
      // In here, `$_` is the error.
      branches.push({ body: { kind: 'loop', variable: '_', body: this.body() } });
    }
    const tried: Syntax = { kind: 'choice', branches };
    return this.takeAfterLines(/finally(?=[\s{])/iy) ? sequence(tried, this.body()) : tried;
  }

  private caughtTypes(): void {
    while (this.takeAfterLines(/\[[\w.+]+\]|,/y));
  }

  private definition(): Syntax {
    this.space();
    const name = (this.take(/[^\s({]+/y) ?? this.fail()).toLowerCase().replace(/^\w+:/, '');
    const checks: Syntax[] = [];
    const listed = this.takeAfterLines(/\(/y) ? this.parameters(checks) : [];
    this.expect('{');
    const { parameters, body, source } = this.block();
    const whole: Syntax = { kind: 'sequence', items: [...checks, body] };
    return {
      kind: 'function',
      name,
      block: { kind: 'block', parameters: [...listed, ...parameters], body: whole, source },
    };
  }

  private skipBraces(): void {
    this.take(/[^{]*/y);
    let depth = 0;
    do {
      const piece = this.take(/[^{}]+|[{}]/y) ?? this.fail('`}` is missing');
      depth += piece === '{' ? 1 : piece === '}' ? -1 : 0;
    } while (depth > 0);
  }
}
