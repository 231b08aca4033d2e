import { UNKNOWN } from '../../core/effect.ts';
import type { Input, SimpleCommand } from '../bash/host.ts';
import { recordCode } from '../code/inline-code.ts';
import { kindAt, recordFile, resolvePath } from '../file-effects.ts';
import { type Origin, recordHiddenCode, recordOpaque } from '../trace.ts';
import type { Arguments, Value } from './arguments.ts';
import { isHarmlessSetting } from './environment.ts';
import type { Role } from './program.ts';

export type Invocation = Pick<SimpleCommand, 'words' | 'environment' | 'input' | 'globbed'> & {
  /** Set for a file that was given to an interpreter: whether afk could read all that it does. */
  script?: 'seen' | 'unseen';
};

/** How an inner command is recorded. It is handed in because recording a command is what leads here. */
export interface Launcher {
  command(invocation: Invocation, origin: Origin): string;
  shell(source: string, start: Pick<Invocation, 'environment' | 'input'> & { args?: string[] }, origin: Origin): void;
}

interface Launch {
  parsed: Arguments;
  outer: Invocation;
  origin: Origin;
  launcher: Launcher;
}

const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;

interface Inner {
  /** What the inner commands print; undefined when there are none. */
  output?: string;
  /** The program is one that this call wrote or built, and it needs no allow of its own. */
  seen: boolean;
}

/** `path` is the program's file, when it was named by one. */
export function recordInnerCommands(
  parsed: Arguments,
  given: Invocation,
  path: string | undefined,
  from: Origin,
  launcher: Launcher,
): Inner {
  const { usage, values, assignments } = parsed;
  const { script, words, input, globbed } = given;
  const environment =
    assignments.length > 0 ? new Map([...given.environment, ...assignments.map(splitAssignment)]) : given.environment;
  const launch = { parsed, outer: { words, environment, input, globbed }, origin: innerOrigin(parsed, from), launcher };
  const seen = script ? script === 'seen' : path !== undefined && recordWrittenScript(path, undefined, words, launch);
  let output: string | undefined;
  for (const value of values) {
    const printed = recordValue(value, launch);
    if (printed !== undefined) output = output === undefined ? printed : UNKNOWN;
  }
  if (output === undefined && usage.stdin === 'shell' && input) output = recordShellInput(input, launch);
  return { output, seen };
}

function splitAssignment(assignment: string): [string, string] {
  const equals = assignment.indexOf('=');
  return [assignment.slice(0, equals), assignment.slice(equals + 1)];
}

function innerOrigin({ usage }: Arguments, origin: Origin): Origin {
  if (!usage.runs) return origin;
  const by = `\`${origin.cause?.program}\``;
  if (usage.runs === 'as-another-user') return { ...origin, altered: `${by} runs it as another user` };
  return { ...origin, altered: `${by} runs it somewhere else`, cwd: UNKNOWN };
}

function recordValue({ role, text, rest = [], operand }: Value, launch: Launch): string | undefined {
  const { parsed, outer, origin, launcher } = launch;
  const run = (words: string[]): string => launcher.command({ ...outer, words }, origin);
  switch (role) {
    case 'command':
      if (parsed.usage.appends) return recordAppended([text, ...rest], launch);
      return run([text, ...rest]);
    case 'package':
      return run([packageProgram(text), ...(rest[0] === '--' ? rest.slice(1) : rest)]);
    case 'module':
      return run([moduleProgram(text, origin), ...rest]);
    case 'script':
      return STDIN.test(text) ? undefined : recordScript(text, rest, launch);
    case 'program':
      return recordShellText(`${text} "$@"`, ['sh', UNKNOWN], launch);
    case 'shell': {
      const operands = parsed.values.filter((value) => value.operand).map((value) => value.text);
      return recordShellText(text, operand && operands.length > 1 ? operands.slice(1) : undefined, launch);
    }
    case 'shell-words':
      if (origin.cause?.program === 'eval') recordOpaque('`eval` runs text that is built at run time', origin);
      return recordShellText([text, ...rest].join(' '), undefined, launch);
    case 'setting':
      if (isHarmlessSetting(text) || !/=.*\s/.test(text)) return undefined;
      return recordShellText(splitAssignment(text)[1].replace(/^!/, ''), undefined, launch);
    default:
      return undefined;
  }
}

function recordShellText(text: string, args: string[] | undefined, { outer, origin, launcher }: Launch): string {
  if (text.includes(UNKNOWN)) recordHiddenCode('a shell runs text that is built at run time', origin);
  if (text !== UNKNOWN) launcher.shell(text, { environment: outer.environment, input: outer.input, args }, origin);
  return UNKNOWN;
}

