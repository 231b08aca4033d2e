import { type Caseless, UNKNOWN } from '../../core/effect.ts';
import { entryOf, type Option, type Program, type Role, subcommandOf, type Usage } from './program.ts';

export interface Value {
  role: Role;
  text: string;
  /** For a role that takes the remaining words: those after `text`. */
  rest?: string[];
  operand?: boolean;
}

export interface Arguments {
  /** The description of the innermost subcommand, with the forms that apply laid over it. */
  usage: Program;
  subcommands: string[];
  words: string[];
  operands: string[];
  flags: string[];
  unknownFlags: boolean;
  values: Value[];
  assignments: string[];
  /** For a search: patterns that cover every path it prints. */
  found?: string[];
}

interface Reading extends Arguments {
  args: string[];
  at: number;
  /** The descriptions from the innermost subcommand out to the program. */
  levels: Program[];
  pastGlobals: boolean;
}

const TAKES_THE_REST = new Set<Role>(['command', 'package', 'module', 'script', 'shell-words']);

/** Looking up a long word, such as a commit message, takes time and finds nothing. */
const LONGEST_NAME = 32;

/** `isTool` tells whether a word names a program that afk knows. */
export function readArguments(
  program: Program,
  given: readonly string[],
  isTool: (word: string) => boolean,
): Arguments {
  const args = program.style === 'tar' ? withoutOldStyle(program, [...given]) : [...given];
  const reading: Reading = {
    args,
    at: 0,
    levels: [program],
    pastGlobals: false,
    usage: program,
    subcommands: [],
    words: [],
    operands: [],
    flags: [],
    unknownFlags: false,
    values: [],
    assignments: [],
  };
  const positional: string[] = [];
  let wordsFrom = 0;
  let optionsEnded = false;
  while (reading.at < args.length) {
    const arg = args[reading.at++] ?? '';
    const { usage } = reading;
    if (!optionsEnded && arg === '--' && !findOption(arg, reading)) {
      optionsEnded = true;
      reading.flags.push(arg);
      continue;
    }
    if (!optionsEnded && readOption(arg, reading)) continue;
    if (!optionsEnded && arg[0] === UNKNOWN) reading.unknownFlags = true;
    if (usage.assignments && /^\w+=/.test(arg)) {
      reading.assignments.push(arg);
      continue;
    }
    const first = positional.length === 0;
    const name = (first && entryOf(usage.aliases, arg)) || arg;
    const subcommand = first ? subcommandOf(usage, name) : undefined;
    if (first && (usage.commands ?? usage.global)) wordsFrom = reading.at - 1;
    if (subcommand) {
      reading.subcommands.push(name);
      reading.levels.unshift(subcommand);
      reading.usage = usage.builds ? { builds: true, ...subcommand } : subcommand;
      wordsFrom = reading.at;
      continue;
    }
    reading.pastGlobals = true;
    const tool = first && usage.tools ? toolRole(arg, isTool) : undefined;
    const role = tool ?? roleAt(withForms(usage, reading.flags), positional.length);
    if (tool) reading.usage = { ...usage, wrapper: true };
    // The launcher may keep a `--` after the tool's name to itself, so what follows can still be options.
    if (tool === 'command' && args[reading.at] === '--') reading.at++;
    // After `sh -c TEXT`, every word is a parameter, `--` included.
    if (role === 'shell' && usage.stdin === 'shell') optionsEnded = true;
    if (TAKES_THE_REST.has(role)) {
      reading.operands = args.slice(reading.at - 1).filter((word) => word[0] !== '-');
      takeValue(role, arg, reading);
    } else positional.push(arg);
  }
  reading.usage = withForms(reading.usage, reading.flags);
  addOperands(positional, reading);
  reading.values.unshift(...nestedValues(reading));
  reading.words = [...reading.subcommands, ...args.slice(wordsFrom)];
  reading.operands = [...reading.subcommands, ...positional, ...reading.operands];
  return reading;
}

