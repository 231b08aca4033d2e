import type { Arguments } from './arguments.ts';
import { type RunEffect, UNKNOWN } from './effect.ts';

const LOOKS_LIKE_TASK = /^:?[a-z][\w:.-]*$/;
const LOOKS_LIKE_FILE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|exs?|php|md|txt|json|ya?ml|sql)$/;
const PRODUCTION_SETTING = /^(?!NODE_ENV)[\w-]+=prod/;

/** A build's `release` folder names a compiler mode. */
const BUILD_FOLDER = /^.*\b(?:target|build|bin|out)\/(?:[\w-]+\/)?release\//i;

/** `db:migrate`, `run_migrations.sh` and `publishToMaven` as lower-case words. */
function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.split(/[^a-z\d\0]+/).filter(Boolean);
}

/** After the first, an operand may be another task or an argument of the first; only those that could be a task count. */
function couldBeTask(word: string): boolean {
  return word === UNKNOWN || (LOOKS_LIKE_TASK.test(word) && !LOOKS_LIKE_FILE.test(word));
}

/** The words of each task that a task runner is asked for. */
export function tasksOf({ values }: Arguments): string[][] {
  const tasks = values.filter(({ role }) => role === 'task');
  return tasks.flatMap(({ text, operand }, index) => {
    if (operand && /^[\w.]+=/.test(text)) return PRODUCTION_SETTING.test(text) ? [['production']] : [];
    return index === 0 || !operand || couldBeTask(text) ? [wordsOf(text)] : [];
  });
}

/** A script's own name is a task, and so is each word after it that could be a subcommand or a mode. */
export function scriptTasks({ name, args }: RunEffect): string[][] {
  if (!name.includes('/')) return [];
  const path = name.replace(BUILD_FOLDER, '').replace(/^\.\/(?:scripts?|bin|tools)\/|^\/.*\//, '');
  const isTest = /(?:^|\/)(?:tests?|spec)\//.test(path);
  const modes = args.slice(0, 8).filter((arg) => arg !== UNKNOWN && couldBeTask(arg.replace(/^--(?:[\w-]+=)?/, '')));
  return [...(isTest ? [] : [wordsOf(path)]), ...modes.map(wordsOf)];
}
