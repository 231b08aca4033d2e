import { UNKNOWN } from '../../core/effect.ts';
import { attempt, checkLimit, FEW, isSpent, nested, pastLimit } from '../bash/limits.ts';
import { recordRedirect } from '../file-effects.ts';
import { runCommand } from './command.ts';
import { pathsOf } from './locate.ts';
import {
  callMethod,
  callStatic,
  converted,
  forget,
  isPlainType,
  propertyOf,
  staticProperty,
  unknownMember,
} from './members.ts';
import { asElements, operate, TESTS } from './operators.ts';
import { type GivenArgument, ShellState } from './shell-state.ts';
import { parsePowerShell } from './syntax/parse.ts';
import type { Member, PipelineStage, ScriptBlock, Syntax } from './syntax/tree.ts';
import { asText, blocksIn, type Items, isExact, someOf, textValue, unknown } from './value.ts';

type Of<Kind> = Extract<Syntax, { kind: Kind }>;

/** Follows a script through every branch, with as much of each value as can be known without running it. */
export class Interpreter extends ShellState {
  /** The functions and script blocks that have been met, and whether each has been followed. */
  private readonly blocks = new Map<ScriptBlock, boolean>();
  private readonly running = new Set<ScriptBlock>();
  private readonly recursing = new Set<ScriptBlock>();
  private readonly texts = new Set<string>();
  private source = '';

  /** Code that afk did not see called may be called all the same, so it counts too. */
  runScript(script: ScriptBlock, args: GivenArgument[]): void {
    this.source = script.source;
    this.bind(script, args, () => {
      this.evaluate(script.body);
      for (const [block, followed] of this.blocks) if (!followed) this.call(block, unknown());
    });
  }

  runText(text: string): void {
    if (isSpent(this.trace.budget) || this.texts.has(text)) return;
    this.texts.add(text);
    this.call(parsePowerShell(text));
  }

  call(block: ScriptBlock, input?: Items, args?: GivenArgument[]): Items {
    if (isSpent(this.trace.budget) && this.blocks.get(block)) return this.opaque(block.source, pastLimit('steps'));
    this.blocks.set(block, true);
    if (this.running.has(block)) return this.recurse(block);
    const piped: [string, Items][] = input
      ? [
          ['_', input],
          ['psitem', input],
        ]
      : [];
    this.running.add(block);
    const output = this.perhaps(() =>
      this.withVariables(piped, () => this.bind(block, args, () => this.evaluate(block.body))),
    );
    this.running.delete(block);
    return output;
  }

  /** A function that calls itself is followed once more, with arguments that could be anything. */
  private recurse(block: ScriptBlock): Items {
    if (this.recursing.has(block)) return unknown();
    this.recursing.add(block);
    this.maybe(() => this.bind(block, undefined, () => this.evaluate(block.body)));
    this.recursing.delete(block);
    return unknown();
  }

  /** Without `args`, a parameter could be anything. */
  private bind<Result>({ parameters }: ScriptBlock, args: GivenArgument[] | undefined, work: () => Result): Result {
    const bound = new Map<string, Items>();
    const positional: Items[] = [];
    const rest = [...(args ?? [])];
    let isKnown = args !== undefined;
    for (let arg = rest.shift(); arg; arg = rest.shift()) {
      const typed = arg.parameter?.toLowerCase();
      if (typed === undefined) {
        positional.push(arg.value ?? []);
        continue;
      }
      const named =
        parameters.find(({ name }) => name === typed) ?? parameters.find(({ name }) => name.startsWith(typed));
      if (named) bound.set(named.name, arg.value ?? (named.isSwitch ? textValue('true') : (rest.shift()?.value ?? [])));
      else if (parameters.length > 0) isKnown = false;
      else positional.push(textValue(`-${arg.parameter}${arg.value ? `:${asText(arg.value)}` : ''}`));
    }
    const values = parameters.map(({ name, isSwitch, fallback }): [string, Items] => {
      const otherwise = fallback ? this.evaluate(fallback) : unknown();
      return [
        name,
        isKnown ? (bound.get(name) ?? (isSwitch ? undefined : positional.shift()) ?? otherwise) : unknown(),
      ];
    });
    return this.withVariables([...values, ['args', isKnown ? positional.flat() : unknown()]], work);
  }

  callEach(block: ScriptBlock, input: Items): Items {
    return this.repeat(input, (item) => this.call(block, item));
  }

  /** Runs a loop's body for each item, until it leads to no new state. */
  private repeat(over: Items, round: (item: Items) => Items): Items {
    const patterns = new Map(over.map((item) => [item.glob, { ...item, text: item.glob ?? UNKNOWN }]));
    const items = over.length > FEW && !patterns.has(undefined) ? [...patterns.values()] : over;
    const output: Items = [];
    for (const item of items.length > 0 ? items : unknown()) {
      for (let isNewState = true; isNewState; ) {
        isNewState = this.maybe(() => output.push(...round([{ ...item, isElement: false }])));
        if (isSpent(this.trace.budget)) return this.opaque(this.source, pastLimit('steps'));
      }
    }
    return someOf(output);
  }

