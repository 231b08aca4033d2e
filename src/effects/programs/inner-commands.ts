import { UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import type { Dialect, Input } from '../bash/listener.ts';
import { kindOf, resolvePath } from '../file-effects.ts';
import { nativePath } from '../paths.ts';
import { launchedText } from '../powershell/launch.ts';
import { scriptBody } from '../tasks/script-body.ts';
import { taskBody } from '../tasks/task-body.ts';
import type { Site } from '../trace.ts';
import type { Arguments, Value } from './arguments.ts';
import { isHarmlessSetting } from './environment.ts';
import { gitAlias } from './git.ts';
import type { Body, InnerStep, Invocation, ShellText } from './inner-step.ts';
import { appendedSteps } from './utilities/appended-steps.ts';

interface Starter {
  program: string;
  name: string;
  /** The program's file, when it was named by one. */
  path?: string;
  parsed: Arguments;
  invocation: Invocation;
}

interface Launch extends Starter {
  site: Site;
}

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const TASK_RUNNERS = wordSet(
  ...PACKAGE_MANAGERS,
  'deno node turbo lerna nx run-s run-p npm-run-all npm-run-all2 composer make gmake just task mise poe pdm hatch',
);
const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;

/** What a command starts. It records nothing. `wraps` says that the command is a wrapper and was given work. */
export function innerWorkOf(starter: Starter, site: Site): Body & { wraps: boolean } {
  const { program, name, path, parsed } = starter;
  const { script, words, input, globbed } = starter.invocation;
  const invocation = { words, input, globbed, environment: innerEnvironment(starter) };
  const launch = { program, name, path, parsed, invocation, site: innerSite(parsed, site) };
  const alias = program === 'git' ? gitAlias(words.slice(1), parsed, site) : undefined;
  if (alias) {
    const steps = shellSteps(alias.text, alias.args, launch).map((step) => ({ ...step, at: { cwd: alias.cwd } }));
    return { steps, wraps: true };
  }
  const shell = program.toLowerCase();
  if (shell === 'pwsh' || shell === 'powershell' || shell === 'cmd') {
    // PowerShell would take `/d/shop`, which is afk's spelling and Git Bash's, for a folder on the current drive.
    const spelled = (word: string): string =>
      shell !== 'cmd' && word[2] === '/' ? nativePath(word, site.trace.world.platform) : word;
    const text = launchedText(shell, words.slice(1).map(spelled), input);
    if (text)
      return { steps: shellSteps(text, undefined, launch, shell === 'cmd' ? shell : 'powershell'), wraps: true };
  }

  const isScript = !script && path !== undefined && name !== program;
  const own = isScript ? scriptBody(path, invocation, launch.site) : undefined;
  const isRunner = TASK_RUNNERS.has(program) || PACKAGE_MANAGERS.some((manager) => program.startsWith(`${manager}:`));
  const runsTasks =
    program === 'npx'
      ? /^--?w/m.test(parsed.flags.join('\n'))
      : isRunner && (program !== 'node' || parsed.flags.includes('--run'));
  const tasks = runsTasks ? taskBody(program, invocation, launch.site) : undefined;
  const given = parsed.values.flatMap((value) => stepsOf(value, launch));
  const started = given.length === 0 && parsed.usage.stdin === 'shell' && input ? inputSteps(input, launch) : given;
  if (!own && !script && !tasks && started.length === 0) return { steps: [], wraps: false };
  const inFolders = tasks?.folders?.flatMap((cwd) => started.map((step) => ({ ...step, at: { cwd } })));
  return {
    ...(own ?? script ?? tasks),
    ...(given.some((step) => step.kind === 'command' && step.invocation.script?.searchedCode) && {
      searchedCode: true,
    }),
    steps: [...(own?.steps ?? []), ...(tasks?.steps ?? []), ...(inFolders ?? started)],
    wraps: parsed.usage.wrapper === true && started.length > 0,
  };
}

function innerEnvironment({ program, parsed, invocation }: Starter): ReadonlyMap<string, string> {
  const { flags, assignments } = parsed;
  if (program !== 'env' && assignments.length === 0) return invocation.environment;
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
      return parsed.usage.appends ? appendedSteps([text, ...rest], parsed, invocation) : run([text, ...rest]);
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
  const { program, parsed, invocation, site } = launch;
  if (/^\/dev\/|^[a-z]{2,}:/.test(file)) return [{ kind: 'hidden', reason: 'it runs code from a pipe or a URL' }];
  const words = [file.includes('/') || file[0] === UNKNOWN ? file : `./${file}`, ...args];
  const interpreter = { program, language: parsed.usage.stdin ?? 'code', dialect: dialectOf(launch) };
  const path = resolvePath(file, site.cwd, site.trace);
  const { steps, ...script } = scriptBody(path, { ...invocation, words }, site, interpreter);
  return [{ kind: 'read', path: file }, ...steps, { kind: 'command', invocation: { ...invocation, words, script } }];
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
function moduleProgram(module: string, site: Site): string {
  const path = module.replaceAll('.', '/');
  if (PROJECT_PACKAGE.test(module)) return `./${path}.py`;
  const candidates = [`${path}.py`, `${path}/__main__.py`].flatMap((file) => [`./${file}`, `./src/${file}`]);
  return candidates.find((file) => kindOf(file, site) === 'file') ?? module;
}
