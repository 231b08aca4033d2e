import { posix } from 'node:path';
import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { ANYWHERE_BELOW, type Input } from '../bash/listener.ts';
import { SOME_NUMBER } from '../bash/parameters.ts';
import { resolvePath, textOf } from '../file-effects.ts';
import type { Site } from '../trace.ts';
import { pathInProject } from '../world.ts';
import type { Arguments } from './arguments.ts';
import { temporaryPath } from './utilities/temporary-path.ts';

const SOME_HASH = '0123abc';

/**
 * What a command prints, for a substitution or a pipe. Where the exact text cannot matter to a rule (a date, a count,
 * a random name) a stand-in of the same shape is given, so that a path built from it stays known.
 */
export function knownOutput(run: RunEffect, parsed: Arguments, input: Input | undefined, site: Site): string {
  const { args, operands, flags } = run;
  const { cwd, trace } = site;
  const [first = UNKNOWN] = operands;
  const piped = input && input.from !== 'file' ? input.text : UNKNOWN;
  const known = !args.some((arg) => arg.includes(UNKNOWN) || arg.includes(ANYWHERE_BELOW));
  switch (run.program) {
    case 'cd':
    case 'true':
    case 'mkdir':
      return '';
    case 'echo': {
      const text = args.slice(/^-[neE]+$/.test(args[0] ?? '') ? 1 : 0).join(' ');
      return `${unescaped(text)}${args[0] === '-n' ? '' : '\n'}`;
    }
    case 'printf':
      if (args[0] === '%s\\n') return `${args.slice(1).join('\n')}\n`;
      return args.length === 1 && !first.includes('%') ? unescaped(first) : UNKNOWN;
    case 'cat':
      if (args.length === 1 && /[./]pid$/.test(first)) return processIdIn(first, site);
      return args.length === 0 ? piped : UNKNOWN;
    case 'jobs':
      return flags.includes('-p') ? '%+' : UNKNOWN;
    case 'brew':
      return known && args[0] === '--prefix' ? `/opt/homebrew${args[1] ? `/opt/${args[1]}` : ''}` : UNKNOWN;
    case 'java_home':
      return '/Library/Java/JavaVirtualMachines/jdk/Contents/Home';
    case 'pwd':
      return cwd;
    case 'whoami':
      return posix.basename(trace.world.home);
    case 'basename':
      return known && flags.length === 0 ? posix.basename(first, operands[1]) : UNKNOWN;
    case 'dirname':
      return known && args.length === 1 ? posix.dirname(first) : UNKNOWN;
    case 'realpath':
      return known && args.length === 1
        ? trace.world.files.realPath(resolvePath(first, cwd.replace(UNKNOWN, '/'), trace))
        : UNKNOWN;
    case 'mktemp':
      return temporaryPath(run, site);
    case 'date':
      return (operands.find((operand) => operand[0] === '+') ?? `+${UNKNOWN}`)
        .slice(1)
        .replace(/%-?[^D]/g, SOME_NUMBER);
    case 'nproc':
    case 'seq':
      return flags.length === 0 ? SOME_NUMBER : UNKNOWN;
    case 'wc':
      return operands.length === 0 ? SOME_NUMBER : UNKNOWN;
    case 'uuidgen':
      return SOME_HASH;
    case 'which':
      return known && args.length === 1 && !first.includes('/') ? `/usr/bin/${first}` : UNKNOWN;
    case 'git':
      return gitOutput(run, site);
    case 'go':
      return args.join(' ') === 'env GOPATH' ? `${trace.world.home}/go` : UNKNOWN;
    case 'find':
      return parsed.found?.join('\n') ?? UNKNOWN;
    case 'grep':
    case 'rg':
      if (flags.includes('-l') && flags.every((flag) => flag !== '--help')) return searched(parsed) ?? UNKNOWN;
      return flags.some((flag) => /^-[ocnbH]$/.test(flag)) ? UNKNOWN : filtered(piped, parsed);
    case 'head':
    case 'tail':
    case 'sort':
      return flags.includes('-c') ? UNKNOWN : filtered(piped, parsed);
    default:
      return UNKNOWN;
  }
}

function processIdIn(file: string, { cwd, trace }: Site): string {
  const text = textOf(resolvePath(file, cwd, trace), trace) ?? '';
  return /^(?:\d+|%\+)\s*$/.test(text) ? text : UNKNOWN;
}

/** Shells disagree on whether `echo` reads escapes, so text with any but the plainest is unknown. */
function unescaped(text: string): string {
  return /\\[^nt]/.test(text) ? UNKNOWN : text.replaceAll('\\n', '\n').replaceAll('\\t', '\t');
}

/** Some lines of a search's results are still results of that search. */
function filtered(piped: string, { values }: Arguments): string {
  const readsFiles = values.some(({ role, text }) => role === 'read' && text !== '.');
  return !readsFiles && piped.split('\n').every((line) => line.includes(ANYWHERE_BELOW)) ? piped : UNKNOWN;
}

function searched({ values, usage }: Arguments): string | undefined {
  const filters = values.filter(({ role, text }) => role === 'filter' && /^[^!/{]+$/.test(text));
  const names = filters.length > 0 ? filters.map(({ text }) => text) : ['*'];
  const folders = values.filter(({ role, operand }) => role === 'read' && operand);
  if (!usage.recursive) return undefined;
  return folders.flatMap(({ text }) => names.map((name) => text + ANYWHERE_BELOW + name)).join('\n');
}

const GIT_QUERIES = ['rev-parse', 'branch', 'symbolic-ref', 'ls-files', 'merge-base'];

function gitOutput({ words }: RunEffect, { cwd, trace, branch }: Site): string {
  if (!GIT_QUERIES.includes(words[0] ?? '')) return UNKNOWN;
  const root = trace.world.worktreeOf?.(cwd) ?? trace.world.root;
  const line = words.join(' ');
  if (line === 'rev-parse --show-toplevel') return pathInProject(cwd, trace.world) === undefined ? UNKNOWN : root;
  if (/^(?:branch --show-current|(?:rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/.test(line))
    return branch || UNKNOWN;
  const [, extension] = /^ls-files(?: -z)?(?: --)? (\*\.\w+)$/.exec(line) ?? [];
  if (extension) return `.${ANYWHERE_BELOW}${extension}`;
  return /^(?:merge-base |rev-parse (?:--short\S* )?HEAD\S*$)/.test(line) ? SOME_HASH : UNKNOWN;
}