function recordShellInput({ from, text }: Input, launch: Launch): string {
  if (from === 'file') return recordScript(text, [], launch);
  if (from === 'pipe') recordHiddenCode('a shell runs whatever the pipe brings', launch.origin);
  if (from === 'pipe' && text === UNKNOWN) return UNKNOWN;
  return recordShellText(text, undefined, { ...launch, outer: { ...launch.outer, input: undefined } });
}

function recordScript(file: string, args: string[], launch: Launch): string {
  const { parsed, outer, origin, launcher } = launch;
  if (/^\/dev\/|^[a-z]{2,}:/.test(file)) {
    recordHiddenCode('it runs code from a pipe or a URL', origin);
    return UNKNOWN;
  }
  const words = [file.includes('/') || file[0] === UNKNOWN ? file : `./${file}`, ...args];
  recordFile('read', file, false, origin);
  const path = resolvePath(file, origin.cwd, origin.trace);
  const seen = recordWrittenScript(path, parsed.usage.stdin ?? 'code', words, launch);
  return launcher.command({ ...outer, words, script: seen ? 'seen' : 'unseen' }, origin);
}

/**
 * A script that this very call writes is not yet the project's own: what it holds counts too.
 * Returns whether that is all that it does.
 */
function recordWrittenScript(path: string, interpreter: Role | undefined, words: string[], launch: Launch): boolean {
  const { origin } = launch;
  const { written, built, effects } = origin.trace;
  if (built.has(path)) return true;
  const text = written.get(path);
  if (text === undefined) {
    const downloaded = written.has(path) && effects.some((effect) => effect.kind === 'fetch');
    if (downloaded) recordHiddenCode('it runs a file that it may just have downloaded', origin);
    return false;
  }
  const language = interpreter ?? (/^#!(?!.*\b(?:ba|z|da)?sh\b)/.test(text) ? 'code' : 'shell');
  if (language !== 'shell') return recordCode(language, text, origin) === 'plain';
  recordShellText(text, words, launch);
  return true;
}

/** As `xargs` does: the input's words go in place of the placeholder, or else at the end. */
function recordAppended(words: string[], { parsed, outer, origin, launcher }: Launch): string {
  const { input } = outer;
  const split = !parsed.flags.some((flag) => flag === '-d' || flag === '-a');
  const known = input && input.from !== 'file' && split && !/['"\\]/.test(input.text) ? input.text : UNKNOWN;
  const items = known.split(/\s+/).filter(Boolean);
  const placeholder =
    parsed.values.find(({ role }) => role === 'placeholder')?.text ||
    (words.join(' ').includes('{}') ? '{}' : undefined);
  const lines = known.split('\n').filter(Boolean);
  const commands = placeholder
    ? (lines.length > 0 ? lines : [UNKNOWN]).map((line) =>
        words.map((word) => word.replaceAll(placeholder, () => line)),
      )
    : [[...words, ...items]];
  for (const each of commands) launcher.command({ ...outer, words: each, input: undefined }, origin);
  return UNKNOWN;
}

/** The usual scoped spellings of tools. Any other scope could be anyone's package, so it keeps its name. */
const SCOPED_TOOLS = /^@(?:biomejs\/(biome)|(playwright)\/test|(angular)\/cli|(tailwindcss)\/cli|(nest)js\/cli)$/;

function packageProgram(spec: string): string {
  const name = spec.replace(/(?<=.)(?:@|==)(?:latest|next|[\d^~][\w.-]*)$/, '');
  const tool = SCOPED_TOOLS.exec(name)?.slice(1).find(Boolean);
  if (tool) return tool === 'angular' ? 'ng' : tool;
  // A scope or a repository is not a folder of the project.
  return /^[./]|^node_modules\//.test(name) ? name : name.replaceAll('/', ':');
}

/** No installed package has one of these names. */
const PROJECT_PACKAGE = /^(?:src|app|scripts|tools|tests)\./;

/** A module of the project is named by its path, like any other script of the project. */
function moduleProgram(module: string, { cwd, trace }: Origin): string {
  const path = module.replaceAll('.', '/');
  if (PROJECT_PACKAGE.test(module)) return `./${path}.py`;
  const candidates = [`${path}.py`, `${path}/__main__.py`].flatMap((file) => [`./${file}`, `./src/${file}`]);
  return candidates.find((file) => kindAt(resolvePath(file, cwd, trace), trace) === 'file') ?? module;
}
