import { UNKNOWN } from '../../../core/effect.ts';
import { checkLimit } from '../../bash/limits.ts';
import {
  expand,
  expandEachWay,
  indexOutsideBrackets,
  type MakeScope,
  type MakeVariable,
  shellOutput,
  splitArguments,
  stemOf,
  variableValue,
  wordsIn,
} from './make-variables.ts';

export interface MakeRule {
  file: string;
  target: string;
  prerequisites: string[];
  /** Not yet expanded. */
  lines: string[];
  stem?: string;
}

/** All that the makefiles read so far have said. */
export interface Makefile {
  scope: MakeScope;
  /** By target. Those with a `%` are patterns. */
  rules: Map<string, MakeRule[]>;
  targetVariables: Map<string, Record<string, MakeVariable>>;
  /** The variables of the command line, which only `override` changes. */
  fixed: Set<string>;
  /** `*` stands for all. */
  exported: Set<string>;
  /** The folders of `-I`. */
  includeFolders: string[];
  /** Included files that are not there. Make builds them first, if it has a rule. */
  missing: string[];
  firstTarget?: string;
  /** The line that is being read may not count. */
  isUncertain?: boolean;
  /** A prerequisite has a computed name. */
  isPartial?: boolean;
}

/** For each open conditional: whether its lines count, and whether an earlier branch has surely been taken. */
type Conditional = { isActive: boolean; isSettled: boolean; isUncertain: boolean };

/** A variable keeps this many of the values that uncertain branches give it. */
const MOST_OTHER_VALUES = 8;

