import type { RE2JS } from 're2js';
import { remembered } from '../../text/remembered.ts';
import { library } from './libraries.ts';

// With `bash`, a star crosses slashes: `release/*` covers `release/1/fix`.
const compileName = remembered((pattern: string) =>
  library('picomatch')(pattern, { bash: true, dot: true, nonegate: true, noextglob: true, posix: true }),
);

/** picomatch backtracks, so it only sees names as short as real tools, hosts and branches. */
const LONGEST_NAME = 255;

export function isLiteralName(pattern: string): boolean {
  return !/[*?[{]/.test(pattern);
}

/** Text whose words every match holds. */
export function needleOfName(pattern: string): string {
  return /[[{\\]/.test(pattern) ? '' : pattern;
}

export function matchesName(pattern: string, name: string): boolean {
  if (isLiteralName(pattern)) return pattern === name;
  if (!name.startsWith(pattern.slice(0, pattern.search(/[*?[{\\]/)))) return false;
  return compileName(pattern)(name.length > LONGEST_NAME ? name.slice(0, 127) + name.slice(-128) : name);
}

/** Whether a value meets a list in `when`: it matches no `!` pattern, and one of the others if there are any. */
export function meetsCondition(patterns: string[], value: string): boolean {
  const wanted = patterns.filter((pattern) => pattern[0] !== '!');
  if (patterns.some((pattern) => pattern[0] === '!' && matchesName(pattern.slice(1), value))) return false;
  return wanted.length === 0 || wanted.some((pattern) => matchesName(pattern, value));
}

/** Throws on a syntax error. */
export const compileRegex: (source: string) => RE2JS = remembered((source) => {
  const engine = library('re2js').RE2JS;
  return engine.compile(source, engine.DOTALL);
});
