import { UNKNOWN } from '../../core/effect.ts';
import type { ShellOutcome } from './flow.ts';
import type { ShellListener } from './listener.ts';
import { valuesOf } from './parameters.ts';
import { assign, type Scope } from './scope.ts';

const DECLARES = new Set(['export', 'declare', 'typeset', 'local', 'readonly']);
const READS = new Set(['read', 'mapfile', 'readarray', 'getopts', 'unset', 'let']);
const OTHERS = new Set(['cd', 'pushd', 'popd', 'set', 'shift', 'printf', 'exit']);

export function changesScope(name: string): boolean {
  return DECLARES.has(name) || READS.has(name) || OTHERS.has(name);
}

/** What a builtin does to the shell itself. `locals` collects the names that a function keeps to itself. */
export function applyBuiltin(
  words: string[],
  scope: Scope,
  listener: ShellListener,
  locals: string[],
): Omit<ShellOutcome, 'output'> {
  const [name = '', ...args] = words;
  if (name === 'exit') return { ok: [], failed: [] };
  if (name === 'cd' || name === 'pushd' || name === 'popd') return changeFolder(name, args, scope, listener);
  const after = [DECLARES.has(name) ? declare(words, scope, listener, locals) : setVariables(name, args, scope)];
  return { ok: after, failed: after };
}

function changeFolder(
  name: string,
  args: string[],
  scope: Scope,
  listener: ShellListener,
): Omit<ShellOutcome, 'output'> {
  const operands = args.filter((arg) => !/^-(?:[LPe@]+|-)$/.test(arg));
  const variable = (key: string): string => valuesOf(key, scope, listener.home)?.[0] ?? UNKNOWN;
  let target = operands[0] ?? (name === 'cd' ? variable('HOME') : UNKNOWN);
  if (name === 'popd') target = args.length === 0 ? (scope.stack.at(-1) ?? UNKNOWN) : UNKNOWN;
  else if (target === '-') target = variable('OLDPWD');
  else if (operands.length > 1 || /^[+-]/.test(target)) target = UNKNOWN;
  const cwd = listener.disk.resolve(target, scope.cwd);
  const stack = name === 'cd' ? scope.stack : name === 'pushd' ? [...scope.stack, scope.cwd] : scope.stack.slice(0, -1);
  const moved = { ...assign(scope, 'OLDPWD', [scope.cwd]), cwd, stack };
  const returning = !cwd.includes(UNKNOWN) && (name === 'popd' || operands[0] === '-');
  return { ok: [moved], failed: returning || listener.disk.canEnter(cwd) ? [] : [scope] };
}

function declare(words: string[], scope: Scope, listener: ShellListener, locals: string[]): Scope {
  const [name, ...args] = words;
  const options = args.filter((arg) => /^[-+]/.test(arg)).join('');
  const exported = name === 'export' || options.includes('x');
  if (name !== 'export' && options.includes('n'))
    listener.opaque(words.join(' '), 'it makes one variable stand for another');
  let after = scope;
  for (const arg of args) {
    const [, variable, append, value] = /^(\w+)(?:(\+?)=(.*))?$/s.exec(arg) ?? [];
    if (!variable) {
      if (!/^[-+]/.test(arg))
        listener.opaque(words.join(' '), 'it sets a variable whose name is only known at run time');
      continue;
    }
    if (name !== 'export' && name !== 'readonly' && !options.includes('g')) locals.push(variable);
    const kept = name === 'local' ? [''] : (after.variables.get(variable)?.values ?? [UNKNOWN]);
    // `export -n` and `declare +x` take the variable out of the environment.
    const converted = append || /[aAilun]|\+x/.test(options);
    after = assign(after, variable, converted ? [UNKNOWN] : value === undefined ? kept : [value], exported);
  }
  return after;
}

function setVariables(name: string, args: string[], scope: Scope): Scope {
  if (name === 'shift') {
    const values = scope.variables.get('@')?.values ?? [UNKNOWN];
    return assign(scope, '@', args.length > 0 || values[0] === UNKNOWN ? [UNKNOWN] : values.slice(1));
  }
  if (name === 'set') {
    const setsOperands = args.some(
      (arg, at) => arg === '--' || !(/^[-+]/.test(arg) || /^[-+]\w*o$/.test(args[at - 1] ?? '')),
    );
    return setsOperands ? assign(scope, '@', args[0] === '--' ? args.slice(1) : [UNKNOWN]) : scope;
  }
  const names = name === 'printf' ? (args[0] === '-v' ? args.slice(1, 2) : []) : args;
  let after = scope;
  for (const arg of names) {
    const variable = /^[A-Za-z_]\w*/.exec(arg)?.[0];
    const emptied = name === 'unset' && variable === arg && !args.includes('-f');
    if (variable) after = assign(after, variable, [emptied ? '' : UNKNOWN]);
  }
  // `unset -f` brings back the program that a function hid.
  if (name === 'unset')
    return { ...after, functions: new Map([...after.functions].filter(([key]) => !args.includes(key))) };
  return after;
}
