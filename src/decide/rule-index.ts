import { type Effect, type FileEffect, type RunEffect, UNKNOWN } from '../core/effect.ts';
import { isWritten, isWrittenRestriction } from '../core/verdict.ts';
import { lastSegment, pathBelow } from '../effects/paths.ts';
import type { Situation } from './conditions.ts';
import { isOption, splitAssignments } from './match/command.ts';
import { isLiteralName } from './match/name.ts';
import { narrowedKeys, splitByTrigrams } from './match/trigrams.ts';
import { firstPiece } from './match/wildcard.ts';
import type { Places, Policy } from './policy.ts';
import {
  type Clause,
  type CommandMatcher,
  fileUnder,
  type Matcher,
  type PathMatcher,
  type Rule,
  type RuleIndex,
} from './rule.ts';

/** A program with no more patterns than this has them all under one key, since every key slows the compiling. */
const FEW_PATTERNS = 32;

/** The keys that are not looked up by an effect's own text, so that splitting them would gain nothing. */
const READ_WHOLE = /\?$|^(?:above|content) |^search$/;

// These keys hold no rules. That one is missing spares each effect a search for what is not there.
const HAS_SPLIT_KEYS = 'split';
/** A rule asks whether a write is recoverable. */
export const ASKS_STATE = 'state';
/** Some of a program's patterns are filed under their words. */
const keyOfWords = (programKey: string): string => `words of ${programKey}`;

export function indexRules(rules: Rule[]): Map<string, Clause[]> {
  const index = new Map<string, Clause[]>();
  const patternCounts = countPatterns(rules);
  for (const { matchers, ...rule } of rules) {
    const [restricts, isForSearches] = [rule.label.action !== 'allow', isWrittenRestriction(rule.label)];
    for (const matcher of matchers) {
      const program = matcher.kind === 'command' && matcher.program !== 'env' ? matcher.program : undefined;
      if (typeof program === 'string' && (patternCounts.get(program) ?? 0) <= FEW_PATTERNS) {
        fileUnder(index, keyOfProgram(program), rule, matcher);
        continue;
      }
      for (const each of matcher.kind === 'command' ? spellingsOf(matcher) : []) {
        if (typeof each.program === 'string') index.set(keyOfWords(keyOfProgram(each.program)), []);
      }
      for (const key of keysOfMatcher(matcher, restricts)) fileUnder(index, key, rule, matcher);
      for (const key of keysOfContent(matcher, isForSearches)) fileUnder(index, key, rule, matcher);
    }
    for (const matcher of rule.except ?? []) {
      for (const key of keysOfContent(matcher, false)) fileUnder(index, key, rule, matcher);
    }
    if (matchers.some(asksState) || rule.except?.some(asksState)) index.set(ASKS_STATE, []);
  }
  splitCrowdedKeys(index);
  return index;
}

export function asksState(matcher: Matcher): boolean {
  return matcher.kind === 'path' && matcher.access === 'write' && matcher.recoverable !== undefined;
}

/** Presets and the guard do not count, so that a usual policy has no key to split. */
function splitCrowdedKeys(index: Map<string, Clause[]>): void {
  const written = (count: number, { rule: { label }, matchers }: Clause): number =>
    isWritten(label) ? count + matchers.length : count;
  for (const key of [...index.keys()]) {
    const clauses = index.get(key) ?? [];
    if (clauses.reduce(written, 0) <= FEW_PATTERNS || READ_WHOLE.test(key)) continue;
    for (const [part, own] of splitByTrigrams(key, clauses)) index.set(part, own);
    index.set(HAS_SPLIT_KEYS, []);
  }
}

function countPatterns(rules: Rule[]): Map<unknown, number> {
  const counts = new Map<unknown, number>();
  for (const { matchers } of rules) {
    for (const matcher of matchers) {
      if (matcher.kind === 'command') counts.set(matcher.program, (counts.get(matcher.program) ?? 0) + 1);
    }
  }
  return counts;
}

function keyOfProgram(program: string): string {
  return `run ${lastSegment(program).toLowerCase()}`;
}

/** A program with a wildcard, such as `Set-Net*`, is filed under its first two letters. */
function keyOfStart(program: string): string {
  return `run* ${program.toLowerCase().slice(0, 2)}`;
}

/** No effect has these keys. They tell `withContents` what to look for. */
function keysOfContent(matcher: Matcher, isForSearches: boolean): string[] {
  if (matcher.kind !== 'path') return [];
  if (matcher.content) return [`content ${matcher.access}`];
  return isForSearches && matcher.access === 'read' ? ['search'] : [];
}

function keysOfMatcher(matcher: Matcher, restricts: boolean): string[] {
  switch (matcher.kind) {
    case 'command':
      return spellingsOf(matcher).flatMap((each) => keysOfCommand(each, restricts));
    case 'regex':
      return ['run'];
    case 'push':
      return ['push'];
    case 'path':
      return keysOfPath(matcher, restricts);
    case 'tool':
      return [`tool ${[matcher.name, serverOf(matcher.name), ''].find(isLiteralName)}`];
    case 'domain':
      if (!isLiteralName(matcher.host)) return ['fetch'];
      return restricts ? [`fetch ${matcher.host}`, 'fetch?'] : [`fetch ${matcher.host}`];
  }
}

/** A pattern that sets variables matches an `env` command, and also the command that gets them. */
function spellingsOf(matcher: CommandMatcher): CommandMatcher[] {
  const prefixed = splitAssignments(matcher);
  return prefixed ? [matcher, prefixed.command] : [matcher];
}

