import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { lastSegment } from '../../effects/paths.ts';
import { rememberedFor } from '../../text/remembered.ts';
import {
  bestMatch,
  both,
  type CommandMatcher,
  type Match,
  type Matcher,
  type Reach,
  type Wildcard,
  type WordPattern,
} from '../rule.ts';
import { couldMatch, firstPiece, matchesWildcard } from './wildcard.ts';

/** Options that start so say what afk has found out about a command. A command cannot claim one by passing it. */
const TRAIT = '--afk-';

const ASSIGNMENT = /^([A-Za-z_]\w*)=/;

interface Prefixed {
  variables: [name: string, value: Wildcard][];
  command: CommandMatcher;
}

/** The two halves of a pattern such as `AWS_PROFILE=prod aws *`, which is stored as an `env` command. */
export function splitAssignments(matcher: CommandMatcher): Prefixed | undefined {
  if (matcher.program !== 'env') return undefined;
  const variables: Prefixed['variables'] = [];
  for (const [index, word] of matcher.words.entries()) {
    const [prefix, name] = (word && ASSIGNMENT.exec(firstPiece(word))) || [];
    if (word && prefix && name) {
      const value = firstPiece(word).slice(prefix.length);
      variables.push([name, typeof word === 'string' ? value : word.with(0, value)]);
      continue;
    }
    if (index === 0) return undefined;
    // Effects name a file of the project as `./path`.
    const program = typeof word === 'string' && /^[^./~].*\//.test(word) ? `./${word}` : (word ?? ['', '']);
    return { variables, command: { ...matcher, program, words: matcher.words.slice(word ? index + 1 : index) } };
  }
  return undefined;
}

/** The variables to which patterns give a value. `PATH=* *` is about setting one at all, so it gives none. */
export function valuedVariables(matchers: Matcher[]): string[] {
  const names: string[] = [];
  for (const matcher of matchers) {
    if (matcher.kind !== 'command') continue;
    for (const [name, value] of splitAssignments(matcher)?.variables ?? []) {
      if ([...value].some(Boolean)) names.push(name);
    }
  }
  return names;
}

export function matchCommand(matcher: CommandMatcher, run: RunEffect, reach: Reach, home: string): Match {
  const asSpelled = matchProgram(matcher, run, reach, home);
  const prefixed = asSpelled === 'yes' ? undefined : splitAssignments(matcher);
  if (!prefixed) return asSpelled;
  const match = prefixed.variables.reduce(
    (found: Match, [name, value]) => both(found, matchVariable(name, withHome(value, home) ?? value, run)),
    matchProgram(prefixed.command, run, reach, home),
  );
  return match === 'no' || (match === 'maybe' && reach === 'narrow') ? asSpelled : match;
}

function matchVariable(name: string, value: Wildcard, { environment, unexported }: RunEffect): Match {
  if (Object.hasOwn(environment, name)) return couldMatch(value, environment[name] ?? '');
  return Object.hasOwn(unexported, name) ? both('maybe', couldMatch(value, unexported[name] ?? '')) : 'no';
}

function matchProgram(matcher: CommandMatcher, run: RunEffect, reach: Reach, home: string): Match {
  const asSpelled = matchSpelling(matcher, run, reach, home);
  if (!run.caseless || asSpelled === 'yes') return asSpelled;
  const lowered = loweredMatcher(matcher);
  const caseless = bestMatch(caselessRuns(run), (each) => matchSpelling(lowered, each, reach, home.toLowerCase()));
  return caseless === 'no' ? asSpelled : caseless;
}

const loweredMatcher = rememberedFor(
  (matcher: CommandMatcher): CommandMatcher => ({
    ...matcher,
    program: inLowerCase(matcher.program),
    words: matcher.words.map((word) => word && inLowerCase(word)),
    flags: matcher.flags?.map(inLowerCase),
  }),
);

const caselessRuns = rememberedFor((run: RunEffect): RunEffect[] => {
  if (!run.caseless) return [];
  const { names, args, operands, flags } = run.caseless;
  return names.map((name) => ({ ...run, program: name, name, args, words: args, operands, flags }));
});

function inLowerCase(word: Wildcard): Wildcard {
  const lower = (piece: string): string => piece.toLowerCase().replaceAll('\\', '/');
  return typeof word === 'string' ? lower(word) : word.map(lower);
}