  evaluate(node: Syntax): Items {
    switch (node.kind) {
      case 'text':
        return [{ text: node.text }];
      case 'interpolation':
        return textValue(node.parts.map((part) => asText(this.evaluate(part))).join(''));
      case 'variable':
        return this.read(node.name);
      case 'list':
        return asElements(this.all(node.items));
      case 'sequence':
        return nested(
          this.trace.budget,
          () => this.all(node.items),
          (reason) => this.opaque(this.source, reason),
        );
      case 'table': {
        const entries = node.entries.map(
          ([key, value]) => [asText(this.evaluate(key)).toLowerCase(), this.evaluate(value)] as const,
        );
        return [{ text: UNKNOWN, table: new Map(entries) }];
      }
      case 'block':
        if (!this.blocks.has(node)) this.blocks.set(node, false);
        return [{ text: node.source, block: node }];
      case 'function':
        this.functions.set(node.name, { block: node.block, isCertain: !this.isConditional });
        this.evaluate(node.block);
        return [];
      case 'type':
        return unknown();
      case 'cast': {
        const value = /^bool/.test(node.type) ? this.test(node.operand) : this.evaluate(node.operand);
        if (node.type === 'ref') this.assign(node.operand, unknown());
        return isPlainType(node.type) || node.type === 'scriptblock'
          ? converted(node.type, value)
          : unknownMember(this, `[${node.type}]`);
      }
      case 'index': {
        const [target, index] = [this.evaluate(node.target), asText(this.evaluate(node.index))];
        if (target[0]?.table) return propertyOf(target, index);
        const item =
          target.length > 1 &&
          /^\d+$/.test(index) &&
          target.every((each) => isExact(each) && !each.listed) &&
          target[Number(index)];
        return item ? [{ ...item, isElement: false }] : someOf(target);
      }
      case 'member':
        return this.member(node);
      case 'operation':
        return this.operation(node);
      case 'assignment': {
        const given = this.evaluate(node.value);
        const old = (): Items => (node.target.kind === 'variable' ? this.get(node.target.name) : unknown());
        this.assign(node.target, node.operator === '=' ? given : operate(node.operator.slice(0, -1), old(), given));
        return unknown();
      }
      case 'command':
        return runCommand(this, node, undefined);
      case 'pipeline':
        return node.background ? this.perhaps(() => this.pipeline(node.stages)) : this.pipeline(node.stages);
      case 'chain':
        return this.chain(node);
      case 'choice':
        return node.branches.flatMap(({ test, body }, index) => {
          if (test && index === 0) this.test(test);
          return this.perhaps(() => {
            if (test && index > 0) this.test(test);
            return this.evaluate(body);
          });
        });
      case 'loop': {
        const { variable, over, body } = node;
        const output = this.repeat(over ? this.evaluate(over) : unknown(), (item) =>
          this.withVariables(variable ? [[variable, item]] : [], () => this.evaluate(body)),
        );
        if (variable && variable !== '_') this.set(variable, unknown());
        return output;
      }
      case 'unreadable':
        return this.opaque(node.source, node.reason);
    }
  }

  /** One statement that passes a limit does not hide the others. */
  private all(nodes: Syntax[]): Items {
    const values = nodes.map((node) => {
      this.trace.budget.steps++;
      const value = attempt(
        () => this.evaluate(node),
        (reason) => this.opaque(this.source, reason),
      );
      return node.kind === 'assignment' && nodes.length > 1 ? [] : value;
    });
    checkLimit(
      'words',
      values.reduce((count, value) => count + value.length, 0),
    );
    return values.length === 1 ? (values[0] ?? []) : values.flat();
  }

  /** As `maybe`, for work that has an output. */
  private perhaps(work: () => Items): Items {
    let output: Items = [];
    this.maybe(() => {
      output = work();
    });
    return someOf(output);
  }

  private read(name: string): Items {
    if (name.startsWith('env:'))
      this.showsVariable(name.slice('env:'.length), `$${name.replace(/(?<=:).*/, (key) => key.toUpperCase())}`);
    else if (name.includes(':')) return this.opaque(`\${${name}}`, 'it reads a file or a function as a variable');
    return this.get(name);
  }

  /** Asking whether a variable is set does not show it. */
  private test(node: Syntax): Items {
    const [only, ...others] = node.kind === 'sequence' ? node.items : [];
    if (only && others.length === 0) return this.test(only);
    return node.kind === 'variable' && node.name.startsWith('env:') ? unknown() : this.evaluate(node);
  }

