import type { ParameterExpansionPart, Word } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { lastSegment } from '../paths.ts';
import { matchesGlob } from './glob.ts';
import type { Scope } from './scope.ts';

/** Stands for a number that is only known at run time. Its value cannot make a path or an option dangerous. */
export const SOME_NUMBER = '1000';

/** `$PATH` is unknown, but unlike other unknown text it adds nothing new to a PATH. */
export const INHERITED_PATH: string = `${UNKNOWN}PATH${UNKNOWN}`;

/** `$TEMP` and `$TMP`. The dot lets a path that starts with one be told from one that spells `/tmp` out. */
export const TEMP_IF_SET = '/tmp/.';

const NUMBERS = new Set(['$', '?', '#', 'RANDOM', 'SECONDS', 'LINENO', 'BASHPID', 'UID', 'EUID', 'EPOCHSECONDS']);

/** Variables that name a folder in the home folder, with their usual values. */
const HOME_FOLDERS = new Map([
  ['USERPROFILE', ''],
  ['HOMEPATH', ''],
  ['APPDATA', '/AppData/Roaming'],
  ['LOCALAPPDATA', '/AppData/Local'],
  ['XDG_CONFIG_HOME', '/.config'],
  ['XDG_CACHE_HOME', '/.cache'],
  ['XDG_DATA_HOME', '/.local/share'],
  ['XDG_STATE_HOME', '/.local/state'],
  ['ANDROID_HOME', '/Android/Sdk'],
  ['ANDROID_SDK_ROOT', '/Android/Sdk'],
  ['GOPATH', '/go'],
  ['CARGO_HOME', '/.cargo'],
]);

/** These are often unset, so what `${NAME:-other}` gives is known only if both sides agree. */
const MAY_BE_UNSET = new Set([...HOME_FOLDERS.keys(), 'HOMEDRIVE', 'USERNAME', 'LOGNAME', 'JAVA_HOME']);

/** Trimming tries every cut, so longer values are left unknown. */
const LONGEST_TRIMMED = 512;

/** Undefined for a variable that comes from outside the line. */
export function valuesOf(name: string, scope: Scope, home: string): readonly string[] | undefined {
  const own = scope.variables.get(name === '*' ? '@' : name);
  if (own) return own.values;
  if (/^[1-9]\d*$/.test(name)) return [element(scope.variables.get('@')?.values ?? [UNKNOWN], Number(name) - 1)];
  if (NUMBERS.has(name)) return [SOME_NUMBER];
  if (name === 'HOME') return [home];
  const belowHome = HOME_FOLDERS.get(name);
  if (belowHome !== undefined) return [home + belowHome];
  // `$HOMEPATH` stands for the whole home folder, so the drive before it adds nothing.
  if (name === 'HOMEDRIVE') return ['/.'];
  if (name === 'PWD') return [scope.cwd];
  if (name === 'USER' || name === 'USERNAME' || name === 'LOGNAME') return [lastSegment(home)];
  if (name === 'TMPDIR') return ['/tmp'];
  if (name === 'TEMP' || name === 'TMP') return [TEMP_IF_SET];
  if (name === 'PATH') return [INHERITED_PATH];
  if (name === 'JAVA_HOME') return ['/usr/lib/jvm/default'];
  // The last background job, under the name that `kill` and `wait` also know it by.
  if (name === '!') return ['%+'];
  return undefined;
}

/** An unknown element may be any number of words, which shifts those after it. */
function element(values: readonly string[], index: number): string {
  return values.slice(0, index + 1).includes(UNKNOWN) ? UNKNOWN : (values[index] ?? '');
}

interface Operands {
  text(word: Word): string;
  pattern(word: Word): string;
}

/** The result of `${...}`, given the variable's values. */
export function applyParameter(part: ParameterExpansionPart, all: readonly string[], operands: Operands): string[] {
  if (part.prefix === '#') return [SOME_NUMBER];
  if (part.prefix === '!') return [UNKNOWN];
  const index = part.index?.text ?? (part.parameter === '@' || part.parameter === '*' ? '@' : '0');
  if (index === '@' || index === '*') {
    return part.operation?.type === 'Slice' ? [UNKNOWN] : all.map((value) => operate(part, value, operands));
  }
  return [operate(part, /^\d+$/.test(index) ? element(all, Number(index)) : UNKNOWN, operands)];
}

export function operate({ operation, parameter }: ParameterExpansionPart, value: string, operands: Operands): string {
  if (!operation) return value;
  if (value.includes(UNKNOWN)) return UNKNOWN;
  switch (operation.type) {
    case 'Default':
      if (operation.operator.endsWith('?')) return value;
      if (MAY_BE_UNSET.has(parameter) && operands.text(operation.operand) !== value) return UNKNOWN;
      // Unset and empty are not told apart, and `=` would change the variable.
      if (value === '') return operation.operator === ':-' ? operands.text(operation.operand) : UNKNOWN;
      return operation.operator.endsWith('+') ? operands.text(operation.operand) : value;
    case 'Remove':
      return trim(value, operation.operator, operands.pattern(operation.operand));
    case 'Replace': {
      const [from, to] = [operands.pattern(operation.pattern), operands.text(operation.replacement)];
      if (from === '' || /[\\*?[\0]/.test(from) || to.includes('&') || value.length > LONGEST_TRIMMED) return UNKNOWN;
      if (operation.operator === '/') return value.replace(from, () => to);
      return operation.operator === '//' ? value.replaceAll(from, () => to) : UNKNOWN;
    }
    case 'Slice': {
      const [offset, length] = [operation.offset.text, operation.length?.text ?? String(value.length)];
      return /^\d+ \d+$/.test(`${offset} ${length}`) ? value.slice(Number(offset)).slice(0, Number(length)) : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

function trim(value: string, operator: string, pattern: string): string {
  if (pattern.includes(UNKNOWN) || value.length + pattern.length > LONGEST_TRIMMED) return UNKNOWN;
  for (let tried = 0; tried <= value.length; tried++) {
    const length = operator.length === 2 ? value.length - tried : tried;
    const cut = operator[0] === '#' ? length : value.length - length;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (matchesGlob(pattern, operator[0] === '#' ? head : tail)) return operator[0] === '#' ? tail : head;
  }
  return value;
}
