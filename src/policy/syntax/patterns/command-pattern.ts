import { posix } from 'node:path';
import type { CommandMatcher, Wildcard, WordPattern } from '../../../decide/rule.ts';
import { withoutBraces } from '../../../text/without-braces.ts';
import { PatternError } from '../diagnostic.ts';
import { combinations, expandBraces } from './braces.ts';
import { splitAtCommas } from './spellings.ts';

const TOKEN = /\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"|(\s+)|([^\\'"\s]+)|./gs;
const OPERATOR = /[|;<>`]|&&|^&$|\$\(/;

/** The pattern names a pipeline, a list or a redirect, which no single command can match. */
export class CompoundPatternError extends PatternError {}

/** Splits at each `*`. A backslash makes the next character literal. */
export function parseWildcard(text: string): Wildcard {
  const pieces = [''];
  for (const [token, escaped] of text.matchAll(/\\([\\*{}])|\*+|[^\\*]+|\\/gs)) {
    if (token[0] === '*') pieces.push('');
    else pieces[pieces.length - 1] += escaped ?? token;
  }
  return pieces.length === 1 ? (pieces[0] ?? '') : pieces;
}

/** Spells an argument so that, as one word of a command pattern, it matches itself and nothing else. */
export function literalWord(word: string): string {
  return /^[\w@%+=:,./^-]+$/.test(word) ? word : `"${word.replace(/["\\*]/g, '\\$&')}"`;
}

/** The alternatives for each word. Quotes hold a word together; a star inside them is still a wildcard. */
function wordsOf(pattern: string): WordPattern[][] {
  const words: WordPattern[][] = [];
  let word: string | undefined;
  let quoted = false;
  for (const [token, escaped, single, double, space, bare] of `${pattern.trim()} `.matchAll(TOKEN)) {
    if (space) {
      const spelled = (word ?? '').replace(/^(\$HOME|\$\{HOME\})(?=\/|$)/, '~');
      words.push(!quoted && /^\*+$/.test(spelled) ? [null] : expandBraces(spelled).map(parseWildcard));
      [word, quoted] = [undefined, false];
    } else if (bare) {
      if (OPERATOR.test(bare)) {
        const help = 'each command of a pipeline or list is judged alone, and a redirect by `read` or `write`';
        throw new CompoundPatternError(`\`${bare}\` joins commands, and a pattern matches one`, help);
      }
      word = (word ?? '') + bare;
    } else if (escaped !== undefined) {
      word = (word ?? '') + (/[\\*{}]/.test(escaped) ? token : escaped);
    } else {
      const inner = single ?? double?.replace(/\\(.)/gs, (pair, next) => (/["$`]/.test(next) ? next : pair));
      if (inner === undefined) throw new PatternError('a quote is not closed');
      word = (word ?? '') + inner.replace(/\\.|[{}]/gs, (found) => (found.length === 1 ? `\\${found}` : found));
      quoted = true;
    }
  }
  if (word !== undefined) throw new PatternError('the pattern ends in a backslash');
  return words;
}

/** `folder` is where a relative program path starts, below the project's root. */
export function parseCommandPattern(pattern: string, folder: string): CommandMatcher[] {
  // A command that was copied from a terminal or a README brings its prompt along.
  if (/^[$%#❯] +\S/.test(pattern)) return parseCommandPattern(pattern.replace(/^(?:[$%#❯] +)+/, ''), folder);
  if (/^[A-Z]\w*\(.*\)$/s.test(pattern)) {
    throw new PatternError("this is Claude Code's rule syntax", 'put it under `match`, not `command`');
  }
  if (/\S:\*$/.test(pattern) && !pattern.includes(' ')) {
    throw new PatternError('`:*` has no meaning after a program', `did you mean \`${pattern.slice(0, -2)} *\`?`);
  }
  const isAssignment = /^[A-Za-z_]\w*=/.test(pattern);
  return combinations(wordsOf(isAssignment ? `env ${pattern}` : pattern)).map(([program = null, ...words]) =>
    program === null
      ? { kind: 'command', program: ['', ''], words: [null, ...words] }
      : { kind: 'command', program: programName(program, folder), words },
  );
}

/** As effects name programs: a file in the project is `./path`, from the root. */
function programName(program: Wildcard, folder: string): Wildcard {
  const [first = '', ...rest] = [program].flat();
  const bare = first.replace(/^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?s?bin\/(?=[^/]+$)/, '');
  const isRelativePath = bare.includes('/') && !/^[/~]/.test(bare);
  const name = isRelativePath ? `./${posix.join(folder, bare)}`.replace(/^\.\/\.\//, './') : bare;
  return typeof program === 'string' ? name : [name, ...rest];
}

/** One entry of `flags`, which may list options or values: `--force,-f`, `--force|-f`, `--request={POST,PUT}`. */
export function parseFlags(entry: string): Wildcard[] {
  const options = /^[^=]+[,|]-/.test(entry) ? splitAtCommas(entry.replaceAll('|', ',')) : [entry];
  const listed = options.flatMap((option) => {
    const [, name, values] = /^([^=\s]+[= ])(\w+(?:\|\w+)+)$/.exec(option) ?? [];
    return values ? values.split('|').map((value) => name + value) : withoutBraces(option);
  });
  // A value may hold braces or a bar of its own, as a query does.
  return [...new Set([...options, ...listed])].map(parseFlag);
}

function parseFlag(flag: string): Wildcard {
  if (!/^-\S/.test(flag)) throw new PatternError(`\`${flag}\` is not an option`, 'an option starts with `-` or `--`');
  if (/^[^=\s]+,? +-/.test(flag))
    throw new PatternError('this is more than one option', 'write a list: `[--force, -f]`');
  return parseWildcard(flag.replace(/^([^=\s]+) +/, '$1='));
}
