import {
  fieldsOf,
  type Plan,
  parsedFile,
  passingArgs,
  type Recipe,
  splitAssignment,
  splitOptions,
  stringsOf,
  type TaskRequest,
} from './plan.ts';

const AUTOLOAD = ['pre-autoload-dump', 'post-autoload-dump'];

/** The scripts that Composer's own commands run. */
const EVENTS: [command: RegExp, scripts: string[]][] = [
  [/^(?:i|install)$/, ['pre-install-cmd', ...AUTOLOAD, 'post-install-cmd']],
  [/^(?:u|update|upgrade|require|remove)$/, ['pre-update-cmd', ...AUTOLOAD, 'post-update-cmd']],
  [/^dump-?autoload$/, AUTOLOAD],
];

const PHP_CALLBACK = /^[\w\\]+::\w+$/;

export function planComposer(request: TaskRequest): Plan | undefined {
  const { cwd } = request;
  const file = request.resolve('composer.json', cwd);
  const { operands, rest, has } = splitOptions(request.args, /^(?:-d|--working-dir|--timeout)$/);
  const [command = '', ...words] = operands;
  const manifest = parsedFile(file, request, JSON.parse);
  const scripts = fieldsOf(manifest.scripts);
  const plan: Plan = { recipes: [] };
  const environment: [string, string][] = [];

  function add(name: string, args: string[], outer: Recipe['via']): void {
    request.step();
    if (outer.some((task) => task.name === name)) return;
    const via = [...outer, { file, name }];
    if (!(name in scripts)) plan.isPartial = true;
    for (const line of stringsOf(scripts[name])) {
      const [, word = '', tail = ''] = /^@(\S+)\s*(.*)/s.exec(line) ?? [];
      const passed = line.includes('@no_additional_args') ? [] : args;
      if (word === 'putenv') environment.push(splitAssignment(tail));
      else if (word in scripts) add(word, [...tail.split(/\s+/).filter(Boolean), ...passed], via);
      else if (PHP_CALLBACK.test(line)) plan.isPartial ||= !line.startsWith('Composer\\');
      else {
        const text = passingArgs(line.replace(/^@| ?@(?:no_)?additional_args/g, ''), passed);
        plan.recipes.push({ via, text, cwd, args: passed, environment: Object.fromEntries(environment) });
      }
    }
  }

  const events = EVENTS.find(([pattern]) => pattern.test(command))?.[1];
  if (events) {
    if (!has(/^--no-scripts$/)) for (const event of events) add(event, [], []);
    return { ...plan, isPartial: true };
  }
  const [name = '', ...args] = /^run(?:-script)?$/.test(command) ? words : operands;
  const aliased = Object.entries(fieldsOf(manifest['scripts-aliases'])).find(([, each]) =>
    stringsOf(each).includes(name),
  );
  add(aliased?.[0] ?? name, [...args, ...rest], []);
  return plan;
}
