import { type Caseless, UNKNOWN } from '../../../core/effect.ts';
import { remembered } from '../../../text/remembered.ts';
import type { Site } from '../../trace.ts';
import { globsOf } from '../locate.ts';
import type { GivenArgument, ShellState } from '../shell-state.ts';
import { asText, type Item, type Items } from '../value.ts';
import { COMMON_PARAMETERS, type Signature } from './catalogue.ts';

interface Parameter {
  name: string;
  /** Its name and aliases, in lower case. */
  spellings: string[];
  isSwitch: boolean;
  takesRest: boolean;
}

/** Arguments by the full name of their parameter, in the order given. A switch that is on has an empty value. */
export type Bound = Map<string, Items>;

export interface CmdletCall {
  shell: ShellState;
  name: string;
  source: string;
  bound: Bound;
  input?: Items;
  /** The command as rules on cmdlets see it. */
  caseless: Caseless;
  /** Its arguments as typed. */
  words: string[];
}

export const parametersIn = remembered((text: string): Parameter[] =>
  (text.match(/\S+/g) ?? []).map((entry) => {
    const names = entry.replace(/^\.+|!$/g, '').split('|');
    const spellings = names.map((name) => name.toLowerCase());
    return { name: names[0] ?? '', spellings, isSwitch: entry.endsWith('!'), takesRest: entry[0] === '.' };
  }),
);

/** A prefix will do if it fits one parameter. The cmdlet's own come before the common ones. */
export function findParameter(typed: string, own: Parameter[]): Parameter | undefined {
  const name = typed.toLowerCase();
  const common = parametersIn(COMMON_PARAMETERS);
  const exact = [...own, ...common].find(({ spellings }) => spellings.includes(name));
  const fitting = (among: Parameter[]): Set<string> =>
    new Set(among.flatMap((each) => (each.spellings.some((full) => full.startsWith(name)) ? each.name : [])));
  const [only, ...others] = fitting(own).size > 0 ? fitting(own) : fitting(common);
  return exact ?? (others.length === 0 ? [...own, ...common].find((each) => each.name === only) : undefined);
}

/** Undefined where PowerShell would refuse the arguments, or afk does not know one. */
export function bindArguments(args: GivenArgument[], signature: Signature): Bound | undefined {
  const positional = parametersIn(signature.positional);
  const own = [...positional, ...parametersIn(signature.named)];
  const bound: Bound = new Map();
  const loose: Items[] = [];
  for (let index = 0; index < args.length; index++) {
    const { parameter: typed, value } = args[index] ?? {};
    if (typed === undefined) {
      loose.push(value ?? []);
      continue;
    }
    const parameter = findParameter(typed, own);
    const given = parameter?.isSwitch ? [] : (value ?? (args[++index]?.parameter ? undefined : args[index]?.value));
    if (!parameter || !given || bound.has(parameter.name)) return undefined;
    if (!parameter.isSwitch || !value || asText(value) !== 'false') bound.set(parameter.name, given);
  }
  const isTaken = ({ name }: Parameter): boolean =>
    bound.has(name) || (/^(?:File)?Path$/.test(name) && bound.has('LiteralPath'));
  for (const { name, takesRest } of positional.filter((each) => !isTaken(each))) {
    if (loose.length > 0) bound.set(name, loose.splice(0, takesRest ? loose.length : 1).flat());
  }
  return loose.length === 0 ? bound : undefined;
}

export function wordsOf(args: GivenArgument[]): string[] {
  return args.flatMap(({ parameter, value }) => {
    if (parameter === undefined) return (value ?? []).map(({ text }) => text);
    return `-${parameter}${value ? `:${asText(value, ',')}` : ''}`;
  });
}

/** `bound` gives each parameter its full name, however it was typed. */
export function caselessOf(names: string[], args: GivenArgument[], bound?: Bound, signature?: Signature): Caseless {
  const lower = (words: string[]): string[] => words.map((word) => word.toLowerCase().replaceAll('\\', '/'));
  const positional = parametersIn(signature?.positional ?? '').map(({ name }) => name);
  const texts = (value: Items = []): string[] => value.map(({ text }) => text);
  const named = bound
    ? [...bound]
    : args.flatMap(({ parameter, value }, index) =>
        parameter ? [[parameter, value ?? args[index + 1]?.value] as const] : [],
      );
  const operands = bound
    ? ['LiteralPath', ...positional].flatMap((name) => texts(bound.get(name)))
    : args.flatMap(({ parameter, value }) => (parameter ? [] : texts(value)));
  return {
    names: lower(names),
    args: lower(wordsOf(args)),
    operands: lower(operands),
    flags: lower(named.flatMap(([name, value]) => [`-${name}`, ...texts(value).map((text) => `-${name}=${text}`)])),
  };
}

/** Records the cmdlet as the program that does the same, so that one rule covers both shells. */
export function recordAs(call: CmdletCall, words: (string | Item)[], site: Site): Site {
  const items = words.map((word) => (typeof word === 'string' ? { text: word } : word));
  const invocation = { words: items.map(({ text }) => text), globbed: globsOf(items), caseless: call.caseless };
  return call.shell.runCmdlet(invocation, site);
}

export function recordItself(call: CmdletCall, site: Site): Site {
  return recordAs(call, [call.name, ...call.words], site);
}

/** Records the cmdlet in each location that the shell may be in. */
export function recordEverywhere(call: CmdletCall, words: (string | Item)[] = [call.name, ...call.words]): void {
  for (const site of call.shell.sites(call.source)) recordAs(call, words, site);
}

/** The text of an argument. One that a script block works out for each item is unknown. */
export function textOfArgument({ bound }: CmdletCall, name: string): string | undefined {
  const value = bound.get(name);
  return value && (value.some(({ block }) => block) ? UNKNOWN : asText(value));
}
