import { posix } from 'node:path';
import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import type { Arguments } from '../programs/arguments.ts';
import type { Site } from '../trace.ts';
import { pathInProject } from '../world.ts';

const LOOKS_LIKE_TASK = /^(?::|\/\/)?[a-z:][\w:.-]*$/;
const LOOKS_LIKE_FILE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|exs?|php|md|txt|json|ya?ml|sql)$/;
const PRODUCTION_SETTING = /^(?!NODE_ENV)[\w-]+=prod/;

/** A build's `release` folder names a compiler mode. */
const BUILD_FOLDER = /^.*\b(?:[Tt]arget|[Bb]uild|[Bb]in|[Oo]ut)\/(?:[\w-]+\/)?[Rr]elease\//;

/** `db:migrate`, `run_migrations.sh` and `publishToMaven` as lower-case words. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.split(/[^a-z\d\0]+/).filter(Boolean);
}

/** After the first, an operand may be another task or an argument of the first; only those that could be a task count. */
function couldBeTask(word: string): boolean {
  return word === UNKNOWN || (LOOKS_LIKE_TASK.test(word) && !LOOKS_LIKE_FILE.test(word));
}

/** The words of each task that a command asks for. `parsed` is missing where nothing describes the program. */
export function tasksOf({ name, args }: RunEffect, parsed: Arguments | undefined, site: Site): string[][] {
  const given = parsed ? runnerTasks(parsed, site).filter((words) => words.length > 0) : [];
  if (!name.includes('/')) return given;
  // A script's own name is a task, and so is each word after it that could be a subcommand or a mode.
  const path = name.replace(BUILD_FOLDER, '').replace(/^\.\/(?:scripts?|bin|tools)\/|^\/.*\//, '');
  const own = /(?:^|\/)(?:tests?|spec)\//.test(path) ? [] : [wordsOf(path)];
  // To a build script, `--production` is a mode of the compiler.
  const words = own[0]?.[0] === 'build' ? args.filter((arg) => !/^--prod(?:uction)?$/.test(arg)) : args;
  const modes = words.filter((arg) => arg !== UNKNOWN && couldBeTask(arg.replace(/^--(?:[\w-]+=)?/, '')));
  // A script may share its name with a tool, as `./build` does.
  const isDescribed = parsed !== undefined && !parsed.usage.replaceable;
  return [...own, ...given, ...(isDescribed ? [] : modes.map(wordsOf))];
}

function runnerTasks({ values }: Arguments, { cwd, trace }: Site): string[][] {
  const first = values.find(({ role, operand }) => role === 'task' && operand);
  // What follows a test or lint script names tests and files.
  const passesNames = first !== undefined && /^(?:test|e2e|lint|format|bench)/.test(first.text);
  const tasks = values.filter(({ role }) => role === 'task' || (role === 'subtask' && !passesNames));
  return tasks.flatMap((task) => {
    const { role, text, operand } = task;
    if (operand && /^[\w.]+=/.test(text)) return PRODUCTION_SETTING.test(text) ? [['production']] : [];
    if (text === '.' && task === first) return [wordsOf(posix.basename(pathInProject(cwd, trace.world) ?? ''))];
    const counts = task === first || !operand || (couldBeTask(text) && (role === 'task' || text !== UNKNOWN));
    return counts ? [wordsOf(text)] : [];
  });
}
