import { posix } from 'node:path';
import { UNKNOWN } from '../../../core/effect.ts';
import { shellQuote } from '../../../text/shell-quote.ts';
import { checkLimit } from '../../bash/limits.ts';
import { findUpwards, type Plan, type Recipe, splitAssignment, splitOptions, type TaskRequest } from './plan.ts';

interface JustRecipe {
  file: string;
  name: string;
  /** What follows the name, up to the colon, and what follows the colon. */
  parameters: string[];
  dependencies: string[];
  lines: string[];
  attributes: string;
}

interface Justfile {
  file: string;
  folder: string;
  recipes: Map<string, JustRecipe>;
  aliases: Map<string, string>;
  variables: Map<string, { tokens: string[]; exported: boolean; value?: string }>;
  settings: Map<string, string[]>;
  /** The file of each module. */
  modules: Map<string, string | undefined>;
}

type Values = Map<string, string>;

const NAMES = ['justfile', 'Justfile', 'JustFile', 'JUSTFILE', '.justfile', '.Justfile'];
/** What `os()` and `os_family()` give, and what a recipe's attribute may name. */
const SYSTEMS = { linux: ['linux', 'unix'], darwin: ['macos', 'unix'], win32: ['windows', 'windows'] } as const;
const VALUED = /^(?:-[fdE]|--(?:justfile|working-directory|dotenv-(?:path|filename)|shell|shell-arg|color|tempdir))$/;
const ONLY_SHOWS = /^(?:-[lnsVh]|--(?:list|summary|show|dump|dry-run|fmt|groups|variables|init|help|version))$/;
const TOKEN =
  /#.*|```[\s\S]*?```|`[^`]*`|'''[\s\S]*?'''|"""[\s\S]*?"""|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|[\w-]+(?:::[\w-]+)*|:=|&&|[=!]=|\\\n|\S|\n/g;

