import { posix } from 'node:path';
import { UNKNOWN } from '../../../core/effect.ts';
import { checkLimit } from '../../bash/limits.ts';
import type { TaskRequest } from './plan.ts';

export interface MakeVariable {
  value: string;
  /** Its value is used as it stands, as after `:=`. */
  isExpanded?: boolean;
  /** What it holds instead if a condition that is only known at run time goes another way. */
  others?: MakeVariable[];
}

export interface MakeScope {
  request: TaskRequest;
  variables: Map<string, MakeVariable>;
  /** Automatic variables, loop variables, parameters and a target's own variables. */
  locals?: Record<string, MakeVariable>;
  /** A recipe leaves a variable that make does not know to the shell. Elsewhere it is empty. */
  inRecipe?: boolean;
  /** Which of a variable's values counts, and the most that any has had so far. */
  way?: { index: number; count: number };
  depth: number;
  shell(command: string): void;
  evaluate(text: string): void;
}

/** These are nearly always unset, and hold options when they are not. */
const OPTIONAL = /(?:FLAGS?|ARGS?|OPTS?|OPTIONS|LIBS|^V|^Q|^AT|^SUDO|^SILENT|^QUIET|^EXE|EXT)$/i;

export function wordsIn(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** What `%` stands for when `word` matches the pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const at = pattern.indexOf('%');
  if (at < 0) return pattern === word ? '' : undefined;
  const [head, tail] = [pattern.slice(0, at), pattern.slice(at + 1)];
  const fits = word.length >= head.length + tail.length && word.startsWith(head) && word.endsWith(tail);
  return fits ? word.slice(at, word.length - tail.length) : undefined;
}

/** The first of some characters that no bracket encloses, or -1. */
export function indexOutsideBrackets(text: string, wanted: string, from = 0): number {
  for (let at = from, depth = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (depth === 0 && wanted.includes(character)) return at;
    if (character === '(' || character === '{') depth++;
    else if ((character === ')' || character === '}') && depth > 0) depth--;
  }
  return -1;
}

export function splitArguments(text: string, most = Infinity): string[] {
  const args: string[] = [];
  let from = 0;
  for (let at = indexOutsideBrackets(text, ','); at >= 0 && args.length < most - 1; ) {
    args.push(text.slice(from, at));
    from = at + 1;
    at = indexOutsideBrackets(text, ',', from);
  }
  return [...args, text.slice(from)];
}

export function expand(text: string, outer: MakeScope): string {
  if (!text.includes('$')) return text;
  const scope = { ...outer, depth: outer.depth + 1 };
  checkLimit('depth', scope.depth);
  let [result, from] = ['', 0];
  for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', from)) {
    const open = text.charAt(at + 1);
    const close = open === '(' ? ')' : open === '{' ? '}' : undefined;
    let end = at + 1;
    for (let depth = close ? 1 : 0; depth > 0 && ++end < text.length; ) {
      depth += text[end] === open ? 1 : text[end] === close ? -1 : 0;
    }
    result += text.slice(from, at) + (open === '$' ? '$' : reference(close ? text.slice(at + 2, end) : open, scope));
    checkLimit('body', result.length);
    from = end + 1;
  }
  return result + text.slice(from);
}

/** The text for each value of the variables in it. All of them take their first other value, then their second. */
export function expandEachWay(text: string, scope: MakeScope): string[] {
  const texts = new Set<string>();
  for (const way = { index: 0, count: 1 }; way.index < way.count; way.index++)
    texts.add(expand(text, { ...scope, way }));
  return [...texts];
}

function reference(inner: string, scope: MakeScope): string {
  scope.request.step();
  const [, name, args] = /^([a-z-]+)\s+(.*)$/s.exec(inner) ?? [];
  if (name !== undefined) return callFunction(name, args ?? '', scope);
  const colon = indexOutsideBrackets(inner, ':');
  const [, from, to] = colon < 0 ? [] : (/^([^=]*)=(.*)$/s.exec(expand(inner.slice(colon + 1), scope)) ?? []);
  const variable = expand(from === undefined ? inner : inner.slice(0, colon), { ...scope, inRecipe: false });
  const value = variableValue(variable, scope);
  if (from === undefined) return value;
  return from.includes('%') ? substitute(from, to ?? '', value) : substitute(`%${from}`, `%${to}`, value);
}

export function variableValue(name: string, scope: MakeScope): string {
  const { locals, variables, inRecipe, way } = scope;
  const last = (locals && Object.hasOwn(locals, name) ? locals[name] : undefined) ?? variables.get(name);
  if (way && last?.others) way.count = Math.max(way.count, last.others.length + 1);
  const variable = (way && last?.others?.[way.index - 1]) ?? last;
  if (variable) return variable.isExpanded ? variable.value : expand(variable.value, scope);
  if (name.includes(UNKNOWN)) return UNKNOWN;
  return inRecipe && /^[A-Za-z_]\w*$/.test(name) && !OPTIONAL.test(name) ? `\${${name}}` : '';
}

