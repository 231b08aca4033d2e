import { UNKNOWN } from '../../../core/effect.ts';
import { ExpressionParser, NUMBER, STARTS_NUMBER } from './expression-parser.ts';
import { DASH, DOUBLE, SINGLE } from './scanner.ts';
import type { CommandElement, PipelineStage, Syntax } from './tree.ts';
import { variableNamed, WORD_END } from './word-parser.ts';

const STARTS_EXPRESSION = `$@([{!+,${SINGLE}${DOUBLE}${DASH}`;
const PARAMETER = new RegExp(`[${DASH}][a-z_?][\\w?-]*(?::|(?=[\\s{}();,|&]|$))`, 'iy');
/** PowerShell takes a word that starts so for something other than a command's name. */
const NO_NAME = new RegExp(`[<>\\]${DASH}]|\\$::|\\.[${SINGLE}${DOUBLE}]`, 'y');
const COMMAND_END = '\r\n;|)}&';

/** Commands, and the operators that join them. */
export abstract class PipelineParser extends ExpressionParser {
  protected chain(): Syntax {
    const first = this.pipeline();
    const rest: { operator: string; node: Syntax }[] = [];
    const next = (): string | undefined => ['&&', '||'].find((each) => this.takeText(each));
    for (let operator = next(); operator; operator = next()) {
      this.lines();
      rest.push({ operator, node: this.pipeline() });
    }
    return rest.length > 0 ? { kind: 'chain', first, rest } : first;
  }

  private pipeline(): Syntax {
    const start = this.at;
    const stages: PipelineStage[] = [];
    if (this.seesOneOf(STARTS_EXPRESSION) || (this.seesOneOf(STARTS_NUMBER) && this.sees(NUMBER))) {
      const node = this.expression();
      const operator = this.take(/(?:[-+*/%]|\?\?)?=/y);
      if (operator) {
        this.lines();
        return { kind: 'assignment', target: node, operator, value: this.statement() };
      }
      const redirects: PipelineStage['redirects'] = [];
      while (this.redirect(redirects)) this.space();
      stages.push({ node, redirects, source: this.since(start) });
    } else stages.push(this.command());
    while (this.takeAfterLines(/\|(?!\|)/y)) {
      this.lines();
      stages.push(this.command());
    }
    const background = !this.text.startsWith('&&', this.at) && this.takeText('&');
    const [only] = stages;
    const isPlain = only && stages.length === 1 && only.redirects.length === 0 && !background;
    return isPlain ? only.node : { kind: 'pipeline', stages, background };
  }

  private command(): PipelineStage {
    const start = this.at;
    const called = this.seesOneOf('&.') && this.take(/&(?!&)|\.(?=[\s$({'"\u2018-\u201e])/y);
    this.space();
    if (this.sees(NO_NAME)) this.fail();
    const name = called ? this.argument() : this.word();
    // Without `&`, PowerShell expands nothing in a command's name.
    if (!called && name.kind !== 'text') this.fail();
    const elements: CommandElement[] = [];
    const redirects: PipelineStage['redirects'] = [];
    let end = this.at;
    for (this.space(); !this.endsOrSeesOneOf(COMMAND_END); this.space()) {
      if (!this.redirect(redirects)) for (const element of this.elements()) elements.push(element);
      end = this.at;
    }
    const source = this.text.slice(start, end);
    return { node: { kind: 'command', name, elements, source }, redirects, source };
  }

  private redirect(redirects: PipelineStage['redirects']): boolean {
    if (!this.seesOneOf('<>*123456')) return false;
    if (this.take(/[1-6*]>&[12]/y)) return true;
    if (this.seesOneOf('<')) this.fail('PowerShell has no `<`', 'bash');
    const operator = this.take(/[1-6*]?>>?/y);
    if (!operator) return false;
    this.space();
    redirects.push({ operator, target: this.argument() });
    return true;
  }

  private elements(): CommandElement[] {
    if (!this.seesOneOf(DASH)) return [{ value: this.argumentList() }];
    const verbatim = this.take(/--%(?=\s)(?:"[^"\r\n]*"?|[^"|&\r\n]|&(?!&))*/y);
    if (verbatim) {
      const words = verbatim.slice(3).match(/(?:"[^"]*"?|[^\s"])+/g) ?? [];
      return words.map((word) => ({
        value: { kind: 'text', text: word.replaceAll('"', '').replace(/%\w+%/g, UNKNOWN) },
      }));
    }
    const parameter = this.take(PARAMETER)?.slice(1);
    if (!parameter) return [{ value: this.argumentList() }];
    if (!parameter.endsWith(':')) return [{ parameter, at: [this.at - parameter.length - 1, this.at] }];
    this.space();
    return [{ parameter: parameter.slice(0, -1), value: this.argumentList() }];
  }

  private argumentList(): Syntax {
    // A program takes the comma of `--format %h, %s` as it stands.
    if (this.takeText(',')) return { kind: 'text', text: ',' };
    const first = this.argument();
    const items = [first];
    for (let end = this.at; ; end = this.at) {
      this.space();
      if (!this.takeText(',')) {
        this.at = end;
        return items.length === 1 ? first : { kind: 'list', items };
      }
      this.lines();
      items.push(this.argument());
    }
  }

  protected argument(): Syntax {
    const start = this.at;
    const splat = this.seesOneOf('@') && this.take(/@[\w:]+(?=[\s;|)}&]|$)/y);
    if (splat) return { kind: 'variable', name: variableNamed(splat.slice(1)), splat: true };
    const primary = this.seesOneOf(STARTS_NUMBER) ? undefined : this.primary();
    if (!primary) return this.word();
    // `$folder/name` is one word, where `$file.Name` is a member.
    if (primary.kind === 'variable' && !this.sees(WORD_END) && !this.sees(/[.[>]|::/y)) {
      this.at = start;
      return this.word();
    }
    return this.sees(/(?:\.|::)\s|--|\+\+/y) ? primary : this.postfix(primary, start);
  }
}