  private assign(target: Syntax, value: Items): void {
    if (target.kind === 'variable') {
      if (/^(?!env:).*:|^(?:ofs|psdefaultparametervalues)$/.test(target.name)) {
        this.redefines(`$${target.name}`);
      } else if (target.name !== 'null') this.set(target.name, value);
    } else if (target.kind === 'cast') {
      if (!isPlainType(target.type)) unknownMember(this, `[${target.type}]`);
      this.assign(target.operand, converted(target.type, value));
    } else if (target.kind === 'list') {
      for (const item of target.items) this.assign(item, unknown());
    } else if (target.kind === 'member' && target.isStatic) {
      if (!/encoding$|securityprotocol$/i.test(asText(this.evaluate(target.name)))) unknownMember(this, target.source);
    } else if (target.kind === 'member' || target.kind === 'index') {
      const owner = this.evaluate(target.target);
      const key = asText(this.evaluate(target.kind === 'member' ? target.name : target.index)).toLowerCase();
      // `Get-Variable` gives objects whose `Value` is the variable itself.
      if (owner.some(({ listed, table }) => listed === 'file' || (key === 'value' && !table)))
        unknownMember(this, this.source);
      const table = owner.length === 1 ? owner[0]?.table : undefined;
      if (table) table.set(key, this.isConditional ? unknown() : value);
      else forget(owner);
      const isDefault = target.target.kind === 'variable' && target.target.name === 'psdefaultparametervalues';
      if (isDefault && !/:(?:encoding|erroraction)$/.test(key)) this.assign(target.target, unknown());
    } else this.evaluate(target);
  }

  private member({ target, name: spelled, isStatic, args: given, source }: Member): Items {
    const name = asText(this.evaluate(spelled)).toLowerCase();
    const onlyTests = /^(?:length|isnullor\w+|startswith|endswith|contains)$/.test(name);
    const owner = onlyTests ? this.test(target) : this.evaluate(target);
    const args = given?.map((arg) => (onlyTests ? this.test(arg) : this.evaluate(arg)));
    if (/^environment(?:variables)?$/.test(name) && /startinfo/i.test(source)) this.showsVariable('', source);
    if (!isStatic) return args ? callMethod(this, owner, { name, args, source }) : propertyOf(owner, name);
    const type = target.kind === 'type' ? target.name : UNKNOWN;
    return args ? callStatic(this, type, { name, args, source }) : staticProperty(type, name);
  }

  private operation({ operator, operands }: Of<'operation'>): Items {
    const [first = [], ...rest] = operands.map((operand, index) => {
      // `-as` converts as a cast does.
      if (operator === '-as' && index > 0 && !(operand.kind === 'type' && isPlainType(operand.name)))
        unknownMember(this, this.source);
      const work = (): Items => (TESTS.test(operator) ? this.test(operand) : this.evaluate(operand));
      return index > 0 && /^(?:-and|-or|\?\?)$/.test(operator) ? this.perhaps(work) : work();
    });
    for (const block of blocksIn(rest.flat())) this.callEach(block, unknown());
    if (rest.length > 0) return rest.reduce((left, right) => operate(operator, left, right), first);
    if (operator !== '-split' || first.length !== 1)
      return operator === '-' ? textValue(`-${asText(first)}`) : unknown();
    return asText(first)
      .split(/\s+/)
      .flatMap((text) => (text ? { text } : []));
  }

  private chain({ first, rest }: Of<'chain'>): Items {
    this.afterSuccess = undefined;
    const output = this.evaluate(first);
    const later = this.perhaps(() => {
      let previous = first;
      let allSucceeded = true;
      const reached = [...this.locations];
      return rest.flatMap(({ operator, node }) => {
        allSucceeded &&= operator === '&&';
        const last = previous.kind === 'pipeline' ? previous.stages.at(-1)?.node : previous;
        reached.push(...this.locations);
        this.moveTo(allSucceeded ? (last?.kind === 'command' && this.afterSuccess) || this.locations : reached);
        previous = node;
        return allSucceeded ? this.evaluate(node) : this.perhaps(() => this.evaluate(node));
      });
    });
    return [...output, ...later];
  }

  private pipeline(stages: PipelineStage[]): Items {
    let flowing: Items | undefined;
    for (const { node, redirects, source } of stages) {
      flowing = node.kind === 'command' ? runCommand(this, node, flowing) : this.evaluate(node);
      for (const { operator, target } of redirects) {
        const isOutput = /^[1*]?>/.test(operator);
        const text = isOutput ? `${asText(flowing, '\n')}\n` : UNKNOWN;
        const files = this.evaluate(target).filter((item) => !/^(?:nul|\/dev\/null)$/i.test(item.text));
        for (const here of this.sites(source)) {
          const site = { ...here, cause: undefined };
          for (const { text: path } of pathsOf(files, site)) {
            recordRedirect({ ...site, source, kind: 'write', path, text, appends: operator.endsWith('>>') }, site);
          }
        }
        if (isOutput) flowing = [];
      }
    }
    return flowing ?? [];
  }
}
