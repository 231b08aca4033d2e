import { UNKNOWN } from '../../core/effect.ts';
import type { Position, ShellOutcome } from './flow.ts';
import type { ShellListener } from './listener.ts';
import { valuesOf } from './parameters.ts';
import { assign, type Scope, withoutFunctions } from './scope.ts';

const DECLARES = new Set(['export', 'declare', 'typeset', 'local', 'readonly']);
const SETS = new Set(['read', 'mapfile', 'readarray', 'getopts', 'unset', 'let', 'set', 'shift', 'printf']);

/** The states that a builtin leaves. Undefined for a command that does nothing to the shell itself. */
export function afterBuiltin(
  typed: string[],
  scope: Scope,
  { listener, locals, exits, jumps, traps }: Position,
): Omit<ShellOutcome, 'output'> | undefined {
  // In zsh, `command cd` starts a program and leaves the shell where it is.
  const isPrefixed = typed[0] === 'builtin' || (typed[0] === 'command' && listener.dialect === 'bash');
  const words = isPrefixed ? typed.slice(typed[1] === '--' ? 2 : 1) : typed;
  const name = words[0] ?? '';
  if (name === 'exit') {
    exits.push(scope);
    return { ok: [], failed: [] };
  }
  if (name === 'break' || name === 'continue' || name === 'return') jumps.push(scope);
  const action = name === 'trap' ? words[words[1] === '--' ? 2 : 1] : undefined;
  if (action && action[0] !== '-') traps.set(action, scope);
  if (name === 'cd' || name === 'pushd' || name === 'popd') return changeFolder(name, words.slice(1), scope, listener);
  if (!DECLARES.has(name) && !SETS.has(name)) return undefined;
  const after = [
    DECLARES.has(name) ? declare(words, scope, listener, locals) : setVariables(name, words.slice(1), scope),
  ];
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
  return name === 'unset' ? withoutFunctions(after, (each) => args.includes(each)) : after;
}
