import type { RE2JS } from 're2js';
import { library } from './libraries.ts';

const names = new Map<string, (name: string) => boolean>();
const regexes = new Map<string, RE2JS>();

/** picomatch backtracks, so it only sees names as short as real tools, hosts and branches. */
const LONGEST_NAME = 255;

export function isLiteralName(pattern: string): boolean {
  return !/[*?[{]/.test(pattern);
}

export function matchesName(pattern: string, name: string): boolean {
  if (isLiteralName(pattern)) return pattern === name;
  if (!name.startsWith(pattern.slice(0, pattern.search(/[*?[{\\]/)))) return false;
  let matches = names.get(pattern);
  if (!matches) {
    // With `bash`, a star crosses slashes: `release/*` covers `release/1/fix`.
    matches = library('picomatch')(pattern, { bash: true, dot: true, nonegate: true, noextglob: true, posix: true });
    names.set(pattern, matches);
  }
  return matches(name.length > LONGEST_NAME ? name.slice(0, 127) + name.slice(-128) : name);
}

/** Whether a value meets a list in `when`: it matches no `!` pattern, and one of the others if there are any. */
export function meetsCondition(patterns: string[], value: string): boolean {
  const wanted = patterns.filter((pattern) => pattern[0] !== '!');
  if (patterns.some((pattern) => pattern[0] === '!' && matchesName(pattern.slice(1), value))) return false;
  return wanted.length === 0 || wanted.some((pattern) => matchesName(pattern, value));
}

/** Throws on a syntax error. */
export function compileRegex(source: string): RE2JS {
  let regex = regexes.get(source);
  if (!regex) {
    const engine = library('re2js').RE2JS;
    regex = engine.compile(source, engine.DOTALL);
    regexes.set(source, regex);
  }
  return regex;
}
