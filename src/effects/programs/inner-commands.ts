import { type Caseless, UNKNOWN } from '../../core/effect.ts';
import type { Dialect, Input, SimpleCommand } from '../bash/listener.ts';
import { type InlineCode, readCode } from '../code/inline-code.ts';
import { kindAt, resolvePath } from '../file-effects.ts';
import { launchedText } from '../powershell/launch.ts';
import type { Site } from '../trace.ts';
import type { Arguments, Value } from './arguments.ts';
import { isHarmlessSetting } from './environment.ts';
import { gitAlias } from './git.ts';
import type { Role } from './program.ts';

export type Invocation = Pick<SimpleCommand, 'words' | 'environment' | 'input' | 'globbed'> & {
  /** Set for a file that was given to an interpreter: whether afk could read all that it does. */
  script?: 'seen' | 'unseen';
  caseless?: Caseless;
};

export interface ShellText extends Pick<Invocation, 'environment' | 'input'> {
  text: string;
  dialect: Dialect | 'powershell' | 'cmd';
  /** `$0` and the positional parameters. */
  args?: string[];
}

/** One thing that a command has done for it. */
export type InnerStep =
  | { kind: 'command'; invocation: Invocation }
  | ({ kind: 'shell' } & ShellText)
  | { kind: 'code'; code: InlineCode }
  | { kind: 'read'; path: string }
  | { kind: 'hidden' | 'opaque'; reason: string };

interface Body {
  steps: InnerStep[];
  /** The steps are all that the program does, as for a script that this call wrote. It needs no allow of its own. */
  isWholeProgram: boolean;
}

interface Starter {
  program: string;
  /** The program's file, when it was named by one. */
  path?: string;
  parsed: Arguments;
  invocation: Invocation;
}

interface Launch extends Starter {
  site: Site;
}

const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;

/** What a command starts. It records nothing. `wraps` says that the command is a wrapper and was given work. */
export function innerWorkOf(starter: Starter, site: Site): Body & { wraps: boolean } {
  const { program, path, parsed } = starter;
  const { script, words, input, globbed } = starter.invocation;
  const invocation = { words, input, globbed, environment: innerEnvironment(starter) };
  const launch = { ...starter, invocation, site: innerSite(parsed, site) };
  const alias = program === 'git' ? gitAlias(words.slice(1), parsed, site) : undefined;
  if (alias) return { steps: shellSteps(alias.text, alias.args, launch), isWholeProgram: false, wraps: true };
  const launched =
    /^(?:pwsh|powershell|cmd)$/i.test(program) && launchedText(program.toLowerCase(), words.slice(1), input);
  if (launched) {
    const steps = shellSteps(launched, undefined, launch, /^cmd/i.test(program) ? 'cmd' : 'powershell');
    return { steps, isWholeProgram: false, wraps: true };
  }

  const own = !script && path !== undefined ? writtenScript(path, undefined, words, launch) : undefined;
  const given = parsed.values.flatMap((value) => stepsOf(value, launch));
  const started = given.length === 0 && parsed.usage.stdin === 'shell' && input ? inputSteps(input, launch) : given;
  return {
    steps: [...(own?.steps ?? []), ...started],
    isWholeProgram: own?.isWholeProgram ?? script === 'seen',
    wraps: parsed.usage.wrapper === true && started.length > 0,
  };
}

function innerEnvironment({ program, parsed, invocation }: Starter): ReadonlyMap<string, string> {
  const { flags, assignments } = parsed;
  const isRemoved = (name: string): boolean =>
    program === 'env' && (flags.includes('-i') || flags.includes(`-u=${name}`));
  const kept = [...invocation.environment].filter(([name]) => !isRemoved(name));
  return new Map([...kept, ...assignments.map(splitAssignment)]);
}

function splitAssignment(assignment: string): [string, string] {
  const equals = assignment.indexOf('=');
  return [assignment.slice(0, equals), assignment.slice(equals + 1)];
}

/** Where a command's inner steps happen. */
export function innerSite({ usage }: Arguments, site: Site): Site {
  if (!usage.runs) return site;
  const by = `\`${site.cause?.program}\``;
  if (usage.runs === 'as-another-user') return { ...site, elsewhere: true, altered: `${by} runs it as another user` };
  return { ...site, elsewhere: true, altered: `${by} runs it somewhere else`, cwd: UNKNOWN };
}

function stepsOf({ role, text, rest = [], operand }: Value, launch: Launch): InnerStep[] {
  const { program, parsed, invocation, site } = launch;
  const run = (words: string[]): InnerStep[] => [{ kind: 'command', invocation: { ...invocation, words } }];
  switch (role) {
    case 'command':
      return parsed.usage.appends ? appendedSteps([text, ...rest], launch) : run([text, ...rest]);
    case 'package':
      return run([packageProgram(text), ...(rest[0] === '--' ? rest.slice(1) : rest)]);
    case 'module':
      return run([moduleProgram(text, site), ...rest]);
    case 'script':
      return STDIN.test(text) ? [] : scriptSteps(text, rest, launch);
    case 'program':
      return shellSteps(`${text} "$@"`, ['sh', UNKNOWN], launch);
    case 'shell': {
      const operands = parsed.values.filter((value) => value.operand).map((value) => value.text);
      return shellSteps(text, operand && operands.length > 1 ? operands.slice(1) : undefined, launch);
    }
    case 'shell-words': {
      const steps = shellSteps([text, ...rest].join(' '), undefined, launch);
      return program === 'eval'
        ? [{ kind: 'opaque', reason: '`eval` runs text that is built at run time' }, ...steps]
        : steps;
    }
    case 'setting':
      if (isHarmlessSetting(text) || !/=.*\s/.test(text)) return [];
      return shellSteps(splitAssignment(text)[1].replace(/^!/, ''), undefined, launch);
    default:
      return [];
  }
}