function matchSpelling(matcher: CommandMatcher, run: RunEffect, reach: Reach, home: string): Match {
  const { program, words, flags } = matcher;
  if (!namesProgram(program, run, reach)) return 'no';
  const flagged = flags ? matchFlags(flags, run, reach) : 'yes';
  if (flagged === 'no' || (words[0] === null && lacksPiece(run, words[1]))) return 'no';
  const pattern = words.some(startsAtHome) ? words.map((word) => withHome(word, home)) : words;
  if (reach === 'narrow') return matchesNarrowly(matcher, pattern, run) ? 'yes' : 'no';
  if (inOrder(pattern, run) || matchesWords(pattern, run.args)) return flagged;
  return both(flagged, inAnyOrder(pattern, run));
}

/** A deny or an ask holds for the program by any path. */
function namesProgram(program: Wildcard, run: RunEffect, reach: Reach): boolean {
  const byName = matchesWildcard(program, run.name);
  if (reach === 'broad')
    return byName || matchesWildcard(typeof program === 'string' ? lastSegment(program) : program, run.program);
  if (!byName || !run.name.includes('/')) return byName;
  // `git*` must not let `git/../x` or `./git` pass for a program on PATH.
  return firstPiece(program).includes('/') || (firstPiece(program) === '' && program.length === 2);
}

const allWordsOf = rememberedFor(({ words, args, operands }: RunEffect) => `${words} ${args} ${operands}`);

/** Refuses most patterns such as `* deploy* *` at a glance. An option or a `~` has other spellings, so it is not tried. */
function lacksPiece(run: RunEffect, word: WordPattern | undefined): boolean {
  const piece = word && (firstPiece(word) || word[1]);
  if (!piece || piece[0] === '-' || piece[0] === '~') return false;
  const text = allWordsOf(run);
  return !text.includes(piece) && !text.includes(UNKNOWN);
}

function matchesNarrowly({ flags }: CommandMatcher, pattern: WordPattern[], run: RunEffect): boolean {
  if (inOrder(pattern, run) || (flags && matchesWords(pattern, run.operands))) return true;
  // A pattern may spell out a global option or an alias. A leading star may not swallow an option, and take its
  // value for the subcommand.
  return pattern[0] !== null && matchesWords(pattern, run.args);
}

function matchFlags(flags: Wildcard[], run: RunEffect, reach: Reach): Match {
  const isBundleGiven = (flag: Wildcard): boolean => typeof flag === 'string' && unbundled(flag, run).length > 1;
  if (reach === 'broad') return bestMatch(flags, (flag) => (isBundleGiven(flag) ? 'yes' : matchFlag(flag, run)));
  return flags.some((flag) => matchFlag(flag, run) === 'yes' && !isUndone(flag, flags, run)) ? 'yes' : 'no';
}

/** A later option can take an earlier one back: `-X GET -X DELETE`, `--dry-run --no-dry-run`. */
function isUndone(flag: Wildcard, accepted: Wildcard[], run: RunEffect): boolean {
  const [name = '', value] = firstPiece(flag).split('=');
  if (value === undefined) return run.flags.includes(name.replace(/^--/, '--no-')) && name.startsWith('--');
  const given = run.flags.filter((each) => each.startsWith(`${name}=`));
  return !given.every((each) => accepted.some((pattern) => matchesWildcard(pattern, each)));
}

function startsAtHome(word: WordPattern): word is Wildcard {
  return word !== null && (word === '~' || firstPiece(word).startsWith('~/'));
}

/** Arguments have had their `~` expanded by the shell. */
function withHome(word: WordPattern, home: string): WordPattern {
  if (!startsAtHome(word)) return word;
  return typeof word === 'string' ? home + word.slice(1) : word.with(0, home + firstPiece(word).slice(1));
}

export function isOption(word: WordPattern | undefined): word is Wildcard {
  if (!word) return false;
  return typeof word === 'string' ? word[0] === '-' && word !== '-' && word !== '--' : word[0]?.[0] === '-';
}

function matchFlag(flag: Wildcard, run: RunEffect): Match {
  if (typeof flag === 'string' && flag.startsWith(TRAIT)) {
    return hasTrait(run, flag.slice(TRAIT.length)) ? 'yes' : 'no';
  }
  const found = bestMatch(run.flags, (present) => couldMatch(flag, present));
  return found === 'no' && run.unknownFlags ? 'maybe' : found;
}

function hasTrait({ recoverable, plainCode, traits }: RunEffect, name: string): boolean | undefined {
  return name === 'recoverable' ? recoverable : name === 'plain' ? plainCode : traits?.some((trait) => trait === name);
}

function inOrder(pattern: WordPattern[], run: RunEffect): boolean {
  return matchesWords(pattern, run.words) || matchesShuffledOptions(pattern, run);
}

