import { type Effect, UNKNOWN } from '../../core/effect.ts';
import { type Clause, fileUnder, type Matcher, type RuleIndex, type WordPattern } from '../rule.ts';
import { splitAssignments } from './command.ts';
import { DEFAULT_BRANCH } from './push.ts';
import { foldCase } from './regex.ts';
import { firstPiece } from './wildcard.ts';

// Expressions, and patterns that start with a wildcard, have no whole word to be filed under, so thousands can share
// one key of the index. Such a key is split by trigrams: three letters or digits in a row that every match holds.

const keyOfTrigram = (trigram: string, key: string): string => `${trigram} in ${key}`;
const keyOfRest = (key: string): string => `rest of ${key}`;

/**
 * The entries that replace a crowded key. Each matcher goes under its rarest trigram, or else with the rest. The key
 * itself keeps whatever an effect can match without holding its text, which an expression never does.
 */
export function splitByTrigrams(key: string, clauses: Clause[]): Map<string, Clause[]> {
  const entries = clauses.flatMap(({ rule, matchers }) =>
    matchers.map((matcher) => ({ rule, matcher, needles: needlesOf(matcher).map((list) => list.map(trigramsOf)) })),
  );
  const uses = new Map<string, number>();
  for (const { needles } of entries) for (const each of needles.flat(2)) uses.set(each, (uses.get(each) ?? 0) + 1);

  const split = new Map<string, Clause[]>().set(key, []).set(keyOfRest(key), []);
  for (const { rule, matcher, needles } of entries) {
    const trigrams = rarest(needles, (trigram) => uses.get(trigram) ?? 0);
    for (const trigram of new Set(trigrams)) fileUnder(split, keyOfTrigram(trigram, key), rule, matcher);
    if (!trigrams) fileUnder(split, keyOfRest(key), rule, matcher);
    if (!trigrams || matcher.kind !== 'regex') fileUnder(split, key, rule, matcher);
  }
  return split;
}

/** An effect's keys, with each one that was split replaced by those of its parts that can hold a match. */
export function narrowedKeys(keys: string[], effect: Effect, index: RuleIndex): string[] {
  if (!keys.some((key) => index.get(keyOfRest(key)))) return keys;
  const text = textOf(effect);
  const trigrams = trigramsOf(text);
  const isSpelledOut = !text.includes(UNKNOWN) && !standsForMore(effect);
  return keys.flatMap((key) =>
    index.get(keyOfRest(key))
      ? [isSpelledOut ? keyOfRest(key) : key, ...trigrams.map((trigram) => keyOfTrigram(trigram, key))]
      : key,
  );
}

function trigramsOf(text: string): string[] {
  const trigrams = new Set<string>();
  for (const word of foldCase(text).match(/\w{3,}/g) ?? []) {
    for (let end = 3; end <= word.length; end++) trigrams.add(word.slice(end - 3, end));
  }
  return [...trigrams];
}

/** A trigram of each needle in one of the lists; undefined if every list has a needle without any. */
function rarest(lists: string[][][], usesOf: (trigram: string) => number): string[] | undefined {
  let best: { trigrams: string[]; uses: number } | undefined;
  for (const needles of lists) {
    if (needles.length === 0 || needles.some((trigrams) => trigrams.length === 0)) continue;
    const trigrams = needles.map((all) => all.reduce((least, each) => (usesOf(each) < usesOf(least) ? each : least)));
    const uses = trigrams.reduce((sum, each) => sum + usesOf(each), 0);
    if (!best || uses < best.uses) best = { trigrams, uses };
  }
  return best?.trigrams;
}

/** An effect that the matcher matches holds every trigram of one needle from each list. */
function needlesOf(matcher: Matcher): string[][] {
  switch (matcher.kind) {
    case 'regex':
      return matcher.needles ?? [];
    case 'command': {
      // A variable may come from the session, and not from the command.
      if (splitAssignments(matcher)) return [];
      const { program, words, flags = [] } = matcher;
      const name = typeof program === 'string' ? '' : needleOfWord(program);
      return [[[name, ...words.map(needleOfWord)].join(' ')], flags.map(needleOfWord)];
    }
    case 'path': {
      const literal = `${matcher.prefix} ${matcher.needle ?? ''}`;
      // A file system may compose a letter with the accent that follows it.
      return /[^ -~]/.test(literal) ? [] : [[literal]];
    }
    case 'push':
      return [matcher.branches.map((branch) => (branch === DEFAULT_BRANCH ? '' : needleOfName(branch)))];
    case 'domain':
      return [[needleOfName(matcher.host)]];
    case 'tool':
      return [[needleOfName(matcher.name)]];
  }
}

/** Short options may be bundled in any order, and no command spells afk's own. */
function needleOfWord(word: WordPattern): string {
  return word === null || /^-(?!-)|^--afk-/.test(firstPiece(word)) ? '' : [word].flat().join('*');
}

function needleOfName(glob: string): string {
  return /[[{\\]/.test(glob) ? '' : glob;
}

function textOf(effect: Effect): string {
  switch (effect.kind) {
    case 'run': {
      const { name, program, args, words, operands, flags, caseless = {}, push } = effect;
      return [name, program, args, words, operands, flags, ...Object.values(caseless), push?.branches].flat().join(' ');
    }
    case 'fetch':
      return effect.host;
    case 'tool':
      return effect.tool;
    case 'opaque':
      return '';
    default:
      return `${effect.path} ${effect.realPath}`;
  }
}

/** A whole folder stands for the files in it, and an unknown option for any. */
function standsForMore(effect: Effect): boolean {
  return effect.kind === 'run' ? effect.unknownFlags : 'recursive' in effect && effect.recursive;
}
