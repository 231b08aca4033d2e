import { posix } from 'node:path';
import type { Search } from '../../core/action.ts';
import { flagValues, hasFlag, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { ignorePattern } from '../../effects/git/ignore-patterns.ts';
import { orNothing } from '../../text/or-nothing.ts';
import { withoutBraces } from '../../text/without-braces.ts';
import { compileRegex } from '../match/name.ts';

const GREP = /^(?:[efgz]?grep)$/;
/** These skip hidden and ignored files of their own accord. */
const RIPGREP = /^(?:rg|ag|ack)$/;

const PRINTS_NO_TEXT = '-l -c -q --quiet --silent --files --files-without-match --count-matches'.split(' ');

/** RE2 is slow in JavaScript. In a longer text, every line counts as matching an expression. */
const LONGEST_MATCHED = 1_000_000;

/** The extensions of ripgrep's usual types. Any other type is taken to hold every file. */
const TYPES: Record<string, string> = {
  js: 'js,jsx,cjs,mjs,vue',
  ts: 'ts,tsx,cts,mts',
  typescript: 'ts,tsx,cts,mts',
  py: 'py,pyi',
  python: 'py,pyi',
  go: 'go',
  rust: 'rs',
  java: 'java,jsp,jspx,properties',
  kotlin: 'kt,kts',
  swift: 'swift',
  c: 'c,h',
  cpp: 'cpp,cc,cxx,h,hh,hpp,hxx',
  cs: 'cs',
  csharp: 'cs',
  php: 'php,phtml',
  ruby: 'rb,rake,gemspec,ru',
  css: 'css,scss',
  html: 'htm,html,ejs',
  md: 'md,mdx,markdown',
  markdown: 'md,mdx,markdown',
  json: 'json,sarif',
  toml: 'toml',
  yaml: 'yaml,yml',
  sql: 'sql,psql',
};

function globOfType(type: string): string {
  return Object.hasOwn(TYPES, type) ? `*.{${TYPES[type]}}` : '*';
}

/** In a basic expression, these characters are operators only after a backslash. */
function extended(basic: string): string {
  return basic.replace(/\[\^?\]?[^\]]*\]|\\.|[|+?(){}]/gs, (found) =>
    /^\\[|+?(){}]$/.test(found) ? found.slice(1) : found.length === 1 ? `\\${found}` : found,
  );
}

/** What a command searches for, and where. `grepSkipsIgnored`: the agent's shell has a `grep` that does. */
export function searchOf(run: RunEffect, grepSkipsIgnored = false): Search | undefined {
  const { program, operands } = run;
  if (program === 'git') return operands[0] === 'grep' ? gitSearchOf(run) : undefined;
  const isGrep = GREP.test(program);
  if (!isGrep && !RIPGREP.test(program)) return undefined;
  const has = (...names: string[]): boolean => hasFlag(run, ...names);
  const given = has('-f') ? [UNKNOWN] : has('-e') ? flagValues(run, '-e') : operands.slice(0, 1);
  const isFixed = program === 'fgrep' || has('-F', '--fixed-strings');
  const isBasic = isGrep && program !== 'egrep' && !has('-E', '-P', '--extended-regexp', '--perl-regexp');
  const patterns = given
    .flatMap((text) => text.split('\n'))
    .map((text) => (isFixed ? text.replace(/[^\w\s\0]/g, '\\$&') : isBasic ? extended(text) : text));
  const bareCounts = run.args.flatMap((arg) => /^-(\d+)$/.exec(arg)?.[1] ?? []);
  const context = (name: string): number => Math.max(0, ...[...flagValues(run, name, '-C'), ...bareCounts].map(Number));
  const unrestricted = run.args.join(' ').match(/(?<=(?:^| )-[a-zA-Z]*)u|--unrestricted/g)?.length ?? 0;
  const isTyped = /^(?:\w+=\S* +)*\\?grep\s/.test(run.part) && !run.cause;
  // What `xargs` adds are the names of files.
  const mayHaveOtherOptions = run.unknownFlags && run.cause?.program !== 'xargs';
  const printsAll = has('--passthru', '--multiline', '--null-data', isGrep ? '-z' : '-U') || mayHaveOtherOptions;
  const globs = isGrep
    ? [
        ...flagValues(run, '--include'),
        ...flagValues(run, '--exclude').map((glob) => `!${glob}`),
        ...flagValues(run, '--exclude-dir').map((glob) => `!${glob.replace(/^\.\/|\/$/g, '')}/`),
      ]
    : flagValues(run, '-g');
  return {
    patterns: printsAll ? undefined : patterns,
    ignoresCase: has('-i', '--ignore-case') || (!isGrep && (has('-S', '--smart-case') || program === 'ag')),
    wholeWords: has('-w', '--word-regexp'),
    inverts: has('-v', '--invert-match'),
    before: context('-B'),
    after: context('-A'),
    prints: has(...PRINTS_NO_TEXT) || (isGrep && has('-L')) ? 'names' : has('-o') ? 'matches' : 'lines',
    globs,
    globsOverride: !isGrep,
    types: isGrep ? [] : flagValues(run, '-t'),
    skipsHidden: !isGrep && program !== 'ack' && !has('--hidden', '-.') && unrestricted < 2,
    skipsIgnored: isGrep
      ? grepSkipsIgnored && isTyped && !has('--no-ignore-files')
      : program !== 'ack' && unrestricted === 0 && !has('--no-ignore', '--no-ignore-vcs', '--skip-vcs-ignores'),
  };
}

