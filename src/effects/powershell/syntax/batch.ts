import { UNKNOWN } from '../../../core/effect.ts';
import { Scanner, SyntaxFault } from './scanner.ts';
import { type CommandElement, maybe, type PipelineStage, type ScriptBlock, type Syntax, sequence } from './tree.ts';

const text = (given: string, bare = false): Syntax => ({ kind: 'text', text: given, bare });
const variable = (name: string): Syntax => ({ kind: 'variable', name });

const WORD = /(?:"[^"\r\n]*"?|\^.|[^\s"&|<>^)])+/sy;
const WORD_OUTSIDE_BRACKETS = /(?:"[^"\r\n]*"?|\^.|[^\s"&|<>^])+/sy;
const EXPANSION = /(%~[a-z]*\d|%[\d*]|%[a-z_][^%\s]{0,80}%|%%?~?[a-z]+|![a-z_][^!\s]{0,80}!)/i;

/** cmd's own commands, as the cmdlets that do the same. */
const BUILT_IN: Record<string, string> = {
  ...{ dir: 'Get-ChildItem', type: 'Get-Content', echo: 'Write-Output', md: 'mkdir', mkdir: 'mkdir' },
  ...{ del: 'Remove-Item', erase: 'Remove-Item', rd: 'Remove-Item', rmdir: 'Remove-Item' },
  ...{ copy: 'Copy-Item', move: 'Move-Item', ren: 'Rename-Item', rename: 'Rename-Item' },
  ...{ cd: 'Set-Location', chdir: 'Set-Location', pushd: 'Push-Location', popd: 'Pop-Location' },
};
const DOES_NOTHING = /^(?:cls|color|title|ver|vol|pause|exit|goto|shift|setlocal|endlocal)$/;

/** A line for cmd.exe, or a batch file, as the PowerShell that has the same effects. */
export function parseBatch(source: string): ScriptBlock {
  return { kind: 'block', parameters: [], body: new BatchParser(source).script(), source };
}

class BatchParser extends Scanner {
  private brackets = 0;

  script(): Syntax {
    const items: Syntax[] = [];
    try {
      this.statements(items);
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      items.push({
        kind: 'unreadable',
        reason: `it does not parse as a command for cmd (${error.message})`,
        source: this.text,
      });
    }
    // With jumps, any line may be skipped or repeated.
    const jumps = /\bgoto\s+(?!:eof)|\bcall\s+:|\bendlocal\b/i.test(this.text);
    const body: Syntax = { kind: 'sequence', items: jumps ? items.map(maybe) : items };
    return jumps ? { kind: 'loop', body } : body;
  }

  private blanks(): void {
    this.take(/(?:[^\S\r\n]|\^\r?\n)*/y);
  }