const ASSIGNMENT = /^((?:(?:export|override|private)\s+)*)([^\s:=?+!#]+)\s*(:{1,3}=|[?+!]?=)\s*(.*)$/s;
const DEFINE = /^((?:(?:export|override)\s+)*)define\s+([^\s:=?+]+)\s*(:{1,3}=|[?+]?=)?/;

export function includeMakefile(file: string, makefile: Makefile): void {
  const { request, variables } = makefile.scope;
  const text = file.includes(UNKNOWN) ? undefined : request.read(file);
  if (text === undefined) return;
  const listed = variables.get('MAKEFILE_LIST')?.value ?? '';
  variables.set('MAKEFILE_LIST', { value: `${listed} ${file.replace(`${request.cwd}/`, '')}`, isExpanded: true });
  readMakeText(text, file, makefile);
}

export function readMakeText(text: string, file: string, makefile: Makefile): void {
  const { scope } = makefile;
  checkLimit('depth', ++scope.depth);
  const lines = text.split(/(?<!\\)\n/);
  const conditionals: Conditional[] = [];
  const { isUncertain } = makefile;
  let current: MakeRule[] = [];
  for (let at = 0; at < lines.length; at++) {
    const raw = lines[at] ?? '';
    const isActive = conditionals.every((each) => each.isActive);
    const prefix = scope.variables.get('.RECIPEPREFIX')?.value[0] ?? '\t';
    if (raw[0] === prefix && current.length > 0) {
      if (isActive) for (const rule of current) rule.lines.push(raw.slice(1).replaceAll(`\\\n${prefix}`, '\\\n'));
      continue;
    }
    const line = withoutComment(
      raw
        .split('\\\n')
        .map((piece) => piece.trim())
        .join(' '),
    );
    if (line === '' || readConditional(line, conditionals, scope)) continue;
    makefile.isUncertain = isUncertain || conditionals.some((each) => each.isUncertain);
    const [, modifiers = '', defined, operator = '='] = DEFINE.exec(line) ?? [];
    if (defined) {
      const start = at + 1;
      for (let open = 1; open > 0 && ++at < lines.length; ) {
        open += /^\s*endef\b/.test(lines[at] ?? '') ? -1 : DEFINE.test(lines[at] ?? '') ? 1 : 0;
      }
      if (isActive) assign([modifiers, defined, operator, lines.slice(start, at).join('\n')], makefile);
    } else if (isActive) current = readStatement(line, file, makefile);
  }
  makefile.isUncertain = isUncertain;
  scope.depth--;
}

function withoutComment(line: string): string {
  let at = indexOutsideBrackets(line, '#');
  while (at > 0 && line[at - 1] === '\\') at = indexOutsideBrackets(line, '#', at + 1);
  return (at < 0 ? line : line.slice(0, at)).replaceAll('\\#', '#').trim();
}

/** Where a condition is only known at run time, both of its branches count. */
function readConditional(line: string, open: Conditional[], scope: MakeScope): boolean {
  if (/^endif\b/.test(line)) return open.pop() !== undefined;
  const [found, otherwise, keyword, test = ''] = /^(else\b\s*)?(?:(ifn?(?:eq|def))\b\s*(.*))?$/s.exec(line) ?? [];
  if (!found) return false;
  const previous = otherwise === undefined ? undefined : open.pop();
  const wasSettled = previous?.isSettled === true;
  const isReached = !wasSettled && open.every(({ isActive }) => isActive);
  const truth = isReached && (keyword ? truthOf(keyword, test, scope) : true);
  open.push({
    isActive: truth !== false,
    isSettled: wasSettled || truth === true,
    isUncertain: truth === undefined || previous?.isUncertain === true,
  });
  return true;
}

function truthOf(keyword: string, test: string, scope: MakeScope): boolean | undefined {
  const isNegated = keyword.startsWith('ifn');
  if (keyword.endsWith('def')) {
    const variable = scope.variables.get(expand(test, scope));
    return variable?.others || variable?.value === UNKNOWN ? undefined : Boolean(variable?.value) !== isNegated;
  }
  const quoted = /^(["'])(.*?)\1\s+(["'])(.*)\3$/.exec(test);
  const sides = quoted ? [quoted[2], quoted[4]] : splitArguments(test.slice(1, test.lastIndexOf(')')), 2);
  const [left = '', right = ''] = sides.map((side = '') => expandEachWay(side, scope).join(UNKNOWN).trim());
  return (left + right).includes(UNKNOWN) ? undefined : (left === right) !== isNegated;
}

function assign(
  [modifiers = '', spelled = '', operator = '', text = '']: string[],
  { scope, fixed, exported, isUncertain }: Makefile,
  own?: Record<string, MakeVariable>,
): void {
  const name = expand(spelled, scope);
  if (modifiers.includes('export')) exported.add(name);
  const before = own?.[name] ?? scope.variables.get(name);
  if ((fixed.has(name) && !modifiers.includes('override')) || (operator === '?=' && before)) return;
  const isExpanded = operator === '+=' ? before?.isExpanded : /^[:!]/.test(operator);
  const texts = isExpanded ? expandEachWay(text, { ...scope, inRecipe: text.includes('/') }) : [text];
  const earlier = before ? [before, ...(before.others ?? [])] : [{ value: '', isExpanded }];
  const values: MakeVariable[] =
    operator === '+='
      ? earlier.map(({ value }, way) => ({ value: `${value} ${texts[way] ?? texts[0]}`.trim(), isExpanded }))
      : texts.map((value) => ({ value: operator === '!=' ? shellOutput(value, scope) : value, isExpanded }));
  // That a variable may still be unset is no other command, and neither is a list without its last options.
  if (isUncertain && before && operator !== '+=') values.push(...earlier);
  const [variable = { value: '' }, ...others] = values;
  if (others.length > 0 || isUncertain) variable.others = others.slice(0, MOST_OTHER_VALUES);
  if (own) own[name] = variable;
  else scope.variables.set(name, variable);
}

/** Returns the rules that the recipe lines after it belong to. */
function readStatement(line: string, file: string, makefile: Makefile): MakeRule[] {
  const { scope, exported } = makefile;
  const assignment = ASSIGNMENT.exec(line);
  const [, directive, rest = ''] = /^([-s]?include|export|unexport|vpath|undefine)(?:\s+(?!:)(.*))?$/s.exec(line) ?? [];
  if (assignment) assign(assignment.slice(1), makefile);
  else if (directive === 'export') for (const name of wordsIn(expand(rest || '*', scope))) exported.add(name);
  else if (directive?.endsWith('include'))
    includeAll([...new Set(expandEachWay(rest, scope).flatMap(wordsIn))], makefile);
  else if (!directive) return readRule(line, file, makefile);
  return [];
}

function includeAll(patterns: string[], makefile: Makefile): void {
  const { glob, resolve, cwd } = makefile.scope.request;
  // An environment file holds secrets, and a compiler's list of dependencies holds no recipe.
  for (const pattern of patterns.filter((each) => !/(?:^|\/)\.env\b|\.(?:env|d)$/.test(each))) {
    const folders = pattern.includes(UNKNOWN) ? [] : [cwd, ...makefile.includeFolders];
    const files = folders.flatMap((folder) => glob(pattern, folder).map((file) => resolve(file, folder)));
    if (files.length === 0) makefile.missing.push(pattern);
    for (const file of files) includeMakefile(file, makefile);
  }
}

function readRule(line: string, file: string, makefile: Makefile): MakeRule[] {
  const { scope, rules, targetVariables } = makefile;
  const colon = indexOutsideBrackets(line.replaceAll('\\:', '__'), ':');
  // A line such as `$(eval ...)` does its work as it is expanded.
  const head = expand(colon < 0 ? line : line.slice(0, colon), scope);
  if (colon < 0) return [];
  const targets = wordsIn(head.replaceAll('\\:', ':').replace(/&$/, ''));
  const tail = line
    .slice(colon + 1)
    .replace(/^:/, '')
    .trim();
  const assignment = ASSIGNMENT.exec(tail);
  if (assignment) {
    for (const target of targets) {
      const own = targetVariables.get(target) ?? Object.create(null);
      assign(assignment.slice(1), makefile, own);
      targetVariables.set(target, own);
    }
    return [];
  }
  const semicolon = indexOutsideBrackets(tail, ';');
  const needs = expandEachWay(semicolon < 0 ? tail : tail.slice(0, semicolon), scope).join(' ');
  const [, pattern, listed = needs] = /^\s*(\S*%\S*?)\s*:(.*)$/s.exec(needs) ?? [];
  const prerequisites = wordsIn(listed.replaceAll('\\:', ':').replaceAll('|', ' '));
  makefile.firstTarget ??= targets.find((target) => !/^\.[^/]*$|%/.test(target));
  return targets.map((target) => {
    const stem = pattern && stemOf(pattern, target);
    const lines = semicolon < 0 ? [] : [tail.slice(semicolon + 1)];
    const own = stem ? prerequisites.map((name) => name.replace('%', () => stem)) : prerequisites;
    const rule = { file, target, prerequisites: own, lines, stem };
    rules.set(target, rules.get(target) ?? []);
    rules.get(target)?.push(rule);
    return rule;
  });
}

/** The variables that a recipe finds in its environment. Where all are exported, only those that it uses matter. */
export function exportsOf(
  { exported, fixed, rules }: Makefile,
  scope: MakeScope,
  recipe: string,
): Record<string, string> {
  const exportsAll = exported.has('*') || rules.has('.EXPORT_ALL_VARIABLES');
  const used = exportsAll ? (recipe.match(/(?<=\$\{?)\w+/g) ?? []) : [];
  const names = [...fixed, ...exported, ...used].filter((name) => /^\w+$/.test(name));
  const own = names.filter((name) => scope.variables.has(name) || scope.locals?.[name]);
  const inRecipe = { ...scope, inRecipe: true };
  return Object.fromEntries(own.map((name) => [name, variableValue(name, inRecipe).replace(/\$\{\w+\}/g, UNKNOWN)]));
}
