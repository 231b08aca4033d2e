import type { Function as FunctionNode } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import type { Branches, ShellListener } from './listener.ts';

interface Variable {
  /** One value, or the elements of an array. `@` holds the positional parameters. */
  values: readonly string[];
  exported: boolean;
  isArray?: boolean;
  /** The variables from outside the line that its value was copied from. */
  inherited?: string[];
}

export interface ShellFunction {
  node: FunctionNode;
  source: string;
  listener: ShellListener;
  /** The folder and the arguments of each call so far. */
  calls: Set<string>;
}

/** One state that the shell may be in. It is never changed in place, so branches can share it. */
export interface Scope {
  cwd: string;
  /** The folders that `popd` returns to, innermost last. */
  stack: readonly string[];
  variables: ReadonlyMap<string, Variable>;
  functions: ReadonlyMap<string, ShellFunction>;
  branches: Branches;
}

/** More states than this are merged into one, in which whatever differs is unknown. */
const MOST_SCOPES = 8;

export function newScope(
  cwd: string,
  branches: Branches,
  environment: ReadonlyMap<string, string>,
  args?: string[],
): Scope {
  const variables = new Map<string, Variable>();
  for (const [name, value] of environment) variables.set(name, { values: [value], exported: true });
  if (args) variables.set('0', { values: args.slice(0, 1), exported: false });
  if (args) variables.set('BASH_SOURCE', { values: args.slice(0, 1), exported: false });
  if (args) variables.set('@', { values: args.slice(1), exported: false });
  return { cwd, stack: [], variables, functions: new Map(), branches };
}

/** Most environments already export these, so a plain assignment reaches the programs that follow. */
const ALREADY_EXPORTED = /^(?:\w*PATH|HOME|SHELL|PAGER|EDITOR|VISUAL|GLOBIGNORE|PS4|LD_\w+|NODE_OPTIONS)$/;

export function assign(
  scope: Scope,
  name: string,
  values: readonly string[],
  exported = false,
  details?: Pick<Variable, 'inherited' | 'isArray'>,
): Scope {
  const variable = {
    values,
    ...details,
    exported: exported || (scope.variables.get(name)?.exported ?? ALREADY_EXPORTED.test(name)),
  };
  return { ...scope, variables: new Map(scope.variables).set(name, variable) };
}

export function restore(scope: Scope, names: Iterable<string>, earlier: Scope): Scope {
  const variables = new Map(scope.variables);
  for (const name of names) {
    const variable = earlier.variables.get(name);
    if (variable) variables.set(name, variable);
    else variables.delete(name);
  }
  return { ...scope, variables };
}

export function withoutNewExports(scope: Scope, earlier: Scope): Scope {
  const variables = new Map(scope.variables);
  for (const [name, variable] of scope.variables) {
    if (variable !== earlier.variables.get(name)) variables.set(name, { ...variable, exported: false });
  }
  return { ...scope, variables };
}

export function environmentOf(scope: Scope): Map<string, string> {
  const environment = new Map<string, string>();
  for (const [name, { values, exported }] of scope.variables) if (exported) environment.set(name, values[0] ?? '');
  return environment;
}

/** A name in lower case is the line's own: no session exports it. */
export function unexportedOf(scope: Scope): Record<string, string> {
  const found = [...scope.variables].filter(([name, { exported }]) => !exported && /^[A-Z][A-Z\d_]+$/.test(name));
  return Object.fromEntries(found.map(([name, { values }]) => [name, values[0] ?? '']));
}

export function union(...groups: (readonly Scope[])[]): Scope[] {
  const distinct: Scope[] = [];
  for (const group of groups) {
    for (const scope of group) if (!distinct.some((other) => sameScope(scope, other))) distinct.push(scope);
    if (distinct.length > MOST_SCOPES) return [groups.flat().reduce(merge)];
  }
  return distinct;
}

/** The states of a shell after a command that may have left any of these branches. */
export function withBranches(scope: Scope, possible: readonly Branches[]): Scope[] {
  return union(...possible.map((branches) => [branches === scope.branches ? scope : { ...scope, branches }]));
}

function sameBranches(a: Branches, b: Branches): boolean {
  return sameMap(a, b, (x, y) => x.current === y.current && x.previous === y.previous);
}

function mergeBranches(a: Branches, b: Branches): Branches {
  if (sameBranches(a, b)) return a;
  return new Map([...a.keys(), ...b.keys()].map((root) => [root, { current: UNKNOWN, previous: UNKNOWN }]));
}

export function sameScope(a: Scope, b: Scope): boolean {
  if (a === b) return true;
  if (a.cwd !== b.cwd || !sameList(a.stack, b.stack) || !sameBranches(a.branches, b.branches)) return false;
  return (
    sameMap(a.functions, b.functions, (x, y) => x.node === y.node) && sameMap(a.variables, b.variables, sameVariable)
  );
}

export function merge(a: Scope, b: Scope): Scope {
  const variables = new Map<string, Variable>();
  for (const name of new Set([...a.variables.keys(), ...b.variables.keys()])) {
    const [x, y] = [a.variables.get(name), b.variables.get(name)];
    const exported = Boolean(x?.exported || y?.exported);
    variables.set(name, x && y && sameVariable(x, y) ? x : { values: [UNKNOWN], exported });
  }
  return {
    cwd: a.cwd === b.cwd ? a.cwd : UNKNOWN,
    stack: sameList(a.stack, b.stack) ? a.stack : [UNKNOWN],
    variables,
    branches: mergeBranches(a.branches, b.branches),
    // A function that only one side defines may not hide the program of that name.
    functions: new Map([...a.functions].filter(([name, { node }]) => b.functions.get(name)?.node === node)),
  };
}

function sameVariable(a: Variable, b: Variable): boolean {
  return a.exported === b.exported && !a.isArray === !b.isArray && sameList(a.values, b.values);
}

function sameList(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

function sameMap<Value>(
  a: ReadonlyMap<string, Value>,
  b: ReadonlyMap<string, Value>,
  same: (x: Value, y: Value) => boolean,
): boolean {
  if (a === b) return true;
  if (a.size !== b.size) return false;
  for (const [key, value] of a) {
    const other = b.get(key);
    if (other === undefined || !same(value, other)) return false;
  }
  return true;
}