/** A star takes as few words as it can, and one more each time that the rest fails. */
function matchesWords(pattern: WordPattern[], words: readonly string[]): boolean {
  let next = 0;
  let star = -1;
  let resume = 0;
  for (let index = 0; index < words.length; ) {
    const expected = pattern[next];
    if (expected === null) {
      if (next === pattern.length - 1) return true;
      star = next++;
      resume = index;
    } else if (expected !== undefined && matchesWildcard(expected, words[index] ?? '')) {
      next++;
      index++;
    } else if (star < 0) return false;
    else {
      next = star + 1;
      index = ++resume;
    }
  }
  while (pattern[next] === null) next++;
  return next === pattern.length;
}

/** `-rf` is `-r` and `-f`, if the program reads it so. */
function unbundled(option: string, run: RunEffect): string[] {
  if (option.length < 3 || option[1] === '-') return [option];
  const letters = [...option.slice(1)].map((letter) => `-${letter}`);
  return letters.every((letter) => run.flags.includes(letter)) ? letters : [option];
}

/** Options that stand together may change places. They may not cross an operand: `node x.js --version` runs `x.js`. */
function matchesShuffledOptions(pattern: WordPattern[], run: RunEffect): boolean {
  if (run.flags.length < 2) return false;
  const start = pattern.findIndex(isOption);
  if (start < 0 || !isOption(run.words[start])) return false;
  const optionsAt = (words: readonly WordPattern[]): string[] => {
    const end = words.findIndex((word, index) => index >= start && !(typeof word === 'string' && isOption(word)));
    return words.slice(start, end < 0 ? undefined : end) as string[];
  };
  const [wanted, given] = [optionsAt(pattern), optionsAt(run.words)];
  const wantedSingly = wanted.flatMap((option) => unbundled(option, run));
  const givenSingly = given.flatMap((option) => unbundled(option, run));
  if (wanted.length === 0 || !wantedSingly.every((option) => givenSingly.includes(option))) return false;
  const takesMore = pattern[start + wanted.length] === null;
  if (!takesMore && !givenSingly.every((option) => wantedSingly.includes(option))) return false;
  return (
    matchesWords(pattern.slice(0, start), run.words.slice(0, start)) &&
    matchesWords(pattern.slice(start + wanted.length), run.words.slice(start + given.length))
  );
}

/** The pattern's options may stand anywhere, under any of their names; its other words match the operands. */
function inAnyOrder(pattern: WordPattern[], run: RunEffect): Match {
  const operands: WordPattern[] = [];
  let match: Match = 'yes';
  for (let index = 0; index < pattern.length && match !== 'no'; index++) {
    const word = pattern[index] ?? null;
    if (!isOption(word)) {
      if (word !== '--' || run.operands.includes('--')) operands.push(word);
      else if (!run.args.includes('--')) return 'no';
      continue;
    }
    const value = pattern[index + 1];
    const withValue = typeof word === 'string' && value && !isOption(value) ? matchValue(word, value, run) : 'no';
    if (withValue === 'no') {
      for (const flag of typeof word === 'string' ? unbundled(word, run) : [word])
        match = both(match, matchFlag(flag, run));
    } else {
      match = both(match, withValue);
      index++;
    }
  }
  if (match === 'no' || matchesWords(operands, run.operands)) return match;
  return couldComplete(operands, run.operands) ? 'maybe' : 'no';
}

function matchValue(option: string, value: Wildcard, run: RunEffect): Match {
  const name = `${option}=`;
  return bestMatch(run.flags, (flag) => (flag.startsWith(name) ? couldMatch(value, flag.slice(name.length)) : 'no'));
}

/** Whether some values of the unknown words would match. A wholly unknown word may stand for any number of words. */
function couldComplete(pattern: WordPattern[], words: readonly string[]): boolean {
  if (!words.some((word) => word.includes(UNKNOWN))) return false;
  // reached[n]: the words so far can match the first n words of the pattern.
  let reached = [true];
  for (const [index, expected] of pattern.entries()) reached.push(expected === null && reached[index] === true);
  for (const word of words) {
    const next = [word === UNKNOWN && reached[0] === true];
    for (const [index, expected] of pattern.entries()) {
      const stretches = expected === null || word === UNKNOWN;
      next.push(
        stretches
          ? Boolean(reached[index] || reached[index + 1] || next[index])
          : reached[index] === true && couldMatch(expected, word) !== 'no',
      );
    }
    reached = next;
  }
  return reached[pattern.length] === true;
}
