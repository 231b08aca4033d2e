import { type Effect, UNKNOWN } from '../../core/effect.ts';
import type { Situation } from '../conditions.ts';
import { type Clause, fileUnder, type Matcher, type RuleIndex, type WordPattern } from '../rule.ts';
import { splitAssignments } from './command.ts';
import { needleOfName } from './name.ts';
import { DEFAULT_BRANCH } from './push.ts';
import { foldCase } from './regex.ts';
import { settingNeedles, settingOf } from './setting.ts';
import { firstPiece } from './wildcard.ts';

// Expressions, and patterns that start with a wildcard, have no whole word to be filed under, so thousands can share
// one key of the index. Such a key is split by trigrams: three letters or digits in a row that every match holds.

const keyOfTrigram = (trigram: string, key: string): string => `${trigram} in ${key}`;
const keyOfRest = (key: string): string => `rest of ${key}`;
/** It is there if some of the key's matchers are filed by their setting. */
const keyOfSetting = (key: string): string => `setting of ${key}`;

/** A matcher is filed by its setting only if more than this many share its own trigrams. */
const MOST_ALIKE = 100;

/**
 * The entries that replace a crowded key. Each matcher goes under its rarest trigram, or else with the rest. The key
 * itself keeps whatever an effect can match without holding its text, which an expression never does.
 */
export function splitByTrigrams(key: string, clauses: Clause[]): Map<string, Clause[]> {
  const entries = clauses.flatMap(({ rule, matchers }) => matchers.map((matcher) => ({ rule, matcher })));
  const own = rarestOfEach(entries.map(({ matcher }) => needlesOf(matcher)));
  const bySetting = rarestOfEach(
    entries.map(({ rule, matcher }, index) =>
      (own[index]?.uses ?? entries.length) > MOST_ALIKE ? settingNeedles(rule, matcher) : [],
    ),
  );

  const split = new Map<string, Clause[]>().set(key, []).set(keyOfRest(key), []);
  for (const [index, { rule, matcher }] of entries.entries()) {
    const isBySetting = (bySetting[index]?.uses ?? Infinity) < (own[index]?.uses ?? Infinity);
    const trigrams = (isBySetting ? bySetting : own)[index]?.trigrams;
    for (const trigram of new Set(trigrams)) fileUnder(split, keyOfTrigram(trigram, key), rule, matcher);
    if (isBySetting) split.set(keyOfSetting(key), []);
    if (!trigrams) fileUnder(split, keyOfRest(key), rule, matcher);
    if (!trigrams || isBySetting || matcher.kind !== 'regex') fileUnder(split, key, rule, matcher);
  }
  return split;
}

/**
 * An effect's keys, with each one that was split replaced by those of its parts that can hold a match. Without a
 * situation, the setting could be any.
 */
export function narrowedKeys(keys: string[], effect: Effect, index: RuleIndex, situation?: Situation): string[] {
  const narrowed: string[] = [];
  for (const key of keys) {
    if (!index.get(keyOfRest(key))) {
      narrowed.push(key);
      continue;
    }
    let text = textOf(effect, key);
    if (index.get(keyOfSetting(key))) text += ` ${situation ? settingOf(effect, situation) : UNKNOWN}`;
    narrowed.push(text.includes(UNKNOWN) || standsForMore(effect) ? key : keyOfRest(key));
    for (const trigram of trigramsOf(text)) narrowed.push(keyOfTrigram(trigram, key));
  }
  return narrowed;
}

function trigramsOf(text: string): string[] {
  const trigrams = new Set<string>();
  for (const word of foldCase(text).match(/\w{3,}/g) ?? []) {
    for (let end = 3; end <= word.length; end++) trigrams.add(word.slice(end - 3, end));
  }
  return [...trigrams];
}

/** The trigrams that a matcher is filed under, and how often the others' needles hold them. */
interface Filing {
  trigrams: string[];
  uses: number;
}

function rarestOfEach(needles: string[][][]): (Filing | undefined)[] {
  const uses = new Map<string, number>();
  const counted = (needle: string): string[] => {
    const trigrams = trigramsOf(needle);
    for (const each of trigrams) uses.set(each, (uses.get(each) ?? 0) + 1);
    return trigrams;
  };
  return needles
    .map((lists) => lists.map((list) => list.map(counted)))
    .map((lists) => rarest(lists, (trigram) => uses.get(trigram) ?? 0));
}

/** A trigram of each needle in one of the lists; undefined if every list has a needle without any. */
function rarest(lists: string[][][], usesOf: (trigram: string) => number): Filing | undefined {
  let best: Filing | undefined;
  for (const needles of lists) {
    if (needles.length === 0 || needles.some((trigrams) => trigrams.length === 0)) continue;
    const trigrams = needles.map((all) => all.reduce((least, each) => (usesOf(each) < usesOf(least) ? each : least)));
    const uses = trigrams.reduce((sum, each) => sum + usesOf(each), 0);
    if (!best || uses < best.uses) best = { trigrams, uses };
  }
  return best;
}

/** An effect that the matcher matches holds every trigram of one needle from each list. */
function needlesOf(matcher: Matcher): string[][] {
  switch (matcher.kind) {
    case 'regex':
      return matcher.needles ?? [];
    case 'command': {
      // A variable may come from the session, and not from the command, so it is a part of the setting.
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

function textOf(effect: Effect, key: string): string {
  switch (effect.kind) {
    case 'run': {
      const { name, program, args, words, operands, flags, caseless, push } = effect;
      const branches = key === 'push' ? (push?.branches ?? []) : [];
      return [name, program].concat(args, words, operands, flags, ...Object.values(caseless ?? {}), branches).join(' ');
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
