import type { Function as FunctionNode } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { LIMITS } from './limits.ts';
import type { Branches, ShellListener, SimpleCommand } from './listener.ts';
import { SharedMap } from './shared-map.ts';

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
  variables: SharedMap<Variable>;
  functions: SharedMap<ShellFunction>;
  branches: Branches;
}

/** More states than this are merged into one, in which whatever differs is unknown. */
const MOST_SCOPES = 8;

const NO_FUNCTIONS = new SharedMap<ShellFunction>();

export function newScope(
  cwd: string,
  branches: Branches,
  environment: ReadonlyMap<string, string>,
  args?: string[],
): Scope {
  const variables = new Map<string, Variable>();
  for (const [name, value] of environment) variables.set(name, { values: [value], exported: true });
  if (args) {
    const script = { values: args.slice(0, 1), exported: false };
    variables.set('0', script).set('BASH_SOURCE', script);
    variables.set('@', { values: args.slice(1), exported: false });
  }
  return { cwd, stack: [], variables: new SharedMap(variables), functions: NO_FUNCTIONS, branches };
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
  const earlier = scope.variables.get(name);
  const variable = { values, exported: exported || (earlier?.exported ?? ALREADY_EXPORTED.test(name)), ...details };
  return { ...scope, variables: withVariables(scope.variables, [[name, variable]]) };
}

/** What commands see of the variables is only worked out again if it may have changed. */
function withVariables(earlier: Scope['variables'], changes: [string, Variable][]): Scope['variables'] {
  const variables = earlier.with(changes);
  const seen = seenByCommands.get(earlier);
  const isUnseen = changes.every(([name, { exported }]) => !exported && !mayBeExported(name));
  if (seen === 'too many' || (seen && isUnseen)) seenByCommands.set(variables, seen);
  return variables;
}

export function restore(scope: Scope, names: readonly string[], earlier: Scope): Scope {
  if (names.length === 0) return scope;
  const variables = scope.variables.toMap();
  for (const name of names) {
    const variable = earlier.variables.get(name);
    if (variable) variables.set(name, variable);
    else variables.delete(name);
  }
  return { ...scope, variables: new SharedMap(variables) };
}

export function withoutNewExports(scope: Scope, earlier: Scope): Scope {
  const variables = scope.variables.toMap();
  for (const [name, variable] of variables) {
    if (variable !== earlier.variables.get(name)) variables.set(name, { ...variable, exported: false });
  }
  return { ...scope, variables: new SharedMap(variables) };
}

export function withoutFunctions(scope: Scope, isDropped: (name: string, definition: ShellFunction) => boolean): Scope {
  const kept = [...scope.functions.toMap()].filter(([name, definition]) => !isDropped(name, definition));
  return { ...scope, functions: new SharedMap(new Map(kept)) };
}

/** A name in lower case is the line's own: no session exports it. */
function mayBeExported(name: string): boolean {
  return /^[A-Z][A-Z\d_]+$/.test(name);
}

type CommandVariables = Pick<SimpleCommand, 'environment' | 'unexported'> | 'too many';

const seenByCommands = new WeakMap<Scope['variables'], CommandVariables>();

/** The variables that a command gets, or may get. Each effect holds a copy of them, so their number is limited. */
export function variablesForCommand({ variables }: Scope): CommandVariables {
  let seen = seenByCommands.get(variables);
  if (!seen) {
    const environment = new Map<string, string>();
    const unexported: Record<string, string> = {};
    variables.toMap().forEach(({ values, exported }, name) => {
      if (exported) environment.set(name, values[0] ?? '');
      else if (mayBeExported(name)) unexported[name] = values[0] ?? '';
    });
    const count = environment.size + Object.keys(unexported).length;
    seen = count > LIMITS.variables.most ? 'too many' : { environment, unexported };
    seenByCommands.set(variables, seen);
  }
  return seen;
}

export function union(...groups: (readonly Scope[])[]): Scope[] {
  const distinct: Scope[] = [];
  for (const group of groups) {
    for (const scope of group) {
      if (!distinct.some((other) => sameScope(scope, other))) distinct.push(scope);
      if (distinct.length > MOST_SCOPES) return [mergeAll(groups.flat())];
    }
  }
  return distinct;
}

/** The states of a shell after a command that may have left any of these branches. */
export function withBranches(scope: Scope, possible: readonly Branches[]): Scope[] {
  const scopes = possible.map((branches) => (branches === scope.branches ? scope : { ...scope, branches }));
  return scopes.length > 1 ? union(scopes) : scopes;
}

function sameBranches(a: Branches, b: Branches): boolean {
  const isInBoth = (root: string): boolean =>
    a.get(root)?.current === b.get(root)?.current && a.get(root)?.previous === b.get(root)?.previous;
  return a === b || (a.size === b.size && [...a.keys()].every(isInBoth));
}

function mergeBranches(a: Branches, b: Branches): Branches {
  if (sameBranches(a, b)) return a;
  return new Map([...a.keys(), ...b.keys()].map((root) => [root, { current: UNKNOWN, previous: UNKNOWN }]));
}

export function sameScope(a: Scope, b: Scope): boolean {
  if (a === b) return true;
  if (a.cwd !== b.cwd || !sameList(a.stack, b.stack) || !sameBranches(a.branches, b.branches)) return false;
  return a.variables.equals(b.variables, sameVariable) && a.functions.equals(b.functions, (x, y) => x.node === y.node);
}

/** Each state is compared with the one before it, with which it shares the most. */
export function mergeAll(scopes: readonly Scope[]): Scope {
  const unknown = new Map<string, Variable>();
  const merged = scopes.reduce((a, b, index) => {
    const before = scopes[index - 1]?.variables ?? a.variables;
    for (const name of before.differences(b.variables, sameVariable)) {
      const exported = [unknown, before, b.variables].some((each) => each.get(name)?.exported);
      unknown.set(name, { values: [UNKNOWN], exported });
    }
    // A function that only one side defines may not hide the program of that name.
    const isOneSided = (name: string, { node }: ShellFunction): boolean => b.functions.get(name)?.node !== node;
    return {
      cwd: a.cwd === b.cwd ? a.cwd : UNKNOWN,
      stack: sameList(a.stack, b.stack) ? a.stack : [UNKNOWN],
      variables: a.variables,
      functions: a.functions === b.functions ? a.functions : withoutFunctions(a, isOneSided).functions,
      branches: mergeBranches(a.branches, b.branches),
    };
  });
  return unknown.size === 0 ? merged : { ...merged, variables: withVariables(merged.variables, [...unknown]) };
}

function sameVariable(a: Variable, b: Variable): boolean {
  return a.exported === b.exported && !a.isArray === !b.isArray && sameList(a.values, b.values);
}

function sameList(a: readonly string[], b: readonly string[]): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => item === b[index]));
}