function keysOfCommand({ program, words }: CommandMatcher, restricts: boolean): string[] {
  if (typeof program !== 'string')
    return [/^[\w./-]{2}/.test(firstPiece(program)) ? keyOfStart(firstPiece(program)) : 'run'];
  const key = keyOfProgram(program);
  // What follows an option may be its value, which a command can spell `--name=value`.
  const word = words.findLast(
    (word, index) => typeof word === 'string' && canBeKey(word) && !isOption(words[index - 1]),
  );
  if (word === undefined) return [key];
  const withWord = `${key} ${String(word).toLowerCase()}`;
  return restricts ? [withWord, `${key}?`] : [withWord];
}

/** An option has many spellings, `~` is expanded, and looking up a whole commit message would only take time. */
function canBeKey(word: string): boolean {
  return word[0] !== '-' && word[0] !== '~' && !word.includes('\\') && word.length <= 40;
}

function keysOfPath({ access, anchor, prefix, content }: PathMatcher, restricts: boolean): string[] {
  if (access === 'commit') return ['commit'];
  if (content) return [access === 'read' ? 'read' : 'change'];
  const segments = segmentsOf(prefix).filter((segment) => segment !== '..');
  const last = segments.pop();
  if (!last) return [access === 'read' ? 'read' : 'change'];
  if (!restricts || anchor === 'anywhere') return [`path ${last}`];
  return [`path ${last}`, 'above?', ...new Set(segments.map((segment) => `above ${segment}`))];
}

/** `mcp__db__` for `mcp__db__query`; empty for other tools. */
function serverOf(tool: string): string {
  const end = tool.startsWith('mcp__') ? tool.indexOf('__', 'mcp__'.length) : -1;
  return end < 0 ? '' : tool.slice(0, end + 2);
}

function asKey(path: string): string {
  return (/[^ -~]/.test(path) ? path.normalize() : path).toLowerCase();
}

export function segmentsOf(path: string): string[] {
  return asKey(path).split('/');
}

/** The keys under which a rule that matches this effect can be filed. */
export function keysOfEffect(effect: Effect, policy: Policy, situation?: Situation): string[] {
  const keys = wholeKeysOf(effect, policy);
  return policy.index.get(HAS_SPLIT_KEYS) ? narrowedKeys(keys, effect, policy.index, situation) : keys;
}

/** Those of a single file's keys that its folder may lack. */
export function keysOfName(effect: FileEffect, policy: Policy): string[] {
  if (policy.index.get(HAS_SPLIT_KEYS)) return keysOfEffect(effect, policy);
  return [`path ${asKey(lastSegment(effect.path))}`];
}

function wholeKeysOf(effect: Effect, policy: Policy): string[] {
  switch (effect.kind) {
    case 'run':
      return keysOfRun(effect, policy.index);
    case 'fetch':
      return ['fetch', effect.host.includes(UNKNOWN) ? 'fetch?' : `fetch ${effect.host}`];
    case 'tool':
      return keysOfTool(effect.tool.toLowerCase());
    case 'opaque':
      return [];
    default:
      return keysOfFile(effect, policy);
  }
}

function keysOfTool(tool: string): string[] {
  const server = serverOf(tool);
  return server ? [`tool ${tool}`, `tool ${server}`, 'tool '] : [`tool ${tool}`, 'tool '];
}

function keysOfRun(run: RunEffect, index: RuleIndex): string[] {
  const { program, name, push, caseless } = run;
  const keys = push ? ['push', 'run'] : ['run'];
  const names = name === program && !caseless ? [name] : [program, name, ...(caseless?.names ?? [])];
  for (const each of names) addOnce(keys, keyOfStart(each));
  for (const each of names) {
    const key = keyOfProgram(each);
    if (addOnce(keys, key) && index.get(keyOfWords(key))) addKeysOfWords(keys, key, run);
  }
  return keys;
}

function addOnce(keys: string[], key: string): boolean {
  return !keys.includes(key) && keys.push(key) > 0;
}

function addKeysOfWords(keys: string[], key: string, { args, operands, caseless }: RunEffect): void {
  if (args.some((word) => word.includes(UNKNOWN))) keys.push(`${key}?`);
  for (const word of new Set(args.concat(operands, caseless?.args ?? [], caseless?.operands ?? []))) {
    if (canBeKey(word)) keys.push(`${key} ${word.toLowerCase()}`);
  }
}

function keysOfFile(effect: FileEffect, places: Places): string[] {
  if (effect.kind === 'commit') return ['commit'];
  if (effect.searched && effect.path.includes(UNKNOWN)) return ['read', 'search'];
  const keys = [effect.kind === 'read' ? 'read' : 'change'];
  for (const path of effect.path === effect.realPath ? [effect.path] : [effect.path, effect.realPath]) {
    const segments = segmentsOf(path);
    for (const segment of segments) keys.push(`path ${segment}`);
    if (!effect.recursive) continue;
    const holdsAnchor = (anchor: string): boolean => pathBelow(path.toLowerCase(), anchor.toLowerCase()) !== undefined;
    const isProjectSearch = effect.kind === 'read' && places.anchors.root.includes(path);
    if (!isProjectSearch && Object.values(places.anchors).some((spellings) => spellings.some(holdsAnchor)))
      keys.push('above?');
    else keys.push(`above ${segments.at(-1)}`);
  }
  return keys;
}