/** `git grep` has grep's options, and some of its own. */
function gitSearchOf(run: RunEffect): Search {
  const has = (...names: string[]): boolean => hasFlag(run, ...names);
  // With a value, `-c` is git's own option. So is `-C` with a folder.
  const hasSetting = flagValues(run, '-c').length > 0;
  const flags = run.flags.filter((flag) => !/^-C=\D/.test(flag) && !(hasSetting && flag === '-c'));
  const search = searchOf({ ...run, program: 'grep', flags, operands: run.operands.slice(1) });
  return {
    ...search,
    ...(has('--not', '-W', '--function-context', '-p', '--show-function') && { patterns: undefined }),
    ...(has('--name-only', '--files-with-matches', '--count') && { prints: 'names' }),
    skipsIgnored: has('--no-index') ? has('--exclude-standard') : !has('--no-exclude-standard'),
    skipsUntracked: !has('--untracked', '--no-index'),
  };
}

/** What a search's options say of a path, relative to where it starts. An `included` file is searched even if ignored. */
export function pathFilter(search: Search): (path: string, isFolder: boolean) => 'skipped' | 'included' | undefined {
  const given = (search.globs ?? []).flatMap(withoutBraces);
  const globs = given
    .filter((glob) => !glob.includes(UNKNOWN))
    .map((glob) => ({
      excludes: glob[0] === '!',
      isOnFolders: glob.endsWith('/'),
      matches: ignorePattern(glob.replace(/^!/, '')),
    }));
  const types = (search.types ?? []).map(globOfType).flatMap(withoutBraces).map(ignorePattern);
  const isNarrowed = globs.length === given.length && globs.some(({ excludes }) => !excludes);
  return (path, isFolder) => {
    // grep's `--exclude` is about files alone.
    const last = globs.findLast(
      ({ matches, isOnFolders }) => matches(path, isFolder) && (search.globsOverride || isFolder === isOnFolders),
    );
    if (last?.excludes) return 'skipped';
    if (last && search.globsOverride) return 'included';
    if (!isFolder && ((isNarrowed && !last) || (types.length > 0 && !types.some((matches) => matches(path, false)))))
      return 'skipped';
    return search.skipsHidden && posix.basename(path)[0] === '.' && (isFolder || types.length === 0)
      ? 'skipped'
      : undefined;
  };
}

/** False only if the search surely prints nothing of this text. It needs no regular expression. */
export function mayFind({ patterns, inverts }: Search, text: string): boolean {
  if (!patterns || inverts || patterns.some((pattern) => /[\0\\()[\]{}*+?^$.]/.test(pattern))) return true;
  const lowered = text.toLowerCase();
  return patterns.some((pattern) => pattern.split('|').some((word) => lowered.includes(word.toLowerCase())));
}

/** The lines that a search prints. All of them, if its pattern cannot be followed. */
export function linesFound(search: Search, lines: string[]): string[] {
  const { patterns, ignoresCase, wholeWords, inverts, before = 0, after = 0, prints } = search;
  if (prints === 'names') return [];
  if (!patterns || patterns.join().includes(UNKNOWN) || Number.isNaN(before + after)) return lines;
  const candidates = lines.map((line) => mayFind(search, line));
  if (lines.reduce((sum, line, index) => sum + (candidates[index] ? line.length : 0), 0) > LONGEST_MATCHED)
    return lines;
  const source = patterns.map((pattern) => `(?:${pattern.replace(/\\[<>]/g, '\\b')})`).join('|');
  const bounded = wholeWords ? `(?:^|\\W)(?:${source})(?:\\W|$)` : source;
  const regex = orNothing(() => compileRegex(ignoresCase ? `(?i)${bounded}` : bounded));
  if (!regex) return lines;
  if (prints === 'matches' && !inverts) {
    return lines.flatMap((line) => {
      const pieces: string[] = [];
      for (const matcher = regex.matcher(line); matcher.find(); ) pieces.push(matcher.group() ?? '');
      return pieces;
    });
  }
  const shown = lines.map(() => false);
  for (const [index, line] of lines.entries()) {
    const matches = candidates[index] === true && regex.matcher(line).find();
    if (matches !== Boolean(inverts)) shown.fill(true, Math.max(0, index - before), index + after + 1);
  }
  return lines.filter((_, index) => shown[index]);
}
