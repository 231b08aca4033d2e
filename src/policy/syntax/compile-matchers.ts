import { translateClaudeRule } from '../../agents/claude/permissions/rule-syntax.ts';
import { SECRET } from '../../decide/match/content.ts';
import { compileRegex } from '../../decide/match/name.ts';
import type { Matcher, PathMatcher, Wildcard } from '../../decide/rule.ts';
import { messageOf } from '../../user-error.ts';
import { type Fault, type KeyPath, PatternError } from './diagnostic.ts';
import { parseCommandPattern, parseFlags, parseWildcard } from './patterns/command-pattern.ts';
import { parseDomainPattern, parseNamePattern, parseToolPattern } from './patterns/name-pattern.ts';
import { parsePathPattern } from './patterns/path-pattern.ts';
import { regexNeedles } from './patterns/regex-needles.ts';
import { asSeen, listedPaths, listedValues, sameCommands } from './patterns/spellings.ts';
import type { MatcherSpec } from './schema.ts';

export const MATCHER_KEYS = [
  'command',
  'regex',
  'read',
  'write',
  'delete',
  'commit',
  'push',
  'domain',
  'tool',
  'match',
] as const;

const LONGEST_PATTERN = 4096;
const MOST_MATCHERS = 100_000;

/** The keys that narrow a rule, each with the keys that it narrows. */
const NARROWS = {
  flags: ['command'],
  input: ['tool'],
  exact_input: ['tool'],
  read_only: ['tool', 'domain'],
  recursive: ['read', 'write', 'delete', 'commit'],
  content: ['read', 'write', 'commit'],
  git: ['content'],
  recoverable: ['write', 'delete'],
  undoable: ['write', 'delete'],
} as const;

export const NARROWING_KEYS = Object.keys(NARROWS) as (keyof typeof NARROWS)[];

/** Shared by a file's rules, since braces let a small file stand for millions of patterns. */
export function matcherBudget(): { left: number } {
  return { left: MOST_MATCHERS };
}

export interface Compilation {
  budget?: { left: number };
  /** Where relative paths start, below the project's root. */
  folder: string;
  /** The matchers widen what is stopped: they are a deny's or an ask's, or an allow's `except`. */
  restricts: boolean;
  /** Only an allow's own paths are read strictly. */
  loosePaths: boolean;
  /** What a leading `/` means in Claude Code's syntax. */
  slash?: string;
  report(fault: Fault): void;
}

/** Parses each pattern of a list, and reports those that fail. */
export function eachPattern<T>(
  patterns: string[] | undefined,
  path: KeyPath,
  report: Compilation['report'],
  parse: (pattern: string) => T | T[],
): T[] {
  return (patterns ?? []).flatMap((pattern, index) => {
    try {
      if (pattern.length > LONGEST_PATTERN)
        throw new PatternError(`a pattern has at most ${LONGEST_PATTERN} characters`);
      if (/^[“”‘’„]|(^|\s)[–—]\w/.test(pattern)) {
        throw new PatternError('the pattern holds a typographic quote or dash', 'use straight quotes and hyphens');
      }
      return asSeen(pattern).flatMap(parse);
    } catch (error) {
      if (!(error instanceof PatternError)) throw error;
      report({ code: 'bad-pattern', path: [...path, index], message: error.message, help: error.help });
      return [];
    }
  });
}

