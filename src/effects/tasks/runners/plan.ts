import { posix } from 'node:path';
import { type Platform, pathAndFolders } from '../../paths.ts';

/** One piece of a task that a shell or an interpreter is given. */
export interface Recipe {
  /** The real tasks that lead to it, as a file's path and a task's name. The last holds it. */
  via: TaskName[];
  text: string;
  cwd: string;
  /** The positional parameters. */
  args?: string[];
  environment?: Record<string, string>;
  /** The `#!` line, if it has one. */
  shebang?: string;
}

export interface TaskName {
  file: string;
  name: string;
}

/** What a runner would do for one command line. */
export interface Plan {
  recipes: Recipe[];
  /** Some task that it is asked for was not found, or does more than its recipes say. */
  isPartial?: boolean;
  /** The packages in which it runs a command that it is given. */
  folders?: string[];
}

/** A runner's command line, and the files as that runner would find them. */
export interface TaskRequest {
  program: string;
  args: string[];
  /** After options such as `-C`. */
  cwd: string;
  home: string;
  /** The project's. */
  root: string;
  platform: Platform;
  environment: ReadonlyMap<string, string>;
  /** Undefined if there is no such file. It throws if the file cannot be read. */
  read(path: string): string | undefined;
  /** What the parser makes of the text. Each text is parsed once. */
  parse(text: string, parser: (text: string) => unknown): unknown;
  /** What a runner keeps for its later runs in the same call. */
  notes: Map<string, unknown>;
  exists(path: string): boolean;
  resolve(path: string, cwd: string): string;
  /** The matches of a pattern, spelled as the pattern is. */
  glob(pattern: string, cwd: string): string[];
  /** Counts a piece of work. It throws past the limit. */
  step(): void;
}

/** The nearest file with one of these names. */
export function findUpwards(names: string[], { cwd, exists, resolve }: TaskRequest): string | undefined {
  for (const folder of pathAndFolders(cwd)) {
    const found = names.map((name) => resolve(name, folder)).find(exists);
    if (found) return found;
  }
  return undefined;
}

export type Mapping = Record<string, unknown>;

/** The keys of a parsed file, which may hold anything. Asking for `constructor` finds nothing. */
export function fieldsOf(value: unknown): Mapping {
  return Object.setPrototypeOf(value && typeof value === 'object' && !Array.isArray(value) ? value : {}, null);
}

export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}

/** The content of a file in a format that a library reads. An empty or missing file has no keys. */
export function parsedFile(file: string, { read, parse }: TaskRequest, parser: (text: string) => unknown): Mapping {
  const text = read(file);
  try {
    return fieldsOf(text?.trim() ? parse(text, parser) : {});
  } catch {
    // The library's message may quote the file, which may hold a secret.
    throw new Error(`${posix.basename(file)} does not parse`);
  }
}

/** A command that is handed the recipe's arguments, if there are any. */
export function passingArgs(command: string, args: string[]): string {
  return args.length > 0 ? `${command} "$@"` : command;
}

/** `NAME=value` as its two sides. */
export function splitAssignment(word: string): [name: string, value: string] {
  const [name = '', ...value] = word.split('=');
  return [name, value.join('=')];
}

/** A command line's options and operands. `valued` matches the options that take the next word. */
export function splitOptions(args: string[], valued: Pick<RegExp, 'test'>, stopAfter = Infinity) {
  const options: [name: string, value: string][] = [];
  const operands: string[] = [];
  let at = 0;
  for (; at < args.length && args[at] !== '--' && operands.length < stopAfter; at++) {
    const arg = args[at] ?? '';
    if (arg[0] !== '-') operands.push(arg);
    else if (arg.includes('=')) options.push(splitAssignment(arg));
    else options.push([arg, valued.test(arg) ? (args[++at] ?? '') : '']);
  }
  const values = (pattern: RegExp): string[] => options.flatMap(([name, value]) => (pattern.test(name) ? value : []));
  const has = (pattern: RegExp): boolean => values(pattern).length > 0;
  return { operands, rest: args.slice(args[at] === '--' ? at + 1 : at), values, has };
}
