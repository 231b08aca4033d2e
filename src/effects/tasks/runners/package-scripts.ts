import { posix } from 'node:path';
import { UNKNOWN } from '../../../core/effect.ts';
import { matchesGlob } from '../../bash/glob.ts';
import {
  fieldsOf,
  findUpwards,
  type Plan,
  parsedFile,
  passingArgs,
  type Recipe,
  splitOptions,
  type TaskRequest,
} from './plan.ts';
import { wireitRecipes } from './wireit.ts';
import { denoTasks, turboTasks, workspaceManifests } from './workspaces.ts';

const VALUED =
  /^(?:-[CF]|--(?:prefix|dir|cwd|filter(?:-prod)?|workspace|scope|ignore|loglevel|reporter|omit|include|exclude|from|tag|otp|access|jobs|concurrency|workspace-concurrency|max-parallel|ui|output-logs|log-order|env-mode|cache(?:-dir)?|(?:logs|store)-dir|registry|userconfig|script-shell|resume-from|config|base|head))$/;

const INSTALL = ['preinstall', 'install', 'postinstall', 'prepublish', 'preprepare', 'prepare', 'postprepare'];
const PACK = ['prepack', 'prepare', 'postpack'];

/** The scripts that a package manager's own commands run. */
const LIFECYCLES: [command: RegExp, scripts: string[]][] = [
  [
    /^(?:i|in|install|isntall|add|ci|ic|clean-install|install-clean|it|cit|install-test|install-ci-test|rebuild|rb)$/,
    INSTALL,
  ],
  [/^pack$/, PACK],
  [/^publish$/, ['prepublishOnly', ...PACK, 'publish', 'postpublish']],
  [/^version$/, ['preversion', 'version', 'postversion']],
];

const WIREIT = /^(?:yarn run -\w+ |\S*\/)?wireit$/;
const RUN = /^(?:run|run-script|rum|urn)$/;
const TEST = /^(?:t|tst|test|it|cit|install-test|install-ci-test)$/;
const OWN_COMMAND = /^(?:remove|update|exec|dlx|x|ls|list|why|audit|outdated|config|init|create|link|info)$/;

/** npm, pnpm, Yarn and Bun, and the tools that run their scripts. */
export function planPackageScripts(request: TaskRequest): Plan | undefined {
  const { program, args } = request;
  if (program === 'deno') return planDeno(request);
  const manifest = findUpwards(['package.json'], request);
  if (!manifest) return undefined;
  if (program === 'node') {
    const { values, rest } = splitOptions(args, /^--run$/);
    return scriptsOf([manifest], values(/^--run$/), rest, request);
  }
  // `npm:lint` is how concurrently spells `npm run lint`.
  if (program.includes(':')) return planMatching([program.replace(/^\w+:/, '')], [manifest], request);
  if (/^run-|^npm-run-all/.test(program)) return planMatching(splitOptions(args, VALUED).operands, [manifest], request);
  if (/^(?:turbo|lerna|nx)$/.test(program)) return planMonorepo(manifest, request);
  return planManager(manifest, program === 'npx' ? asNpmExec(request) : request);
}

/** Unlike npm, npx takes no options of its own after the command. */
function asNpmExec(request: TaskRequest): TaskRequest {
  const { rest } = splitOptions(request.args, new RegExp(`^-[wpc]$|^--(?:package|call)$|${VALUED.source}`), 1);
  return { ...request, program: 'npm', args: ['exec', ...request.args.slice(0, request.args.length - rest.length)] };
}

/** If no package is found, the command is judged where it is typed. */
function foldersOf(manifests: string[]): string[] | undefined {
  return manifests.length > 0 ? manifests.map((file) => posix.dirname(file)) : undefined;
}

