import { posix } from 'node:path';
import { parse } from 'yaml';
import { UNKNOWN } from '../../../core/effect.ts';
import { shellQuote } from '../../../text/shell-quote.ts';
import { matchesGlob } from '../../bash/glob.ts';
import { checkLimit } from '../../bash/limits.ts';
import {
  fieldsOf,
  findUpwards,
  type Mapping,
  type Plan,
  parsedFile,
  type Recipe,
  splitAssignment,
  splitOptions,
  stringsOf,
  type TaskRequest,
} from './plan.ts';

const NAMES = ['', '.dist'].flatMap((dist) =>
  ['yml', 'yaml'].flatMap((extension) => [`Taskfile${dist}.${extension}`, `taskfile${dist}.${extension}`]),
);
const VALUED = /^(?:-[tdCoI]|--(?:taskfile|dir|concurrency|output|interval|sort))$/;
const ONLY_SHOWS = /^(?:-[lanih]|--(?:list|list-all|summary|dry|init|help|version))$/;

type Values = Record<string, string>;

/** One Taskfile, as the one that includes it sees it. */
interface Taskfile {
  file: string;
  content: Mapping;
  cwd: string;
  values: Values;
  root?: Taskfile;
}

/** Fills in Go templates that only name a variable, perhaps with a default. The text of every branch is kept. */
function fill(text: string, values: Values): string {
  const filled = text.replace(/\{\{-?(.{0,1000}?)-?\}\}/gs, (_, action: string) => {
    const inner = action.trim();
    if (/^(?:(?:if|end|range|with|exeExt)\b|\/\*)/.test(inner)) return '';
    if (/^else\b/.test(inner)) return ' ';
    const name = /^(?:default "[^"]*" )?\.(\w+)(?:\s*\|\s*(?:default "[^"]*"|q|s?quote|shellQuote|trim))*$/.exec(
      inner,
    )?.[1];
    const value = name !== undefined && Object.hasOwn(values, name) ? values[name] : undefined;
    return (value || /default "([^"]*)"/.exec(name ? inner : '')?.[1]) ?? value ?? UNKNOWN;
  });
  checkLimit('body', filled.length);
  return filled;
}