/** What values such as `-Wl,-Map=out.map` and `-o cache_dir=.cache` hold. */
function nestedValues({ values, levels }: Reading): Value[] {
  const options = levels.find((level) => level.nested)?.nested;
  if (!options) return [];
  const words = values.flatMap(({ role, text }) =>
    role === 'nested' ? text.replace(/["']/g, '').split(/[,\s]+/) : [],
  );
  // `all=-N -l` gives a pattern's packages their own flags.
  const args = words.map((word) => word.replace(/^[\w./]+=(?=-)/, '')).filter(Boolean);
  return readArguments({ options, style: 'words' }, args, () => false).values.filter(({ operand }) => !operand);
}

function toolRole(word: string, isTool: (word: string) => boolean): Role | undefined {
  if (/^\.{0,2}\/|\.(?:[cm]?[jt]sx?|sh|py|dll)$/.test(word)) return 'script';
  // `pnpm run build` names a script of the project, not Python's `build`.
  return word !== 'build' && isTool(word) ? 'command' : undefined;
}

function withForms(program: Program, flags: string[]): Program {
  const forms = program.forms?.filter((form) => form.when.some((flag) => flags.includes(flag))) ?? [];
  return forms.length > 0 ? Object.assign({}, program, ...forms) : program;
}

function roleAt({ operands = [] }: Usage, index: number): Role {
  return operands[index] ?? operands.at(-1) ?? 'text';
}

function addOperands(positional: string[], reading: Reading): void {
  const { usage, values } = reading;
  const tookTheRest = values.at(-1)?.rest !== undefined;
  const assumed = usage.otherwise !== undefined && !tookTheRest && positional.length < (usage.operands?.length ?? 1);
  const operands = positional.map((text, index): Value => {
    // An unknown word may be several, so a lone one may hold the last operand too.
    const last = (index > 0 || text === UNKNOWN) && index === positional.length - 1 ? usage.last : undefined;
    const implied = entryOf(usage.implies, text.charAt(0));
    if (implied) reading.flags.push(...(findOption(implied, reading)?.names ?? [implied]));
    return { role: last ?? roleAt(usage, index), text, operand: true };
  });
  if (assumed) operands.push({ role: roleAt(usage, Infinity), text: usage.otherwise ?? '', operand: true });
  values.splice(tookTheRest ? -1 : values.length, 0, ...operands);
}

function findOption(name: string, { levels, pastGlobals }: Reading): Option | undefined {
  let found = pastGlobals ? undefined : entryOf(levels[0]?.global, name);
  for (const level of levels) found ??= entryOf(level.options, name);
  return found;
}

/** Every option that an abbreviation could mean. The program refuses an ambiguous one, so naming all is safe. */
function completions(name: string, { levels }: Reading): Option[] {
  const all = levels.flatMap((level) => Object.entries(level.options ?? {}));
  return all.flatMap(([full, option]) => (full.startsWith(name) ? option : []));
}

export function caselessArguments(name: string, { words, operands, flags }: Arguments): Caseless {
  const lower = (texts: string[]): string[] =>
    texts.map((text) => text.toLowerCase().replace(/^(?:\/\/(?!.*\/)|-(?!-))/, '/'));
  return { names: lower([name]), args: lower(words), operands: lower(operands), flags: lower(flags) };
}

/** `/name` or `/name:value`, in any letter case. Git Bash needs two slashes, and most such tools take a dash too. */
function readWindowsOption(arg: string, reading: Reading): boolean {
  const [, name, attached] = /^(?:\/\/?|--?)([\w?+-]+)(?::(.*))?$/s.exec(arg) ?? [];
  if (name === undefined) return false;
  const spelled = `/${name.toLowerCase()}`;
  useOption(findOption(spelled, reading) ?? { role: 'flag', names: [spelled] }, attached, reading);
  return true;
}

function readOption(arg: string, reading: Reading): boolean {
  if (reading.levels.at(-1)?.style === 'windows') return readWindowsOption(arg, reading);
  const equals = arg.indexOf('=');
  const name = equals > 0 ? arg.slice(0, equals) : arg;
  const attached = equals > 0 ? arg.slice(equals + 1) : undefined;
  if (arg[0] !== '-' || arg === '-') {
    // Options without a dash: `dd of=file`, `sh +x`, `cargo +nightly`, `yarn workspace api`.
    if (name.length > LONGEST_NAME) return false;
    const option = findOption(equals > 0 ? `${name}=` : name, reading) ?? findOption(`${arg[0]}*`, reading);
    if (option) useOption(option, attached, reading);
    return option !== undefined;
  }
  if (name.includes(UNKNOWN) && /^--|^-\0/.test(name)) reading.unknownFlags = true;
  const style = reading.levels.find((level) => level.style)?.style;
  const long = arg[1] === '-';
  if (long || style === 'words') {
    const otherDashes = long ? name.slice(1) : `-${name}`;
    const exact = findOption(name, reading) ?? (style === 'words' ? findOption(otherDashes, reading) : undefined);
    const joined = exact || long ? undefined : joinedOption(arg, reading);
    if (joined) {
      useOption(joined.option, joined.value, reading);
      return true;
    }
    const abbreviates = long && (style === 'gnu' || style === 'tar');
    const [option, ...others] = exact ? [exact] : abbreviates ? completions(name, reading) : [];
    for (const other of others) reading.flags.push(...other.names);
    if (!option?.names.includes(name)) addFlags([name], attached, reading);
    if (option) useOption(option, attached, reading);
    return true;
  }
  const whole = name.length > 2 ? findOption(name, reading) : undefined;
  if (whole) useOption(whole, attached, reading);
  else readBundle(arg, reading);
  return true;
}

/** An option that is described as `-o*` or `-Wl*` has its value joined to it. */
function joinedOption(arg: string, reading: Reading): { option: Option; value: string } | undefined {
  for (const length of [3, 2]) {
    const option = findOption(`${arg.slice(0, length)}*`, reading);
    if (option) return { option, value: arg.slice(length) };
  }
  return undefined;
}

function readBundle(arg: string, reading: Reading): void {
  for (let index = 1; index < arg.length; index++) {
    const name = `-${arg[index]}`;
    if (arg[index] === UNKNOWN) reading.unknownFlags = true;
    const option = findOption(name, reading) ?? { role: 'flag', names: [name] };
    if (option.role !== 'flag') {
      useOption(option, arg.slice(index + 1).replace(/^=(?=.)/, '') || undefined, reading);
      return;
    }
    if (arg[index] === '=') break;
    if (!reading.flags.includes(name)) reading.flags.push(...option.names);
  }
  // An undescribed program may read `-force` as one option.
  if (arg.length > 2) reading.flags.push(arg, ...(arg.includes('=') ? arg.split('=', 1) : []));
}

function useOption({ role, names }: Option, attached: string | undefined, reading: Reading): void {
  if (role === 'alter-flag') {
    addFlags(names, attached, reading);
    takeValue('alter', names.at(-1) ?? '', reading);
    return;
  }
  const takesNext = attached === undefined && role !== 'flag' && role !== 'optional';
  // BSD sed takes its empty backup suffix as a word of its own.
  if (role === 'optional' && attached === undefined && reading.args[reading.at] === '') reading.at++;
  const value = takesNext ? reading.args[reading.at++] : attached;
  addFlags(names, value, reading);
  if (role === 'pair' || role === 'named-read') takeValue(role, reading.args[reading.at++] ?? '', reading);
  else if (value !== undefined) takeValue(role, value, reading);
}

function addFlags(names: string[], value: string | undefined, { flags }: Reading): void {
  for (const name of names) {
    flags.push(name);
    if (value !== undefined) flags.push(name.endsWith('=') ? name + value : `${name}=${value}`);
  }
}

function takeValue(role: Role, text: string, reading: Reading): void {
  const rest = TAKES_THE_REST.has(role) ? reading.args.slice(reading.at) : undefined;
  if (rest) reading.at = reading.args.length;
  reading.values.push({ role, text, rest });
}

/** `tar czf a.tgz src` is `tar -c -z -f a.tgz src`. */
function withoutOldStyle({ options }: Program, args: string[]): string[] {
  const [letters = '', ...rest] = args;
  if (!/^[A-Za-z]+$/.test(letters)) return args;
  const spelled = [...letters].flatMap((letter) => {
    const takesValue = (entryOf(options, `-${letter}`)?.role ?? 'flag') !== 'flag';
    return [`-${letter}`, ...rest.splice(0, takesValue ? 1 : 0)];
  });
  return [...spelled, ...rest];
}