function planManager(manifest: string, request: TaskRequest): Plan | undefined {
  const { program } = request;
  const { command, name, args, selectors, skipsHooks } = readCommandLine(request);
  const lifecycle = LIFECYCLES.find(([pattern]) => pattern.test(command))?.[1];
  // `npm install-test` runs the hooks of an install, and then the script `test`.
  const runsOnlyHooks = lifecycle !== undefined && !TEST.test(command);
  let script: string | undefined;
  if (RUN.test(command)) script = name;
  else if (!runsOnlyHooks) script = scriptNamedBy(command, request, selectors);
  if (script === undefined && !lifecycle) {
    if (!selectors || !/^(?:exec|x|dlx)$/.test(command)) return undefined;
    // Yarn counts the root among the workspaces.
    const picked = request.args.includes('foreach') ? [...selectors, '/'] : selectors;
    return { recipes: [], folders: foldersOf(workspaceManifests(manifest, picked, request)) };
  }

  // Installing prepares every package of the workspace.
  const wanted = selectors ?? (lifecycle === INSTALL && hasWorkspaces(manifest, request) ? ['*'] : undefined);
  const manifests = wanted ? workspaceManifests(manifest, wanted, request) : [manifest];
  const everyOne = selectors ? manifests : [...new Set([manifest, ...manifests])];
  const hooks = skipsHooks || !lifecycle ? [] : scriptsOf(everyOne, lifecycle, [], request).recipes;
  if (script === undefined) return { recipes: hooks, isPartial: true };
  const pattern = program === 'pnpm' ? /^\/(.+)\/$/.exec(script)?.[1] : undefined;
  // pnpm takes a regular expression. Each script that starts as it does is taken to match.
  if (pattern) return planMatching([`${/^\^([\w:-]*)(?![?*|{])[^|]*$/.exec(pattern)?.[1] ?? ''}*`], manifests, request);
  const plan = withHooks(manifests, [script], args, request, skipsHooks && program === 'npm');
  // A name that is no script may be a tool, as in `pnpm --filter web eslint .`.
  return { ...plan, recipes: [...hooks, ...plan.recipes], folders: selectors && foldersOf(manifests) };
}

/** The script that a command runs without `run`. Bun has a `test` and a `build` of its own, but not for `--filter`. */
function scriptNamedBy(command: string, { program }: TaskRequest, selectors?: string[]): string | undefined {
  if (program === 'bun' && !selectors && /^(?:test|build)$/.test(command)) return undefined;
  if (TEST.test(command)) return 'test';
  const isScript = program === 'npm' ? /^(?:start|stop|restart)$/.test(command) : !OWN_COMMAND.test(command);
  return isScript ? command : undefined;
}

/** npm takes options anywhere before `--`. The others hand everything after a script's name to the script. */
function readCommandLine({ program, args: given }: TaskRequest) {
  const valued = { test: (option: string) => (program === 'npm' && option === '-w') || VALUED.test(option) };
  const selectors: string[] = [];
  let rest = given;
  const next = (): string | undefined => {
    const line = splitOptions(rest, valued, program === 'npm' ? Infinity : 1);
    selectors.push(...line.values(/^(?:-F|--filter(?:-prod)?|--workspace)$/));
    if (line.has(/^-w$|^--workspace-root$/)) selectors.push(...(program === 'npm' ? line.values(/^-w$/) : ['/']));
    if (line.has(/^(?:-r|--recursive|-ws|--ws|--workspaces)$/) && selectors.length === 0) selectors.push('*');
    if (line.has(/^(?:--include-workspace-root|-T|--top-level)$/)) selectors.push('/');
    rest = program === 'npm' ? [...line.operands.slice(1), '--', ...line.rest] : line.rest;
    return line.operands[0];
  };
  let command =
    next() ?? (program === 'yarn' && !given.some((arg) => /^-[-vh]?(?:version|help|$)/.test(arg)) ? 'install' : 'ls');
  if (program !== 'npm' && /^(?:workspaces?|recursive|multi|m)$/.test(command)) {
    selectors.push(command === 'workspace' ? (next() ?? '') : '*');
    command = next() ?? 'ls';
    if (command === 'foreach') command = next() ?? 'ls';
  }
  const name = RUN.test(command) ? next() : undefined;
  const args = program === 'npm' ? rest.toSpliced(rest.indexOf('--'), 1) : rest;
  const own = given.includes('--') ? given.slice(0, given.indexOf('--')) : given;
  const setting = own.findLast((arg) => arg.includes('ignore-scripts'));
  const skipsHooks = setting === '--ignore-scripts' || setting === '--ignore-scripts=true';
  return { command, name, args, selectors: selectors.length > 0 ? selectors : undefined, skipsHooks };
}

function hasWorkspaces(manifest: string, request: TaskRequest): boolean {
  const list = request.resolve('pnpm-workspace.yaml', posix.dirname(manifest));
  return 'workspaces' in parsedFile(manifest, request, JSON.parse) || request.exists(list);
}

function scriptsIn(manifest: string, request: TaskRequest): Record<string, unknown> {
  return fieldsOf(parsedFile(manifest, request, JSON.parse).scripts);
}

