import { posix } from 'node:path';
import { parse } from 'smol-toml';
import {
  fieldsOf,
  findUpwards,
  type Plan,
  parsedFile,
  passingArgs,
  type Recipe,
  splitOptions,
  stringsOf,
  type TaskRequest,
} from './plan.ts';

const VALUED = /^(?:-[Cpe]|--(?:directory|root|project|env|executor|venv))$/;

/** The tasks that Poe, PDM and Hatch find in `pyproject.toml`. */
export function planPyproject(request: TaskRequest): Plan | undefined {
  const { program } = request;
  const file = findUpwards(['pyproject.toml'], request) ?? '';
  let line = splitOptions(request.args, VALUED, 1);
  if (!file || (program !== 'poe' && line.operands[0] !== 'run')) return undefined;
  if (program !== 'poe') line = splitOptions(line.rest, VALUED, 1);
  const [asked = ''] = line.operands;
  // Hatch's `docs:build` is the script `build` of the environment `docs`, which has the default one's too.
  const [name = '', environment = 'default'] = program === 'hatch' ? asked.split(':').reverse() : [asked];
  const tool = parsedFile(file, request, parse).tool;
  const below = (...keys: string[]): unknown => keys.reduce((value, key) => fieldsOf(value)[key], tool);
  const hatchScripts = (each: string): object => fieldsOf(below('hatch', 'envs', each, 'scripts'));
  const tasks = fieldsOf(
    program === 'hatch'
      ? { ...hatchScripts('default'), ...hatchScripts(environment) }
      : below(program, program === 'poe' ? 'tasks' : 'scripts'),
  );
  const plan: Plan = { recipes: [] };

  function run(task: string, args: string[], outer: Recipe['via']): void {
    const via = [...outer, { file, name: task }];
    const [before, after] = program === 'pdm' ? [`pre_${task}`, `post_${task}`] : [];
    if (before && before in tasks) run(before, [], via);
    add(tasks[task], args, via);
    if (after && after in tasks) run(after, [], via);
  }

  /** A line of a list may name another task. In Poe and PDM, a task of one line is always a command. */
  function add(value: unknown, args: string[], via: Recipe['via'], mayNameTask = program === 'hatch'): void {
    request.step();
    if (typeof value !== 'string') {
      const { cmd, shell, deps, ref, sequence, composite, script, call } = fieldsOf(value);
      const listed = Array.isArray(value) ? value : [deps, ref, sequence, composite].flat();
      for (const each of listed) if (each !== undefined) add(each, args, via, true);
      for (const each of [cmd, shell]) if (each !== undefined) add(stringsOf(each).join(' '), args, via, false);
      if (script ?? call) plan.isPartial = true;
      return;
    }
    const command = value.trim().replace(/^- /, '');
    const [first = '', ...words] = command.split(/\s+/);
    if (mayNameTask && first in tasks && !via.some((each) => each.name === first)) run(first, [...words, ...args], via);
    else {
      const placed = command.replace(/\{args(?::([^{}]*))?\}/g, (_, fallback = '') =>
        args.length > 0 ? '"$@"' : fallback,
      );
      // Hatch fills in other fields too, whose values are not known here.
      const filled = program === 'hatch' ? placed.replace(/(?<!\$)\{\w[^{}\s]*\}/g, '"$HATCH_FIELD"') : placed;
      const text = placed === command ? passingArgs(filled, args) : filled;
      plan.recipes.push({ via, text, cwd: posix.dirname(file), args });
    }
  }

  if (!(name in tasks)) return undefined;
  run(name, line.rest, []);
  return plan;
}
