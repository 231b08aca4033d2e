import picomatch from 'picomatch';
import type { RE2JS } from 're2js';

const names = new Map<string, (name: string) => boolean>();
const regexes = new Map<string, RE2JS>();

/** picomatch backtracks, so it only sees names as short as real tools, hosts and branches. */
const LONGEST_NAME = 255;

export function isLiteralName(pattern: string): boolean {
  return !/[*?[{]/.test(pattern);
}

export function matchesName(pattern: string, name: string): boolean {
  if (isLiteralName(pattern)) return pattern === name;
  let matches = names.get(pattern);
  if (!matches) {
    // With `bash`, a star crosses slashes: `release/*` covers `release/1/fix`.
    matches = picomatch(pattern, { bash: true, dot: true, nonegate: true, noextglob: true, posix: true });
    names.set(pattern, matches);
  }
  return matches(name.length > LONGEST_NAME ? name.slice(0, 127) + name.slice(-128) : name);
}

/** Throws on a syntax error. */
export function compileRegex(source: string): RE2JS {
  let regex = regexes.get(source);
  if (!regex) {
    // Loaded on first use: most policies have no regex, and it would cost every call several milliseconds.
    const require = process.getBuiltinModule('node:module').createRequire(import.meta.filename);
    const engine: typeof RE2JS = require('re2js').RE2JS;
    regex = engine.compile(source, engine.DOTALL);
    regexes.set(source, regex);
  }
  return regex;
}
