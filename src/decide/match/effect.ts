import { type Effect, type FetchEffect, type FileEffect, type ToolEffect, UNKNOWN } from '../../core/effect.ts';
import { carriesSecret } from '../../secrets/carries-secret.ts';
import type { Places } from '../policy.ts';
import {
  bestMatch,
  type Clause,
  type DomainMatcher,
  type Match,
  type Matcher,
  type PathMatcher,
  type Reach,
  type RuleTerms,
  type ToolMatcher,
  type Wildcard,
} from '../rule.ts';
import { matchCommand } from './command.ts';
import { holdsForSearched, matchContent } from './content.ts';
import { matchesName } from './name.ts';
import { couldMatchPath, matchesPath } from './path.ts';
import { matchPush } from './push.ts';
import { matchesRegex } from './regex.ts';
import { couldMatch, lowered, matchesWildcard } from './wildcard.ts';

export function isFileEffect(effect: Effect): effect is FileEffect {
  return effect.kind === 'read' || effect.kind === 'write' || effect.kind === 'delete' || effect.kind === 'commit';
}

/** Whether a rule's matchers, less its exceptions, match an effect. */
export function matchClause(clause: Clause, effect: Effect, places: Places): Match {
  const allows = clause.rule.label.action === 'allow';
  if (allows && effect.altered) return 'no';
  if (!isFileEffect(effect)) return matchAt(clause, effect, '', places);
  if (effect.searched && !holdsForSearched(clause)) return 'no';
  const { path, realPath } = effect;
  const match = matchAt(clause, effect, realPath, places);
  if (path === realPath) return match;
  // An allow needs the real path, and is void if either is excepted. A deny or an ask holds on either.
  if (allows) return isExcepted(clause.rule, effect, path, places) ? 'no' : match;
  return match === 'no' ? matchAt(clause, effect, path, places) : match;
}

function matchAt({ rule, matchers }: Clause, effect: Effect, path: string, places: Places): Match {
  const reach = rule.label.action === 'allow' ? 'narrow' : 'broad';
  const within = reach === 'narrow' ? (places.forAllows ?? places) : places;
  const match = bestMatch(matchers, (matcher) => matchOne(matcher, effect, path, reach, within));
  return match === 'no' || isExcepted(rule, effect, path, places) ? 'no' : match;
}

function isExcepted({ label, except, exceptBy }: RuleTerms, effect: Effect, path: string, places: Places): boolean {
  const reach = label.action === 'allow' ? 'broad' : 'narrow';
  const { cause } = effect;
  if (cause && exceptBy?.some((matcher) => matchCommand(matcher, cause, reach, places.home) !== 'no')) return true;
  // A preset's ask excepts what the presets allow, so it goes by the same places.
  const within = reach === 'narrow' && label.preset ? (places.forAllows ?? places) : places;
  return except?.some((matcher) => matchOne(matcher, effect, path, reach, within) !== 'no') ?? false;
}

function matchOne(matcher: Matcher, effect: Effect, path: string, reach: Reach, places: Places): Match {
  switch (matcher.kind) {
    case 'command':
      return effect.kind === 'run' ? matchCommand(matcher, effect, reach, places.home) : 'no';
    case 'regex':
      return effect.kind === 'run' && matchesRegex(matcher, effect, reach) ? 'yes' : 'no';
    case 'push':
      return effect.kind === 'run' && effect.push ? matchPush(matcher.branches, effect.push, reach) : 'no';
    case 'path':
      return isFileEffect(effect) ? matchFile(matcher, effect, path, reach, places) : 'no';
    case 'tool':
      return effect.kind === 'tool' && matchesTool(matcher, effect, reach) ? 'yes' : 'no';
    case 'domain':
      return effect.kind === 'fetch' ? matchFetch(matcher, effect, reach) : 'no';
  }
}

function matchFetch({ host, readOnly }: DomainMatcher, fetch: FetchEffect, reach: Reach): Match {
  if (readOnly !== undefined && readOnly !== (fetch.readOnly === true && !carriesSecret([fetch.url]))) return 'no';
  if (!fetch.host.includes(UNKNOWN)) return matchesName(host, fetch.host) ? 'yes' : 'no';
  return reach === 'broad' && couldMatch(host.split('*'), fetch.host) !== 'no' ? 'maybe' : 'no';
}

function matchFile(matcher: PathMatcher, effect: FileEffect, path: string, reach: Reach, places: Places): Match {
  const content = matchContent(matcher, effect);
  if (content === 'no' || (content === 'maybe' && reach === 'narrow')) return 'no';
  // It stands for files that could not be listed.
  const isAnyFile = (effect.kind === 'commit' || effect.searched) && path.includes(UNKNOWN);
  if (isAnyFile) return reach === 'broad' && matcher.access === effect.kind ? 'maybe' : 'no';
  if (matchesPath(matcher, effect, path, reach, places)) return content;
  return reach === 'broad' && couldMatchPath(matcher, effect, path, places) ? 'maybe' : 'no';
}

function matchesTool({ name, input = {}, exactInput, readOnly }: ToolMatcher, call: ToolEffect, reach: Reach): boolean {
  if (!matchesName(name, call.tool.toLowerCase())) return false;
  // A call that carries a secret sends it somewhere, which is more than reading.
  if (readOnly !== undefined && readOnly !== (call.readOnly && !carriesSecret(call.input))) return false;
  if (exactInput && !process.getBuiltinModule('node:util').isDeepStrictEqual(exactInput, call.input)) return false;
  return Object.entries(input).every(([field, patterns]) => {
    const matches = (value: unknown): boolean => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      if (value === undefined) return false;
      // `*DROP*` is meant to stop `drop` too.
      const holds = (pattern: Wildcard): boolean =>
        reach === 'broad' ? matchesWildcard(lowered(pattern), text.toLowerCase()) : matchesWildcard(pattern, text);
      return patterns.some(holds);
    };
    // In a list, one item is enough for a deny or an ask, and an allow needs them all.
    const values = valuesAt(call.input, field);
    return reach === 'broad' ? values.some(matches) : values.length > 0 && values.every(matches);
  });
}

function valuesAt(input: Record<string, unknown>, field: string): unknown[] {
  let values: unknown[] = [input];
  for (const key of Object.hasOwn(input, field) ? [field] : field.split('.')) {
    values = (/^\d+$/.test(key) ? values : values.flat()).map((value) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    );
  }
  return values.flat();
}
