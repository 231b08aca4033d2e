import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { UNKNOWN } from '../../../core/effect.ts';
import { shellQuote } from '../../../text/shell-quote.ts';
import { matchesGlob } from '../../bash/glob.ts';
import { checkLimit } from '../../bash/limits.ts';
import { pathAndFolders } from '../../paths.ts';
import {
  fieldsOf,
  type Mapping,
  type Plan,
  parsedFile,
  passingArgs,
  type Recipe,
  splitOptions,
  stringsOf,
  type TaskRequest,
} from './plan.ts';

/** From the weakest to the strongest. */
const CONFIGS = [
  '.config/mise/config.toml',
  '.config/mise.toml',
  '.mise/config.toml',
  'mise/config.toml',
  '.mise.toml',
  'mise.toml',
  '.mise.local.toml',
  'mise.local.toml',
];
const TASK_FOLDERS = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];
const VALUED = /^(?:-[CEjsto]|--(?:cd|env|jobs|shell|tool|output))$/;
const OWN_COMMAND = /^(?:i|install|x|exec|u|use|ls|list|env|trust|doctor|current|which|where|settings|tasks|version)$/;

interface MiseTask {
  file: string;
  root: string;
  fields: Mapping;
  /** The config around it, for its `vars` and `env`. */
  config: Mapping;
}

/** `environment` is the one that `--env` names. It has a config of its own. */
function tasksAround(request: TaskRequest, environment: string | undefined): Map<string, MiseTask> {
  const { resolve, glob, exists } = request;
  const tasks = new Map<string, MiseTask>();
  const ofEnvironment = environment
    ? CONFIGS.map((name) => name.replace(/(?=(?:\.local)?\.toml$)/, `.${environment}`))
    : [];
  const addAll = (listed: unknown, task: Omit<MiseTask, 'fields'>): void => {
    for (const [name, value] of Object.entries(fieldsOf(listed))) {
      const fields = typeof value === 'string' || Array.isArray(value) ? { run: value } : fieldsOf(value);
      tasks.set(name, { ...task, fields: { ...tasks.get(name)?.fields, ...fields } });
    }
  };
  for (const root of pathAndFolders(request.cwd).reverse()) {
    const names = [...glob('.config/mise/conf.d/*.toml', root), ...CONFIGS, ...ofEnvironment];
    const files = names.map((name) => resolve(name, root)).filter(exists);
    const configs = files.map((file) => ({ file, root, config: parsedFile(file, request, parse) }));
    const config = Object.assign({}, ...configs.map((each) => each.config));
    for (const path of [...TASK_FOLDERS, ...stringsOf(fieldsOf(config.task_config).includes)]) {
      const place = resolve(path, root);
      if (exists(place)) addAll(parsedFile(place, request, parse), { file: place, root, config });
      for (const found of ['*', '*/*', '*/*/*'].flatMap((pattern) => glob(pattern, place))) {
        const file = resolve(found, place);
        const name = found.replace(/\/_default$|\.\w+$/, '').replaceAll('/', ':');
        if (exists(file)) tasks.set(name, { file, root, config, fields: { file } });
      }
    }
    for (const each of configs) addAll(each.config.tasks, each);
  }
  return tasks;
}

export function planMise(request: TaskRequest): Plan | undefined {
  let line = splitOptions(request.args, VALUED, 1);
  if (line.operands[0] === 'tasks' && /^r(?:un)?$/.test(line.rest[0] ?? '')) line = splitOptions(line.rest, VALUED, 1);
  const isRun = /^(?:r|run|w|watch)$/.test(line.operands[0] ?? '');
  if (isRun) line = splitOptions(line.rest, VALUED, 1);
  else if (OWN_COMMAND.test(line.operands[0] ?? 'ls')) return undefined;
  if (line.has(/^(?:-n|--dry-run)$/)) return undefined;
  const [environment = request.environment.get('MISE_ENV')] = splitOptions(request.args, VALUED).values(
    /^(?:-E|--env)$/,
  );
  const tasks = tasksAround(request, environment);
  const plan: Plan = { recipes: [] };
  const done = new Set<string>();

  function run([pattern = '', ...args]: string[], outer: Recipe['via']): void {
    request.step();
    checkLimit('depth', outer.length);
    const named = tasks.get(pattern);
    const fits = (name: string): boolean => name === pattern || matchesGlob(pattern.replace(/\.\w+$/, ''), name);
    const found = named
      ? [[pattern, named] as const]
      : [...tasks].filter(([name, { fields }]) => [name, ...stringsOf(fields.alias)].some(fits));
    if (found.length === 0) plan.isPartial = true;
    for (const [name, task] of found) {
      const key = JSON.stringify([name, args]);
      if (done.has(key)) continue;
      done.add(key);
      runTask(task, args, [...outer, { file: task.file, name }]);
    }
  }

  function runTask({ root, fields, config }: MiseTask, args: string[], via: Recipe['via']): void {
    const fill = (text: string): string =>
      text.replace(/\{[%#].{0,1000}?[%#]\}|\{\{(.{0,1000}?)\}\}/gs, (_, inner?: string) => {
        const name = inner?.trim();
        if (name === undefined) return '';
        if (name === 'config_root') return root;
        const value = name === 'cwd' ? request.cwd : fieldsOf(config.vars)[name.replace(/^vars\./, '')];
        return /^arg\(/.test(name) && args.length > 0 ? args.join(' ') : typeof value === 'string' ? value : UNKNOWN;
      });
    const script = stringsOf(fields.file).map((file) => request.resolve(fill(file), root))[0];
    // A script gives its settings in comments.
    const header =
      (script && request.read(script)?.match(/(?<=^(?:#|\/\/) ?\[?MISE\]? )(?:depends\w*|dir) ?=.*/gm)) || [];
    const all = { ...parsedFile(script ?? '', { ...request, read: () => header.join('\n') }, parse), ...fields };
    const steps = [all.run ?? []].flat();
    for (const other of [all.depends, all.depends_post, steps.filter((step) => typeof step !== 'string')].flat()) {
      const named = stringsOf([other, fieldsOf(other).task, fieldsOf(other).tasks].flat(2));
      for (const each of named) {
        const words = fill(each).split(/\s+/);
        const withoutVariables = words.filter((word) => !/^\w+=/.test(word));
        run(withoutVariables, via);
      }
    }
    const variables = Object.entries({ ...fieldsOf(config.env), ...fieldsOf(all.env) });
    const environment = Object.fromEntries(
      variables.flatMap(([name, value]) => (typeof value === 'object' ? [] : [[name, fill(String(value))]])),
    );
    const cwd = request.resolve(fill(String(all.dir ?? '.')), root);
    const texts = script ? [shellQuote(`./${posix.relative(cwd, script)}`)] : stringsOf(steps);
    for (const [index, text] of texts.entries()) {
      const shebang = /^#!.*/.exec(text.trimStart())?.[0] ?? stringsOf(all.shell).map((shell) => `#!${shell}`)[0];
      const takesArgs = index === texts.length - 1 && !shebang && !text.includes('{{');
      const command = passingArgs(fill(text).trim(), takesArgs ? args : []);
      plan.recipes.push({ via, text: command, cwd, args, environment, shebang });
    }
  }

  const commands: string[][] = [[]];
  for (const word of [line.operands[0] ?? 'default', ...line.rest]) {
    if (word === ':::') commands.push([]);
    else if (word !== '--') commands.at(-1)?.push(word);
  }
  for (const words of commands) run(words, []);
  return plan;
}