function dialectOf({ program, site }: Launch): Dialect {
  if (program === 'eval' || program === 'source' || program === '.') return site.dialect;
  return /^zsh[-\d.]*$/.test(program) ? 'zsh' : 'bash';
}

function shellSteps(
  text: string,
  args: string[] | undefined,
  launch: Launch,
  dialect: ShellText['dialect'] = dialectOf(launch),
): InnerStep[] {
  const { environment, input } = launch.invocation;
  const steps: InnerStep[] = [];
  if (text.includes(UNKNOWN)) steps.push({ kind: 'hidden', reason: 'a shell runs text that is built at run time' });
  if (text !== UNKNOWN) steps.push({ kind: 'shell', text, dialect, environment, input, args });
  return steps;
}

function inputSteps({ from, text }: Input, launch: Launch): InnerStep[] {
  if (from === 'file') return scriptSteps(text, [], launch);
  const steps = shellSteps(text, undefined, { ...launch, invocation: { ...launch.invocation, input: undefined } });
  if (from === 'heredoc') return steps;
  return [{ kind: 'hidden', reason: 'a shell runs whatever the pipe brings' }, ...(text === UNKNOWN ? [] : steps)];
}

function scriptSteps(file: string, args: string[], launch: Launch): InnerStep[] {
  const { parsed, invocation, site } = launch;
  if (/^\/dev\/|^[a-z]{2,}:/.test(file)) return [{ kind: 'hidden', reason: 'it runs code from a pipe or a URL' }];
  const words = [file.includes('/') || file[0] === UNKNOWN ? file : `./${file}`, ...args];
  const body = writtenScript(resolvePath(file, site.cwd, site.trace), parsed.usage.stdin ?? 'code', words, launch);
  const script = body.isWholeProgram ? 'seen' : 'unseen';
  return [
    { kind: 'read', path: file },
    ...body.steps,
    { kind: 'command', invocation: { ...invocation, words, script } },
  ];
}

/** A script that this very call writes is not yet the project's own: every text that it may hold counts too. */
function writtenScript(path: string, interpreter: Role | undefined, words: string[], launch: Launch): Body {
  const { written, earlierTexts, built, effects } = launch.site.trace;
  if (built.has(path)) return { steps: [], isWholeProgram: true };
  const bodyOf = (text: string | undefined): Body => {
    if (text === undefined) {
      const downloaded = written.has(path) && effects.some((effect) => effect.kind === 'fetch');
      const reason = 'it runs a file that it may just have downloaded';
      return { steps: downloaded ? [{ kind: 'hidden', reason }] : [], isWholeProgram: false };
    }
    const language = interpreter ?? (/^#!(?!.*\b(?:ba|z|da)?sh\b)/.test(text) ? 'code' : 'shell');
    const ofWindows = /\.ps[dm]?1$/i.test(path) ? 'powershell' : /\.(?:bat|cmd)$/i.test(path) ? 'cmd' : undefined;
    const dialect = interpreter ? undefined : (ofWindows ?? (/^#!.*\bzsh\b/.test(text) ? 'zsh' : undefined));
    if (language === 'shell') return { steps: shellSteps(text, words, launch, dialect), isWholeProgram: true };
    const code = readCode(language, text);
    return { steps: code ? [{ kind: 'code', code }] : [], isWholeProgram: code?.nature === 'plain' };
  };
  const bodies = [...new Set([written.get(path), ...(earlierTexts.get(path) ?? [])])].map(bodyOf);
  return { steps: bodies.flatMap(({ steps }) => steps), isWholeProgram: bodies.every((body) => body.isWholeProgram) };
}

/** As `xargs` does: the input's words go in place of the placeholder, or else at the end. */
function appendedSteps(words: string[], { parsed, invocation }: Launch): InnerStep[] {
  const { input } = invocation;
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
  return commands.map((each) => ({ kind: 'command', invocation: { ...invocation, words: each, input: undefined } }));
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
function moduleProgram(module: string, { cwd, trace }: Site): string {
  const path = module.replaceAll('.', '/');
  if (PROJECT_PACKAGE.test(module)) return `./${path}.py`;
  const candidates = [`${path}.py`, `${path}/__main__.py`].flatMap((file) => [`./${file}`, `./src/${file}`]);
  return candidates.find((file) => kindAt(resolvePath(file, cwd, trace), trace) === 'file') ?? module;
}