/** Reads one justfile into `into`, with the files that it imports. */
function readJustfile(file: string, into: Justfile, request: TaskRequest, depth = 0): Justfile {
  checkLimit('depth', depth);
  const text = `${request.read(file) ?? ''}\n`;
  const token = new RegExp(TOKEN);
  const beside = (path: string): string => request.resolve(path, posix.dirname(file));
  let tokens: string[] = [];
  let openBrackets = 0;
  let attributes = '';
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [word] = match;
    if ('([{'.includes(word)) openBrackets++;
    if (')]}'.includes(word)) openBrackets--;
    if (word[0] !== '#' && !word.endsWith('\n')) tokens.push(word);
    if (word !== '\n' || openBrackets > 0 || tokens.length === 0) continue;
    const [first = '', second = '', ...rest] = tokens[0] === '@' ? tokens.slice(1) : tokens;
    const path = unquoted(tokens.find((each) => /^["']/.test(each)) ?? '');
    const colon = tokens.indexOf(':');
    if (first === '[') attributes += tokens.join(' ');
    else if (second === ':=') into.variables.set(first, { tokens: rest, exported: false });
    else if (colon > 0) {
      const body = /(?:[ \t].*\n|\n)*/y;
      body.lastIndex = token.lastIndex;
      const lines = (body.exec(text)?.[0] ?? '').split('\n');
      token.lastIndex = body.lastIndex;
      const parameters = tokens.slice(tokens.indexOf(first) + 1, colon);
      const recipe = { file, name: first, parameters, dependencies: tokens.slice(colon + 1), lines, attributes };
      const systems: string[] = attributes.match(/(?<=[[,] )(?:unix|linux|macos|windows|\w+bsd)\b/g) ?? [];
      const isForHere = systems.length === 0 || SYSTEMS[request.platform].some((name) => systems.includes(name));
      if (isForHere) into.recipes.set(first, recipe);
    } else if (first === 'export') into.variables.set(second, { tokens: rest.slice(1), exported: true });
    else if (first === 'alias') into.aliases.set(second, rest[1] ?? '');
    else if (first === 'set') into.settings.set(second, rest.slice(1));
    else if (first === 'import') readJustfile(beside(path), into, request, depth + 1);
    else if (first === 'mod') {
      const name = second === '?' ? (rest[0] ?? '') : second;
      const inFolder = ['mod.just', ...NAMES].map((each) => `${path || name}/${each}`);
      into.modules.set(name, [path || `${name}.just`, ...inFolder].map(beside).find(request.exists));
    } else if (first !== 'unexport') throw new Error(`${posix.basename(file)} does not parse`);
    if (first !== '[') attributes = '';
    tokens = [];
  }
  if (tokens.length > 0) throw new Error(`${posix.basename(file)} does not parse`);
  return into;
}

function unquoted(token: string): string {
  const text = token.replace(/^("""|'''|```|["'`])([\s\S]*)\1$/, '$2');
  return token[0] === '"' ? text.replace(/\\(.)/g, (_, character) => (character === 'n' ? '\n' : character)) : text;
}

/** Takes one value from the start of `tokens`: a string, a name with its arguments, or something in brackets. */
function takeValue(tokens: string[]): string[] {
  let end = /^\w/.test(tokens[0] ?? '') && tokens[1] === '(' ? 1 : 0;
  for (let open = 0; end < tokens.length; end++) {
    open += tokens[end] === '(' || tokens[end] === '{' ? 1 : tokens[end] === ')' || tokens[end] === '}' ? -1 : 0;
    if (open <= 0) break;
  }
  return tokens.splice(0, end + 1);
}

function defaultRecipe({ recipes, file }: Justfile): JustRecipe | undefined {
  const all = [...recipes.values()];
  return all.find(({ attributes }) => /[[,] default\b/.test(attributes)) ?? all.find((each) => each.file === file);
}

/** `--set NAME value` means the same as `NAME=value`. */
function withSetAsAssignment(args: string[]): string[] {
  return args.flatMap((arg, at) => {
    if (arg === '--set') return `${args[at + 1]}=${args[at + 2]}`;
    return args[at - 1] === '--set' || args[at - 2] === '--set' ? [] : arg;
  });
}

export function planJust(request: TaskRequest): Plan | undefined {
  const { cwd, resolve } = request;
  const given = withSetAsAssignment(request.args);
  const start = given.findIndex((arg, at) => !/^-|^[\w-]+=/.test(arg) && !VALUED.test(given[at - 1] ?? ''));
  const line = splitOptions(start < 0 ? given : given.slice(0, start), VALUED);
  const words = start < 0 ? [] : given.slice(start);
  // `just web/build` runs `build` of the justfile in `web`.
  const [, folder = '.', inFolder] = /^(.*)\/([^/]*)$/.exec(words[0] ?? '') ?? [];
  if (inFolder !== undefined) words.splice(0, 1, ...(inFolder ? [inFolder] : []));
  const named = line.values(/^(?:-f|--justfile)$/)[0];
  const file = named ? resolve(named, cwd) : findUpwards(NAMES, { ...request, cwd: resolve(folder, cwd) });
  if (!file || line.has(ONLY_SHOWS)) return undefined;

  const plan: Plan = { recipes: [] };
  const overrides: Values = new Map(line.operands.map(splitAssignment));
  const done = new Set<string>();
  const open = (path: string, at = posix.dirname(path)): Justfile => {
    const empty = {
      recipes: new Map(),
      aliases: new Map(),
      variables: new Map(),
      settings: new Map(),
      modules: new Map(),
    };
    const justfile = readJustfile(path, { file: path, folder: at, ...empty }, request);
    for (const name of justfile.variables.keys()) evaluate([name], justfile, new Map());
    return justfile;
  };

  function evaluate(expression: string[], justfile: Justfile, locals: Values): string {
    request.step();
    const inner = (tokens: string[]): string => evaluate(tokens, justfile, locals);
    const tokens = [...expression];
    if (tokens[0] === 'if') {
      const condition = tokens.splice(0, tokens.indexOf('{')).slice(1);
      const [then, otherwise] = [takeValue(tokens), tokens.slice(1)];
      const at = condition.findIndex((token) => token === '==' || token === '!=');
      const sides = at < 0 ? [UNKNOWN] : [inner(condition.slice(0, at)), inner(condition.slice(at + 1))];
      if (!sides.join().includes(UNKNOWN))
        return inner((sides[0] === sides[1]) === (condition[at] === '==') ? then : otherwise);
      return inner(then) === inner(otherwise) ? inner(then) : UNKNOWN;
    }
    let result = '';
    while (tokens.length > 0) {
      const [first = '', ...rest] = takeValue(tokens);
      if (first === '/') result += '/';
      else if (/^["']/.test(first)) result += unquoted(first);
      else if (first === '(' || first === '{') result += inner(rest.slice(0, -1));
      else if (first[0] === '`') result += runEarly(unquoted(first), justfile);
      else if (rest.length > 0) result += callFunction(first, rest.slice(1, -1), inner, justfile);
      else if (first !== '+') result += locals.get(first) ?? variable(first, justfile);
    }
    checkLimit('body', result.length);
    return result;
  }

  function variable(name: string, justfile: Justfile): string {
    const found = justfile.variables.get(name);
    if (found && found.value === undefined) {
      // A variable that refers to itself finds this, and not another round of evaluation.
      found.value = UNKNOWN;
      found.value = overrides.get(name) ?? evaluate(found.tokens, justfile, new Map());
    }
    return found?.value ?? UNKNOWN;
  }

  function runEarly(text: string, justfile: Justfile): string {
    plan.recipes.push({ via: [{ file: file ?? '', name: '`…`' }], text, cwd: justfile.folder });
    return text === 'pwd' ? justfile.folder : UNKNOWN;
  }

  function callFunction(
    name: string,
    tokens: string[],
    inner: (tokens: string[]) => string,
    justfile: Justfile,
  ): string {
    const groups: string[][] = [[]];
    while (tokens.length > 0) {
      const value = takeValue(tokens);
      if (value[0] === ',') groups.push([]);
      else groups.at(-1)?.push(...value);
    }
    const [first = '', second] = groups.map(inner);
    if (/^(?:justfile|source)_dir/.test(name)) return justfile.folder;
    if (/^invocation_dir/.test(name)) return cwd;
    if (/^home_dir/.test(name)) return request.home;
    if (/^env(?:_var(?:_or_default)?)?$/.test(name))
      return request.environment.get(first) ?? (first === 'HOME' ? request.home : (second ?? UNKNOWN));
    if (name === 'os' || name === 'os_family') return SYSTEMS[request.platform][name === 'os' ? 0 : 1];
    if (name === 'shell') return runEarly(first, justfile);
    if (name === 'quote') return shellQuote(first);
    return name === 'just_executable' ? 'just' : /^(?:require|which|trim|clean)$/.test(name) ? first : UNKNOWN;
  }

  /** Takes a recipe's name and its arguments from the start of `queue`. */
  function run(queue: string[], justfile: Justfile, outer: Recipe['via']): void {
    const [first, ...path] = queue.shift()?.split('::') ?? [];
    queue.unshift(...path);
    const module = justfile.modules.get(first ?? '');
    const recipe =
      first === undefined ? defaultRecipe(justfile) : justfile.recipes.get(justfile.aliases.get(first) ?? first);
    const fallsBack = justfile.settings.has('fallback') && posix.dirname(justfile.file) !== '/';
    const above =
      !recipe && fallsBack && findUpwards(NAMES, { ...request, cwd: posix.dirname(posix.dirname(justfile.file)) });
    checkLimit('depth', outer.length);
    if (module) run(queue, open(module), [...outer, { file: module, name: first ?? '' }]);
    else if (recipe) runRecipe(recipe, queue, justfile, outer);
    else if (above) run(first === undefined ? queue : [first, ...queue.splice(0)], open(above), outer);
    else plan.isPartial = true;
  }

  function runRecipe(recipe: JustRecipe, queue: string[], justfile: Justfile, outer: Recipe['via']): void {
    const { settings, variables } = justfile;
    const locals: Values = new Map();
    const args: string[] = [];
    const exported = [...variables].filter(([, each]) => each.exported || settings.has('export'));
    const environment = Object.fromEntries(exported.map(([name]) => [name, variable(name, justfile)]));
    for (const tokens = [...recipe.parameters]; tokens.length > 0; ) {
      let marks = '';
      while (/^[+*$]$/.test(tokens[0] ?? '')) marks += tokens.shift();
      const name = tokens.shift() ?? '';
      const fallback = tokens[0] === '=' && tokens.shift() ? takeValue(tokens) : undefined;
      const taken = queue.splice(0, /[+*]/.test(marks) ? queue.length : 1);
      if (taken.length === 0 && fallback) taken.push(evaluate(fallback, justfile, locals));
      args.push(...taken);
      locals.set(name, taken.join(' '));
      if (marks.includes('$') || settings.has('export')) environment[name] = taken.join(' ');
    }
    const key = JSON.stringify([recipe.file, recipe.name, args]);
    if (done.has(key)) return;
    done.add(key);
    const via = [...outer, { file: recipe.file, name: recipe.name }];
    for (const tokens = recipe.dependencies.filter((token) => token !== '&&'); tokens.length > 0; ) {
      const call = tokens[0] === '(' ? takeValue(tokens).slice(1, -1) : tokens.splice(0, 1);
      const words = call.splice(0, 1);
      while (call.length > 0) words.push(evaluate(takeValue(call), justfile, locals));
      run(words, justfile, via);
    }
    const own = /working-directory [(:] (\S+)/.exec(recipe.attributes)?.[1] ?? settings.get('working-directory')?.[0];
    const at = recipe.attributes.includes('no-cd') ? cwd : resolve(unquoted(own ?? '.'), justfile.folder);
    const indent = /^\s*/.exec(recipe.lines.find((each) => each.trim()) ?? '')?.[0] ?? '';
    const text = recipe.lines
      .map((each) => (each.startsWith(indent) ? each.slice(indent.length) : each.trimStart()))
      .join('\n')
      .replace(/\{\{\{\{|\{\{(.{0,1000}?)\}\}/g, (_, inner) =>
        inner ? evaluate(inner.match(TOKEN) ?? [], justfile, locals) : '{{',
      )
      .trim();
    const interpreter = /\bscript\b(?: [(:] (\S+))?/.exec(recipe.attributes);
    const shebang = /^#!.*/.exec(text)?.[0] ?? (interpreter ? `#!${unquoted(interpreter[1] ?? 'sh')}` : undefined);
    const texts = shebang ? [text] : text.split(/(?<!\\)\n/).map((each) => each.replace(/^\s*[@-]{0,2}/, ''));
    for (const each of texts.filter(Boolean))
      plan.recipes.push({ via, text: each, cwd: at, args, environment, shebang });
  }

  const justfile = open(file, line.has(/^(?:-d|--working-directory)$/) ? cwd : undefined);
  do run(words, justfile, []);
  while (words.length > 0);
  return plan;
}