function scriptsOf(manifests: string[], names: string[], args: string[], request: TaskRequest): Plan {
  const recipes = manifests.flatMap((file) => {
    const scripts = scriptsIn(file, request);
    const cwd = posix.dirname(file);
    return names.flatMap((name): Recipe[] => {
      const hasServer = name === 'start' && request.exists(request.resolve('server.js', cwd));
      const script = scripts[name] ?? (hasServer ? 'node server.js' : undefined);
      if (typeof script !== 'string') return [];
      if (script.endsWith('wireit') && WIREIT.test(script)) return wireitRecipes({ file, name }, args, request);
      const text = script.replaceAll('$npm_execpath', 'npm');
      return [{ via: [{ file, name }], text: passingArgs(text, args), cwd, args }];
    });
  });
  const found = new Set(recipes.map(({ via }) => via[0]?.name));
  return { recipes, isPartial: !names.every((name) => found.has(name)) };
}

function withHooks(
  manifests: string[],
  names: string[],
  args: string[],
  request: TaskRequest,
  skipsHooks = false,
): Plan {
  const { recipes, isPartial } = scriptsOf(manifests, names, args, request);
  const hook = (prefix: string, { via }: Recipe): Recipe[] =>
    skipsHooks
      ? []
      : via.slice(0, 1).flatMap(({ file, name }) => scriptsOf([file], [prefix + name], [], request).recipes);
  return { recipes: recipes.flatMap((main) => [...hook('pre', main), main, ...hook('post', main)]), isPartial };
}

/** As npm-run-all takes them: a name or a pattern, perhaps with arguments in the same word. */
function planMatching(tasks: string[], manifests: string[], request: TaskRequest): Plan {
  const all = [...new Set(manifests.flatMap((manifest) => Object.keys(scriptsIn(manifest, request))))];
  const plans = tasks.map((task) => {
    const [pattern = '', ...args] = task.split(/\s+/).filter((word) => word !== '--');
    const names = pattern.includes('*') ? all.filter((name) => matchesGlob(pattern, name)) : [pattern];
    return withHooks(manifests, names, args, request);
  });
  return { recipes: plans.flatMap(({ recipes }) => recipes), isPartial: plans.some(({ isPartial }) => isPartial) };
}

function planMonorepo(manifest: string, request: TaskRequest): Plan | undefined {
  const { program } = request;
  const valued = new RegExp(`^(?:-[tp]|--targets?|--projects?)$|${VALUED.source}`);
  const { operands, rest, values, has } = splitOptions(request.args, valued);
  const select = (wanted: string[]): string[] => workspaceManifests(manifest, wanted, request);
  let selectors = values(/^(?:-F|--filter|--scope)$/);
  if (program === 'lerna' && operands[0] === 'exec')
    return { recipes: [], folders: foldersOf(select(selectors.length > 0 ? selectors : ['*'])) };
  if (has(/^--dry(?:-run)?$/) || (program === 'lerna' && operands[0] !== 'run')) return undefined;
  let names = operands.slice(/^(?:run|watch)$/.test(operands[0] ?? '') ? 1 : 0);
  if (program === 'nx') {
    const [project = '', ...target] = operands[0] === 'run' ? (names[0] ?? '').split(':') : [operands[1], operands[0]];
    const many = values(/^(?:-t|--targets?)$/).flatMap((list) => list.split(','));
    names = many.length > 0 ? [...many, ...operands.slice(1)] : [target.join(':')];
    selectors = many.length > 0 ? [] : [`*${project}`];
  }
  const pipeline = program === 'turbo' ? turboTasks(names, request) : { names, atRoot: [] };
  const isWidened = selectors.length === 0 || names.some((name) => name.includes(UNKNOWN));
  const asked = withHooks(
    select(isWidened ? ['*'] : selectors),
    names.map((name) => name.replace(/.*#/, '')),
    rest,
    request,
  );
  // A task that another depends on may run in any package.
  const needed = withHooks(
    select(['*']),
    pipeline.names.filter((name) => !names.includes(name)),
    [],
    request,
  );
  const atRoot = withHooks(select(['/']), pipeline.atRoot, [], request);
  return {
    recipes: [...atRoot.recipes, ...needed.recipes, ...asked.recipes],
    isPartial: asked.isPartial || program === 'nx',
  };
}

function planDeno(request: TaskRequest): Plan | undefined {
  const command = splitOptions(request.args, VALUED, 1);
  if (command.operands[0] !== 'task') return undefined;
  const { operands, rest } = splitOptions(command.rest, VALUED, 1);
  const manifest = findUpwards(['package.json'], request);
  const recipes = denoTasks(operands, rest, request);
  return recipes.length > 0 || !manifest
    ? { recipes, isPartial: recipes.length === 0 }
    : withHooks([manifest], operands, rest, request);
}
