import { type Effect, type FileEffect, type RunEffect, UNKNOWN } from '../core/effect.ts';
import { pathBelow } from '../effects/paths.ts';
import { isOption, splitAssignments } from './match/command.ts';
import { stopsSearches } from './match/content.ts';
import { isLiteralName } from './match/name.ts';
import { narrowedKeys, splitByTrigrams } from './match/trigrams.ts';
import { firstPiece, lastSegment } from './match/wildcard.ts';
import type { Places, Policy } from './policy.ts';
import { type Clause, type CommandMatcher, fileUnder, type Matcher, type PathMatcher, type Rule } from './rule.ts';

/** A program with no more patterns than this has them all under one key, since every key slows the compiling. */
const FEW_PATTERNS = 32;

/** The keys that are not looked up by an effect's own text, so that splitting them would gain nothing. */
const READ_WHOLE = /\?$|^(?:above|content) |^search$/;
const HAS_SPLIT_KEYS = 'split';

export function indexRules(rules: Rule[]): Map<string, Clause[]> {
  const index = new Map<string, Clause[]>();
  const patternCounts = countPatterns(rules);
  for (const { matchers, ...rule } of rules) {
    const [restricts, isForSearches] = [rule.label.action !== 'allow', stopsSearches(rule)];
    for (const matcher of matchers) {
      const program = matcher.kind === 'command' && matcher.program !== 'env' ? matcher.program : undefined;
      if (typeof program === 'string' && (patternCounts.get(program) ?? 0) <= FEW_PATTERNS) {
        fileUnder(index, keyOfProgram(program), rule, matcher);
        continue;
      }
      for (const key of keysOfMatcher(matcher, restricts)) fileUnder(index, key, rule, matcher);
      for (const key of keysOfContent(matcher, isForSearches)) fileUnder(index, key, rule, matcher);
    }
    for (const matcher of rule.except ?? []) {
      for (const key of keysOfContent(matcher, false)) fileUnder(index, key, rule, matcher);
    }
  }
  splitCrowdedKeys(index);
  return index;
}

/** Presets and the guard do not count, so that a usual policy has no key to split. */
function splitCrowdedKeys(index: Map<string, Clause[]>): void {
  const written = (count: number, { rule: { label }, matchers }: Clause): number =>
    label.preset || label.layer === 'guard' ? count : count + matchers.length;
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
      return [matcher, splitAssignments(matcher)?.command].flatMap((each) =>
        each ? keysOfCommand(each, restricts) : [],
      );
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

export function segmentsOf(path: string): string[] {
  return (/[^ -~]/.test(path) ? path.normalize() : path).toLowerCase().split('/');
}

/** The keys under which a rule that matches this effect can be filed. */
export function keysOfEffect(effect: Effect, policy: Policy): string[] {
  const keys = wholeKeysOf(effect, policy);
  return policy.index.get(HAS_SPLIT_KEYS) ? narrowedKeys(keys, effect, policy.index) : keys;
}

function wholeKeysOf(effect: Effect, places: Places): string[] {
  switch (effect.kind) {
    case 'run':
      return keysOfRun(effect);
    case 'fetch':
      return ['fetch', effect.host.includes(UNKNOWN) ? 'fetch?' : `fetch ${effect.host}`];
    case 'tool':
      return keysOfTool(effect.tool.toLowerCase());
    case 'opaque':
      return [];
    default:
      return keysOfFile(effect, places);
  }
}

function keysOfTool(tool: string): string[] {
  const server = serverOf(tool);
  return server ? [`tool ${tool}`, `tool ${server}`, 'tool '] : [`tool ${tool}`, 'tool '];
}

function keysOfRun({ program, name, args, operands, push, caseless }: RunEffect): string[] {
  const keys = push ? ['push', 'run'] : ['run'];
  const words = new Set(args.concat(operands, caseless?.args ?? [], caseless?.operands ?? []).filter(canBeKey));
  const hasUnknown = args.some((word) => word.includes(UNKNOWN));
  keys.push(...new Set([program, name, ...(caseless?.names ?? [])].map(keyOfStart)));
  for (const each of new Set([program, lastSegment(name), ...(caseless?.names ?? [])])) {
    const key = `run ${each.toLowerCase()}`;
    keys.push(key);
    if (hasUnknown) keys.push(`${key}?`);
    for (const word of words) keys.push(`${key} ${word.toLowerCase()}`);
  }
  return keys;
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
