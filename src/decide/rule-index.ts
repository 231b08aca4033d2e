import { type Effect, type FileEffect, type RunEffect, UNKNOWN } from '../effects/effect.ts';
import { pathBelow } from '../effects/paths.ts';
import { isOption } from './match-command.ts';
import { isLiteralName } from './match-name.ts';
import type { Places } from './policy.ts';
import type { CommandMatcher, Matcher, PathMatcher, Rule, RuleTerms } from './rule.ts';
import { lastSegment } from './wildcard.ts';

/** A rule with those of its matchers that are filed under one key. */
export interface Clause {
  rule: RuleTerms;
  matchers: Matcher[];
}

/**
 * Each matcher is filed under a literal word that every effect it matches must hold, so that the cost of a verdict
 * does not grow with the policy. Keys that end in `?` list every deny and ask of a kind, for effects with unknown parts.
 */
export interface RuleIndex {
  get(key: string): Clause[] | undefined;
}

export function indexRules(rules: Rule[]): Map<string, Clause[]> {
  const index = new Map<string, Clause[]>();
  for (const { matchers, ...rule } of rules) {
    for (const matcher of matchers) {
      for (const key of keysOfMatcher(matcher, rule.label.action !== 'allow')) {
        const clauses = index.get(key) ?? [];
        if (clauses.length === 0) index.set(key, clauses);
        const last = clauses.at(-1);
        if (last?.rule === rule) last.matchers.push(matcher);
        else clauses.push({ rule, matchers: [matcher] });
      }
    }
  }
  return index;
}

function keysOfMatcher(matcher: Matcher, restricts: boolean): string[] {
  switch (matcher.kind) {
    case 'command':
      return keysOfCommand(matcher, restricts);
    case 'regex':
      return ['run'];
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
  if (typeof program !== 'string') return ['run'];
  const key = `run ${lastSegment(program)}`;
  // What follows an option may be its value, which a command can spell `--name=value`.
  const word = words.findLast(
    (word, index) => typeof word === 'string' && !/^[-~]/.test(word) && !isOption(words[index - 1]),
  );
  if (word === undefined) return [key];
  return restricts ? [`${key} ${word}`, `${key}?`] : [`${key} ${word}`];
}

function keysOfPath({ anchor, prefix }: PathMatcher, restricts: boolean): string[] {
  const segments = segmentsOf(prefix).filter((segment) => segment !== '..');
  const last = segments.pop();
  if (!last) return ['path'];
  if (!restricts || anchor === 'anywhere') return [`path ${last}`];
  return [`path ${last}`, 'above?', ...new Set(segments.map((segment) => `above ${segment}`))];
}

/** `mcp__db__` for `mcp__db__query`; empty for other tools. */
function serverOf(tool: string): string {
  const end = tool.startsWith('mcp__') ? tool.indexOf('__', 'mcp__'.length) : -1;
  return end < 0 ? '' : tool.slice(0, end + 2);
}

function segmentsOf(path: string): string[] {
  return path.toLowerCase().normalize().split('/');
}

/** The keys under which a rule that matches this effect can be filed. */
export function keysOfEffect(effect: Effect, places: Places): Iterable<string> {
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

function keysOfTool(tool: string): Set<string> {
  return new Set([`tool ${tool}`, `tool ${serverOf(tool)}`, 'tool ']);
}

function keysOfRun(run: RunEffect): Set<string> {
  const keys = new Set(['run']);
  for (const program of new Set([run.program, lastSegment(run.name)])) {
    const key = `run ${program}`;
    keys.add(key);
    for (const word of run.args) keys.add(word.includes(UNKNOWN) ? `${key}?` : `${key} ${word}`);
    for (const word of run.operands) keys.add(`${key} ${word}`);
  }
  return keys;
}

function keysOfFile(effect: FileEffect, places: Places): Set<string> {
  const keys = new Set(['path']);
  for (const path of new Set([effect.path, effect.realPath])) {
    const segments = segmentsOf(path);
    for (const segment of segments) keys.add(`path ${segment}`);
    if (!effect.recursive) continue;
    const holdsAnchor = (anchor: string): boolean => pathBelow(path.toLowerCase(), anchor.toLowerCase()) !== undefined;
    const isProjectSearch = effect.kind === 'read' && places.anchors.root.includes(path);
    if (!isProjectSearch && Object.values(places.anchors).flat().some(holdsAnchor)) keys.add('above?');
    else keys.add(`above ${segments.at(-1)}`);
  }
  return keys;
}