/** A command as `fill` gives it, and with only its `else` branches, which would otherwise pass for arguments. */
function fillEachWay(text: string, values: Values): string[] {
  const otherwise = text.replace(/\{\{-? *if\b(?:(?!\{\{-? *(?:if|end)\b).){0,1000}?\{\{-? *else *-?\}\}/gs, '');
  return [...new Set([text, otherwise])].map((each) => fill(each, values));
}

function parseYaml(text: string): unknown {
  return parse(text, { merge: true, logLevel: 'error' });
}

export function planTaskfile(request: TaskRequest): Plan | undefined {
  const { cwd, resolve } = request;
  const line = splitOptions(request.args, VALUED);
  const fileAt = (path: string): string | undefined =>
    [path, ...NAMES.map((name) => resolve(name, path))].find(request.exists);
  const named = line.values(/^(?:-t|--taskfile)$/)[0];
  const file = named ? fileAt(resolve(named, cwd)) : findUpwards(NAMES, request);
  if (!file || line.has(ONLY_SHOWS)) return undefined;
  const plan: Plan = { recipes: [] };
  const done = new Set<string>();
  const settings = line.operands.filter((word) => word.includes('='));
  const given: Values = Object.fromEntries(settings.map(splitAssignment));

  /** Variables, each of which may use those before it. One with `sh` runs a command. */
  function valuesOf(listed: unknown, outer: Values, at: Pick<Recipe, 'via' | 'cwd'>): Values {
    const values: Values = {};
    const known = { ...outer };
    for (const [name, value] of Object.entries(fieldsOf(listed))) {
      for (const text of stringsOf(fieldsOf(value).sh)) plan.recipes.push({ ...at, text: fill(text, known) });
      values[name] = typeof value === 'object' ? UNKNOWN : fill(String(value), known);
      known[name] = values[name];
    }
    return values;
  }

  function open(path: string, at: string, outer: Values, root?: Taskfile): Taskfile {
    const content = parsedFile(path, request, parseYaml);
    const values = { ...outer, TASKFILE_DIR: posix.dirname(path) };
    const own = valuesOf(content.vars, values, { via: [{ file: path, name: 'vars' }], cwd: at });
    return { file: path, content, cwd: at, values: { ...values, ...own, ...given }, root };
  }

  function run(name: string, passed: Values, taskfile: Taskfile, outer: Recipe['via']): boolean {
    request.step();
    checkLimit('depth', outer.length);
    if (name[0] === ':') return run(name.slice(1), passed, taskfile.root ?? taskfile, outer);
    const tasks = fieldsOf(taskfile.content.tasks);
    const fits = (each: string): boolean =>
      stringsOf(fieldsOf(tasks[each]).aliases).includes(name) || matchesGlob(each, name);
    const key = name in tasks ? name : Object.keys(tasks).find(fits);
    if (key !== undefined) {
      const id = JSON.stringify([taskfile.file, name, passed]);
      if (done.has(id)) return true;
      done.add(id);
      runTask(tasks[key], { TASK: name, ...passed }, taskfile, [...outer, { file: taskfile.file, name }]);
      return true;
    }
    return Object.entries(fieldsOf(taskfile.content.includes)).some(([namespace, value]) => {
      const include = typeof value === 'string' ? { taskfile: value } : fieldsOf(value);
      const prefix = [namespace, ...stringsOf(include.aliases)].find((each) => `${name}:`.startsWith(`${each}:`));
      const beside = (path: unknown): string =>
        resolve(fill(String(path), taskfile.values), posix.dirname(taskfile.file));
      const path = prefix !== undefined || include.flatten ? fileAt(beside(include.taskfile)) : undefined;
      if (!path) return false;
      const via = [...outer, { file: taskfile.file, name: namespace }];
      const values = { ...taskfile.values, ...valuesOf(include.vars, taskfile.values, { via, cwd: taskfile.cwd }) };
      const inner = open(path, include.dir ? beside(include.dir) : taskfile.cwd, values, taskfile.root ?? taskfile);
      return run(prefix === undefined ? name : name.slice(prefix.length + 1) || 'default', passed, inner, via);
    });
  }

  function runTask(written: unknown, passed: Values, taskfile: Taskfile, via: Recipe['via']): void {
    const task: Mapping = typeof written === 'string' || Array.isArray(written) ? { cmds: written } : fieldsOf(written);
    const outer = { ...taskfile.values, ...passed };
    const values = { ...outer, ...valuesOf(task.vars, outer, { via, cwd: taskfile.cwd }) };
    const at = { via, cwd: resolve(fill(String(task.dir ?? '.'), values), taskfile.cwd) };
    const environment = valuesOf({ ...fieldsOf(taskfile.content.env), ...fieldsOf(task.env) }, values, at);
    const listOf = (items: unknown): unknown[] => [items ?? []].flat();
    const dependencies = listOf(task.deps).map((item) => (typeof item === 'string' ? { task: item } : item));
    for (const item of [...dependencies, ...[task.status, task.preconditions, task.cmds, task.cmd].flatMap(listOf)]) {
      const outerStep = fieldsOf(item);
      const step = { ...outerStep, ...fieldsOf(outerStep.defer) };
      const items = Array.isArray(step.for) ? step.for.map(String) : [UNKNOWN];
      for (const value of items) {
        const known = { ...environment, ...values, [String(step.as ?? 'ITEM')]: value };
        for (const text of stringsOf([item, step.cmd, step.sh, step.defer])) {
          for (const filled of fillEachWay(text, known)) plan.recipes.push({ ...at, text: filled, environment });
        }
        for (const name of stringsOf(step.task)) {
          if (!run(fill(name, known), valuesOf(step.vars, known, at), taskfile, via)) plan.isPartial = true;
        }
      }
    }
  }

  const folder = posix.dirname(file);
  const special = {
    ROOT_DIR: folder,
    USER_WORKING_DIR: cwd,
    TASK_EXE: 'task',
    CLI_ARGS: line.rest.map((word) => shellQuote(word)).join(' '),
  };
  const taskfile = open(file, folder, {
    HOME: request.home,
    ...Object.fromEntries(request.environment),
    ...special,
    ...given,
  });
  const names = line.operands.filter((word) => !word.includes('='));
  for (const name of names.length > 0 ? names : ['default']) if (!run(name, {}, taskfile, [])) plan.isPartial = true;
  return plan;
}
