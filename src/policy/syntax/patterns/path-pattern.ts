import { posix } from 'node:path';
import type { PathMatcher } from '../../../decide/rule.ts';
import { PatternError } from '../diagnostic.ts';
import { expandBraces } from './braces.ts';

const MOST_GLOBSTARS = 20;

export interface PathOptions {
  access: PathMatcher['access'];
  /** Where a relative pattern starts, below the project's root. */
  folder: string;
  /** Read it as `.gitignore` would: with no slash it matches at any depth, and a match covers what is below it. */
  loose: boolean;
  recursive?: boolean;
}

const ANCHORS: [RegExp, PathMatcher['anchor']][] = [
  [/^(~|\$HOME|\$\{HOME\})(\/|$)/, 'home'],
  [/^\$TMPDIR(\/|$)/, 'temp'],
  [/^\/+/, 'absolute'],
];

/** Spells a path so that, in a pattern, it matches itself and nothing else. */
export function literalPath(path: string): string {
  return path.replace(/[\\*?[\]{}]/g, '\\$&');
}

export function parsePathPattern(pattern: string, options: PathOptions): PathMatcher[] {
  const drive = /^([a-z]):[\\/]/i.exec(pattern);
  const slashed = drive ? `/${drive[1]?.toLowerCase()}/${pattern.slice(3).replaceAll('\\', '/')}` : pattern;
  check(slashed);
  return expandBraces(slashed.replace(/(?<!\\)\{[^{}]*\}/g, (braces) => braces.replace(/, +/g, ','))).flatMap(
    (each) => {
      // In `app/[id]/page.tsx` the brackets are a folder's name more often than a character class.
      const literally = each.replace(/\\.|[[\]]/g, (found) => (found.length === 1 ? `\\${found}` : found));
      return [...new Set([each, literally])].map((spelling) => matcherOf(spelling, options));
    },
  );
}

function check(pattern: string): void {
  if (pattern.startsWith('!')) throw new PatternError('a path cannot be negated', 'put it under `except`');
  if (/\\\*\*|\\([^*?[\]{}]|$)/.test(pattern.replaceAll('\\\\', ''))) {
    throw new PatternError('a backslash only escapes a wildcard', 'separate folders with `/`');
  }
  if (/^(~[^/$]|\$(?!(HOME|\{HOME\}|TMPDIR)(\/|$))\{?[A-Z]|%\w+%)/.test(pattern)) {
    throw new PatternError(
      'variables and other users’ homes are not expanded',
      'start with `~/`, `/`, `./` or `$TMPDIR/`',
    );
  }
  if (pattern.split('**').length > MOST_GLOBSTARS + 1) {
    throw new PatternError(`the pattern has more than ${MOST_GLOBSTARS} \`**\``);
  }
}

function matcherOf(pattern: string, { access, folder, loose, recursive }: PathOptions): PathMatcher {
  const [start, given] = ANCHORS.find(([start]) => start.test(pattern)) ?? [];
  const undepthed = pattern.replace(/^(\*\*\/)+/, '').replace(/(\/\*\*|\/)$/, '');
  const anywhere =
    !given && loose && (pattern.startsWith('**/') || !/\/./.test(pattern)) && !/^(\.{1,2}|\*\*|)$/.test(undepthed);
  const anchor = anywhere ? 'anywhere' : (given ?? 'root');
  const relative = anywhere ? undepthed : pattern.replace(start ?? '', '');
  const segments = posix
    .join(anchor === 'root' ? literalPath(folder) : '', relative)
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.');

  const firstGlob = segments.findIndex((segment) => /[*?[]/.test(segment.replace(/\\./g, '')));
  const literals = firstGlob < 0 ? segments.length : anywhere ? 0 : firstGlob;
  const prefix = segments.slice(0, literals).join('/').replace(/\\(.)/g, '$1');
  const glob = segments.slice(literals).join('/');
  const [needle] = glob.split(/\\.|\[[^/]*\]|[*?/[]/).sort((a, b) => b.length - a.length);
  // `~`, `/*` and a folder that is named for `recursive` stand for those entries, not for all that they hold.
  const below = anywhere || (prefix !== '' && recursive !== true && (glob === '' || loose));
  return {
    kind: 'path',
    access,
    anchor,
    prefix,
    ...(glob && { glob }),
    ...(needle && { needle }),
    ...(below && { below }),
    ...(recursive !== undefined && { recursive }),
  };
}