export function compileMatchers(spec: MatcherSpec, path: KeyPath, compilation: Compilation): Matcher[] {
  const { folder, restricts, loosePaths, slash, budget = matcherBudget(), report } = compilation;
  checkShape(spec, path, report);
  const each = (key: (typeof MATCHER_KEYS)[number], parse: (pattern: string) => Matcher[]): Matcher[] =>
    eachPattern(spec[key], [...path, key], report, (pattern) => {
      if (budget.left < 0) return [];
      const matchers = parse(pattern);
      // A `match` has been counted as the matchers that it stands for.
      if (key === 'match') return matchers;
      budget.left -= matchers.length;
      if (budget.left < 0) throw new PatternError('the file has more than 100,000 patterns once braces are expanded');
      return matchers;
    });

  // What stops calls also takes the reading that was probably meant. For an allow, lint points it out.
  const readings = (pattern: string, meant: string | string[] = []): string[] => [
    ...new Set([pattern, restricts ? meant : []].flat()),
  ];
  const flags = spec.flags && eachPattern(spec.flags, [...path, 'flags'], report, parseFlags);
  const parseValue = (value: string): Wildcard[] => readings(value, listedValues(value)).map(parseWildcard);
  const input =
    spec.input &&
    Object.fromEntries(Object.entries(spec.input).map(([field, values]) => [field, values.flatMap(parseValue)]));
  const readOnly = spec.read_only === undefined ? {} : { readOnly: spec.read_only };
  const { recoverable, undoable } = spec;
  const state = { ...(recoverable !== undefined && { recoverable }), ...(undoable !== undefined && { undoable }) };
  const content =
    spec.content &&
    eachPattern(spec.content, [...path, 'content'], report, (source) =>
      /^secrets?$/i.test(source) ? SECRET : checkedRegex(source).source,
    );
  const narrowed = (matcher: PathMatcher): PathMatcher =>
    content && matcher.access !== 'delete' ? { ...matcher, content, ...(spec.git && { git: spec.git }) } : matcher;
  const branches = eachPattern(spec.push, [...path, 'push'], report, (name) =>
    parseNamePattern(name.replace(/^refs\/heads\//, '')),
  );
  return [
    ...each('command', (pattern) =>
      readings(pattern, sameCommands(pattern))
        .flatMap((text) => parseCommandPattern(text, folder))
        .map((matcher) => {
          if (!flags) return matcher;
          // `git push` with `--force` is meant to stop a forced push to anywhere.
          const isOpen = restricts && matcher.words.at(-1) !== null;
          return { ...matcher, words: isOpen ? [...matcher.words, null] : matcher.words, flags };
        }),
    ),
    ...each('regex', (source) => [checkedRegex(source)]),
    ...(['read', 'write', 'delete', 'commit'] as const).flatMap((access) =>
      each(access, (pattern) =>
        readings(pattern, listedPaths(pattern)).flatMap((text) =>
          parsePathPattern(text, { access, folder, loose: loosePaths, recursive: spec.recursive }).map((matcher) =>
            narrowed(access === 'read' || access === 'commit' ? matcher : { ...matcher, ...state }),
          ),
        ),
      ),
    ),
    // One push may update several branches, so an allow's patterns have to count together.
    ...(branches.length > 0 ? [{ kind: 'push', branches } as const] : []),
    ...each('domain', (pattern) => parseDomainPattern(pattern).map((host) => ({ kind: 'domain', host, ...readOnly }))),
    ...each('tool', (pattern) =>
      parseToolPattern(pattern).map((name) => ({
        kind: 'tool',
        name,
        ...readOnly,
        ...(input && { input }),
        ...(spec.exact_input && { exactInput: spec.exact_input }),
      })),
    ),
    ...each('match', (rule) => {
      const fail = ({ message, help }: Fault): never => {
        throw new PatternError(message, help);
      };
      return translateClaudeRule(rule, { restricts, slash }).flatMap((translated) =>
        compileMatchers(translated, [], { ...compilation, report: fail }),
      );
    }),
  ];
}

function checkShape(spec: MatcherSpec, path: KeyPath, report: Compilation['report']): void {
  if (!MATCHER_KEYS.some((key) => spec[key])) {
    report({ code: 'bad-rule', path, message: 'this matches nothing', help: `add one of ${MATCHER_KEYS.join(', ')}` });
    return;
  }
  for (const [key, narrowed] of Object.entries(NARROWS)) {
    if (key in spec && !narrowed.some((each) => spec[each])) {
      const message = `\`${key}\` narrows ${narrowed.map((each) => `\`${each}\``).join(' or ')}, and there is none`;
      report({ code: 'bad-rule', path: [...path, key], atKey: true, message });
    }
  }
}

function checkedRegex(source: string): Extract<Matcher, { kind: 'regex' }> {
  try {
    compileRegex(source);
    return { kind: 'regex', source, needles: regexNeedles(source) };
  } catch (error) {
    throw new PatternError(messageOf(error), 'this is RE2, which has no lookaround and no backreferences');
  }
}