  private statements(items: Syntax[]): Syntax {
    for (this.take(/[\s&]*/y); this.at < this.text.length; this.take(/[\s&]*/y)) {
      if (this.brackets > 0 && this.sees(/\)/y)) break;
      items.push(this.chain());
    }
    return { kind: 'sequence', items };
  }

  private chain(): Syntax {
    const first = this.pipeline();
    const rest: { operator: string; node: Syntax }[] = [];
    for (let operator = this.take(/&&|\|\|/y); operator; operator = this.take(/&&|\|\|/y)) {
      rest.push({ operator, node: this.pipeline() });
    }
    return rest.length > 0 ? { kind: 'chain', first, rest } : first;
  }

  private pipeline(): Syntax {
    const stages: PipelineStage[] = [];
    do stages.push(...this.deeper(() => this.stages()));
    while (this.take(/\|(?!\|)/y));
    return { kind: 'pipeline', stages };
  }

  /** One command. A file on its input is a stage before it. */
  private stages(): PipelineStage[] {
    this.take(/[ \t@,;]*/y);
    const start = this.at;
    const compound = this.compound();
    const words: string[] = [];
    const redirects: PipelineStage['redirects'] = [];
    const inputs: string[] = [];
    for (this.blanks(); !(compound && this.sees(/else\b/iy)); this.blanks()) {
      if (this.take(/\d?[<>]&\d/y)) continue;
      const operator = this.take(/\d?>>?|</y);
      this.blanks();
      const word = this.word();
      if (word === undefined) {
        if (operator || this.sees(/\^/y)) this.fail();
        break;
      }
      if (operator === '<') inputs.push(word);
      else if (operator) redirects.push({ operator, target: expanded(word) });
      else words.push(word);
    }
    if (compound && words.length > 0) this.fail();
    const source = this.since(start);
    const read = inputs
      .filter((file) => !/^nul$/i.test(file))
      .map((file) => ({ node: commandOf(['type', file], source), redirects: [], source }));
    return [...read, { node: compound ?? commandOf(words, source), redirects, source }];
  }

  private word(): string | undefined {
    return this.take(this.brackets > 0 ? WORD : WORD_OUTSIDE_BRACKETS);
  }

  /** A comment, a label, a group in brackets, `if`, `for` or `set`. Undefined for any other command. */
  private compound(): Syntax | undefined {
    if (this.take(/(?:rem(?=\s|$)|:)[^\r\n]*/iy)) return sequence();
    return this.group() ?? this.ifStatement() ?? this.forLoop() ?? this.assignment();
  }

  private group(): Syntax | undefined {
    if (!this.takeText('(')) return undefined;
    this.brackets++;
    const body = this.statements([]);
    this.brackets--;
    return this.takeText(')') ? body : this.fail('`)` is missing');
  }

  private ifStatement(): Syntax | undefined {
    if (!this.take(/if\s+(?:\/i\s+)?(?:not\s+)?/iy)) return undefined;
    const operand = '(?:"[^"\\r\\n]*"|[^\\s"=&|])+';
    const test = `(?:exist|defined|errorlevel)\\s+${operand}|${operand}\\s*(?:==|\\s(?:equ|neq|lss|leq|gtr|geq)\\s)\\s*${operand}`;
    if (!this.take(new RegExp(test, 'iy'))) this.fail();
    const branches = [{ body: this.restOfLine() }];
    if (this.take(/else\b/iy)) branches.push({ body: this.restOfLine() });
    return { kind: 'choice', branches };
  }

  private forLoop(): Syntax | undefined {
    const loop = this.take(/for\s[^(\r\n]*\((?:"[^"]*"|'[^']*'|[^)"'])*\)\s*do\b/iy);
    if (!loop) return undefined;
    const set = loop.slice(loop.indexOf('(') + 1, loop.lastIndexOf(')')).trim();
    const inner = /^['`](.*)['`]$/s.exec(set)?.[1]?.replace(/\^(.)/g, '$1');
    const reads = /^for\s+\/f/i.test(loop) ? commandOf(['type', set], loop) : sequence();
    const over = inner === undefined ? reads : commandOf(['cmd', '/c', `"${inner}"`], loop);
    return sequence(over, { kind: 'loop', body: this.restOfLine() });
  }

  private assignment(): Syntax | undefined {
    const start = this.at;
    const statement = this.take(/set\s+(?:"[^"\r\n]*=[^\r\n"]*"|[^"=&|<>\r\n]+=(?:"[^"\r\n]*"|[^"&|<>)\r\n])*)/iy);
    const assignment = statement && /^"?([^=]+)=(.*?)"?$/s.exec(statement.slice('set'.length).trim());
    if (!assignment) {
      this.at = start;
      return undefined;
    }
    const [, name = '', value = ''] = assignment;
    const target = variable(`env:${name.replace(/^\/[ap]\s+"?/i, '').toLowerCase()}`);
    const set: Syntax = {
      kind: 'assignment',
      target,
      operator: '=',
      value: name[0] === '/' ? text(UNKNOWN) : expanded(value),
    };
    // cmd expands a whole line before it runs any of it, so the rest of the line still sees the old value.
    const isUsedAtOnce = this.text
      .slice(this.at, this.at + 8192)
      .split('\n', 1)[0]
      ?.toLowerCase()
      .includes(`%${name.toLowerCase()}%`);
    if (/[&|<>]/.test(value))
      return { kind: 'unreadable', reason: 'a variable holds a further command', source: this.since(start) };
    return this.brackets > 0 || isUsedAtOnce ? maybe(set) : set;
  }

  private restOfLine(): Syntax {
    const items = [this.chain()];
    while (this.take(/&/y)) items.push(this.chain());
    return { kind: 'sequence', items };
  }
}

function expanded(word: string): Syntax {
  const parts = word.split(EXPANSION).map((piece, index): Syntax => {
    if (index % 2 === 0) return text(piece.replace(/\^(.)|"/gs, '$1'));
    if (/^%~dp0$/i.test(piece)) return { kind: 'interpolation', parts: [variable('psscriptroot'), text('/')] };
    if (piece === '%*') return variable('args');
    return /^%[\w()]+%$|^!\w+!$/.test(piece) ? variable(`env:${piece.slice(1, -1).toLowerCase()}`) : text(UNKNOWN);
  });
  const [only] = parts;
  return only?.kind === 'text' && parts.length === 1
    ? text(only.text, !word.includes('"'))
    : { kind: 'interpolation', parts };
}

/** Outside quotes, a variable's value is split into words. */
function argumentOf(word: string): Syntax {
  const node = expanded(word);
  return node.kind === 'text' || word.includes('"')
    ? node
    : { kind: 'operation', operator: '-split', operands: [node] };
}

function withoutLeading(pattern: RegExp, words: string[]): string[] {
  const first = words.findIndex((word) => !pattern.test(word));
  return first < 0 ? [] : words.slice(first);
}

function commandOf(given: string[], source: string): Syntax {
  // `dir/s`, `cd..` and `echo.` need no space.
  const [, head, tail] = /^(dir|del|erase|rd|rmdir|cd|echo)([/\\.].*)$/is.exec(given[0] ?? '') ?? [];
  const [first, ...rest] = head && tail && !/^\.\w/.test(tail) ? [head, tail, ...given.slice(1)] : given;
  if (first === undefined) return sequence();
  const name = first.replace(/[\^"]/g, '').toLowerCase();
  const command = (program: Syntax, elements: CommandElement[]): Syntax => ({
    kind: 'command',
    name: program,
    elements,
    source,
  });
  const values = (words: string[]): CommandElement[] => words.map((word) => ({ value: argumentOf(word) }));
  if (DOES_NOTHING.test(name) || (name === 'call' && rest[0]?.[0] === ':')) return sequence();
  if (name === 'call') return commandOf(withoutLeading(/^call$/i, rest), source);
  if (name === 'set') return command(text('Get-ChildItem'), values([`env:${rest[0] ?? ''}*`]));
  if (name === 'start' && !rest.some((word) => /^\/d/i.test(word))) {
    // A first word in quotes is the window's title.
    const started = rest.filter((word, index) => index > 0 || word[0] !== '"');
    const program = withoutLeading(/^\//, started);
    return /^"?https?:/.test(program[0] ?? '')
      ? command(text('Start-Process'), values(program))
      : commandOf(
          program.map((word, index) => (index === 0 && /^start$/i.test(word) ? UNKNOWN : word)),
          source,
        );
  }
  const isSwitch = (word: string): boolean => /^(?:\/[a-z-](?::?[a-z-]{1,2})?)+$/i.test(word) && word !== '/tmp';
  const operands = rest.filter((word) => !isSwitch(word));
  if (name === 'mklink') return command(text('ln.exe'), values(['-s', ...operands.toReversed()]));
  const cmdlet = Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined;
  // The suffix keeps PowerShell's aliases from applying.
  if (!cmdlet) return command(expanded(/^[\w-]+$/.test(name) ? `${name}.exe` : first), values(rest));
  if (name === 'echo') return command(text(cmdlet), [{ value: expanded(rest.join(' ')) }]);
  if (cmdlet === 'Set-Location' && operands.length === 0) return command(text('Get-Location'), []);
  if (cmdlet.endsWith('Location'))
    return command(text(cmdlet), operands.length > 0 ? [{ value: expanded(operands.join(' ')) }] : []);
  const paths = operands.flatMap((word) => (word.includes('"') ? word : word.split(/[,;+]/))).filter(Boolean);
  const destination = /^(?:Copy|Move|Rename)/.test(cmdlet) && paths.length > 1 ? paths.splice(-1) : [];
  const isDeep = rest.some((word) => isSwitch(word) && /\/s/i.test(word));
  if (name === 'del' || name === 'erase') {
    // `del` empties a folder that it is given, and with `/s` it looks for the name in every folder below.
    const items = paths.map((path) =>
      isDeep && /[*.]/.test(path)
        ? path.replace(
            /(^"?|[\\/])([^\\/]*)$/,
            (_, before, last) => `${/[\\/]/.test(before) ? '' : `${before}.`}/**/${last}`,
          )
        : path,
    );
    return command(text(cmdlet), [{ value: { kind: 'list', items: items.map(argumentOf) } }, { parameter: 'Recurse' }]);
  }
  const list: CommandElement[] = paths.length > 0 ? [{ value: { kind: 'list', items: paths.map(argumentOf) } }] : [];
  return command(text(cmdlet), [...list, ...values(destination), ...(isDeep ? [{ parameter: 'Recurse' }] : [])]);
}