function substitute(from: string, to: string, text: string): string {
  const replaced = wordsIn(text).map((word) => {
    const stem = stemOf(from, word);
    return stem === undefined ? word : to.replace('%', () => stem);
  });
  return replaced.join(' ');
}

function withLocals(values: Record<string, string>, scope: MakeScope): MakeScope {
  const added = Object.entries(values).map(([name, value]) => [name, { value, isExpanded: true }]);
  return { ...scope, locals: { ...scope.locals, ...Object.fromEntries(added) } };
}

/** The functions that decide which of their arguments are expanded. */
function callFunction(name: string, text: string, scope: MakeScope): string {
  const plain = (part = ''): string => expand(part, { ...scope, inRecipe: false }).trim();
  const [first = '', second = '', third = ''] = splitArguments(text, 3);
  switch (name) {
    case 'if': {
      const condition = plain(first);
      if (condition !== UNKNOWN) return expand(condition ? second : third, scope);
      return expand(second, scope) || expand(third, scope);
    }
    case 'or':
      return splitArguments(text).reduce((found, part) => found || plain(part), '');
    case 'and':
      return splitArguments(text).reduce((found, part) => found && plain(part), UNKNOWN);
    case 'foreach':
      return wordsIn(plain(second))
        .map((word) => expand(third, withLocals({ [plain(first)]: word }, scope)))
        .join(' ');
    case 'call': {
      const values = splitArguments(text).map((part) => expand(part, scope));
      return variableValue(
        plain(first),
        withLocals({ 1: '', 2: '', 3: '', ...Object.fromEntries(values.entries()) }, scope),
      );
    }
    case 'shell':
      return shellOutput(expand(text, { ...scope, inRecipe: true }).trim(), scope);
    case 'eval':
      scope.evaluate(plain(text));
      return '';
    case 'origin':
      return scope.variables.has(plain(text)) ? 'file' : 'undefined';
    case 'info':
    case 'warning':
    case 'error':
      plain(text);
      return '';
    default:
      return textFunction(name, splitArguments(expand(text, scope), /subst|wordlist/.test(name) ? 3 : 2), scope);
  }
}

export function shellOutput(command: string, scope: MakeScope): string {
  scope.shell(command);
  if (command === 'pwd') return scope.request.cwd;
  if (command === 'git rev-parse --show-toplevel') return scope.request.root;
  const path = /^dirname ["']?([\w./-]+)["']?$/.exec(command)?.[1];
  if (path) return posix.dirname(path);
  // A program that is looked up runs under its own name.
  return /^(?:which|command -v) ([\w.-]+)(?: 2> ?\/dev\/null)?(?: \|\| echo \S+)?$/.exec(command)?.[1] ?? UNKNOWN;
}

function textFunction(name: string, [first = '', second = '', third = '']: string[], { request }: MakeScope): string {
  const each = (text: string, change: (word: string) => string | string[]): string =>
    wordsIn(text).flatMap(change).join(' ');
  switch (name) {
    case 'subst':
      return first === '' ? third : third.replaceAll(first, () => second);
    case 'patsubst':
      return substitute(first.trim(), second.trim(), third);
    case 'strip':
    case 'sort':
      return each(first, (word) => word);
    case 'findstring':
      return second.includes(first) ? first : (first + second).includes(UNKNOWN) ? UNKNOWN : '';
    case 'filter':
    case 'filter-out': {
      const names = new Set(wordsIn(first));
      const patterns = [...names].filter((word) => word.includes('%'));
      const isListed = (word: string): boolean =>
        names.has(word) || patterns.some((pattern) => stemOf(pattern, word) !== undefined);
      return each(second, (word) => (word.includes(UNKNOWN) || isListed(word) === (name === 'filter') ? word : []));
    }
    case 'addprefix':
      return each(second, (word) => first.trim() + word);
    case 'addsuffix':
      return each(second, (word) => word + first.trim());
    case 'dir':
      return each(first, (word) => (word.includes(UNKNOWN) ? UNKNOWN : word.replace(/[^/]*$/, '') || './'));
    case 'notdir':
      return each(first, (word) => posix.basename(word));
    case 'basename':
      return each(first, (word) => word.replace(/\.[^./]*$/, ''));
    case 'abspath':
    case 'realpath':
      return each(first, (word) => request.resolve(word, request.cwd));
    case 'firstword':
      return wordsIn(first)[0] ?? '';
    case 'lastword':
      return wordsIn(first).at(-1) ?? '';
    case 'word':
      return second.includes(UNKNOWN) ? UNKNOWN : (wordsIn(second)[Number(first) - 1] ?? '');
    case 'wordlist':
      return wordsIn(third)
        .slice(Number(first) - 1, Number(second) || undefined)
        .join(' ');
    case 'wildcard':
      return each(first, (word) => (word.includes(UNKNOWN) ? UNKNOWN : request.glob(word, request.cwd)));
    default:
      return UNKNOWN;
  }
}
