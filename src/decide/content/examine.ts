import { posix } from 'node:path';
import type { Action, Search } from '../../core/action.ts';
import { type ContentMatch, type Effect, type FileEffect, UNKNOWN } from '../../core/effect.ts';
import { ANYWHERE_BELOW } from '../../effects/bash/listener.ts';
import { pathBelow } from '../../effects/paths.ts';
import { lineFinder } from '../../effects/tasks/origin.ts';
import type { World } from '../../effects/world.ts';
import { findSecrets, type SecretSpan } from '../../secrets/find-secrets.ts';
import { realSecrets } from '../../secrets/real-secrets.ts';
import { remembered } from '../../text/remembered.ts';
import { SECRET } from '../match/content.ts';
import { compileRegex } from '../match/name.ts';
import type { PathMatcher } from '../rule.ts';
import { EffectIndex } from './effect-index.ts';
import { type Listing, listingsOf } from './listed-files.ts';
import { outputOf } from './output.ts';
import { ProjectFiles, type Unread } from './project-files.ts';
import { linesFound, mayFind, searchOf } from './search.ts';
import { searchedFiles } from './searched-files.ts';
import { type CallFiles, filtered, type Passage, passagesAt, writtenBy } from './written-text.ts';

/** RE2 is slow in JavaScript. */
const LONGEST_FOR_EXPRESSION = 4 * 1024 * 1024;
const TOO_LONG = 'it is longer than the 4 MB that an expression is tried on';
const MOST_SECRETS_IN_FILE = 200;

/** An expression that starts like this is about the whole of a written file, and not only the new text. */
const WHOLE_FILE = '\\A';

export interface ContentRules {
  world: World;
  /** The matchers that may need the content of this kind of effect. */
  matchersFor(effect: FileEffect): PathMatcher[];
  /** Whether a matcher's path is the effect's. */
  concerns(matcher: PathMatcher, effect: FileEffect): boolean;
}

/** A match, with the secret itself. That never leaves this file. */
type Found = ContentMatch & { value?: string };

/** What reaches the model of a file. */
type Printed = (file: FileEffect) => (Passage | Unread)[];

interface Examined {
  effect: FileEffect;
  found: Found[];
  unread?: string;
}

type Examination = CallFiles &
  ContentRules & {
    effects: Effect[];
    listings: Map<Effect, Listing>;
    /** One text can reach thousands of files, as the words of `sed -i` do. */
    spansIn(text: string): SecretSpan[];
  };

/** See `withContents`. Git is asked about a file only once something has been found in it. */
export function examineContents(effects: Effect[], action: Action, rules: ContentRules): Effect[] {
  const project = new ProjectFiles(rules.world);
  const index = new EffectIndex(effects);
  const call: Examination = {
    ...rules,
    effects,
    action,
    project,
    index,
    listings: listingsOf(effects, index, action, rules.world),
    spansIn: remembered(findSecrets),
  };
  const examined = new Map<Effect, Examined[]>();
  for (const effect of effects) {
    if (effect.kind !== 'read' && effect.kind !== 'write' && effect.kind !== 'commit') continue;
    const files = effect.realPath.includes(UNKNOWN) && !call.listings.has(effect) ? [] : examine(effect, call);
    if (files.length > 0) examined.set(effect, files);
  }
  const all = [...examined.values()].flat();
  if (all.length === 0) return effects;

  const ignoreFiles = new Map(
    effects.flatMap((each) =>
      each.kind === 'write' && each.text && each.path.endsWith('/.gitignore')
        ? [[each.realPath, each.text] as const]
        : [],
    ),
  );
  const needState = all.filter(({ effect }) => matchersOf(effect, call).some(({ git }) => git));
  const paths = needState.map(({ effect }) => effect.realPath).filter((path) => !path.includes(UNKNOWN));
  const states = project.statesOf(paths, ignoreFiles);
  const matters = ({ effect }: Examined): boolean => {
    const state = states.get(effect.realPath);
    return matchersOf(effect, call).some(({ git }) => !git || !state || git.includes(state));
  };
  dropCommitted(all.filter(matters), project);

  const withContent = ({ effect, found, unread }: Examined): FileEffect => {
    const matches = found.map(({ value: _value, ...match }) => match);
    return { ...effect, content: { matches, unread, git: states.get(effect.realPath) } };
  };
  return effects.flatMap((effect) => {
    const own = examined.get(effect)?.map(withContent) ?? [];
    return own.length === 1 && !own[0]?.searched && !call.listings.has(effect) ? own : [effect, ...own];
  });
}

function matchersOf(effect: FileEffect, { matchersFor, concerns }: Examination): PathMatcher[] {
  return matchersFor(effect).filter((matcher) => concerns(matcher, effect));
}

/** What git holds already is a fixture, or past saving. */
function dropCommitted(all: Examined[], project: ProjectFiles): void {
  const rootOf = ({ effect }: Examined): string | undefined => project.rootOf(posix.dirname(effect.realPath));
  for (const root of new Set(all.map(rootOf))) {
    const group = all.filter((each) => rootOf(each) === root);
    const values = new Set(group.flatMap(({ found }) => found.flatMap(({ value }) => value ?? [])));
    if (!root || values.size === 0) continue;
    const committed = project.committedAmong(root, [...values]);
    for (const each of group) each.found = each.found.filter(({ value }) => !value || !committed.has(value));
  }
}

function examine(effect: FileEffect, call: Examination): Examined[] {
  if (effect.kind === 'commit') return look(effect, () => passagesAt(effect, call), call);
  if (effect.kind === 'write') return look(effect, () => writtenBy(effect, call), call);

  const { action, index } = call;
  const reader = index.runOf(effect);
  const output = action.kind === 'shell' ? outputOf(reader, index, action) : undefined;
  if (action.kind === 'shell' && output?.to !== 'model') return [];
  const search = action.kind === 'search' ? (action.search ?? {}) : output?.search;
  if (search?.prints === 'names') return [];
  const filter = output?.filter ?? ((lines: string[]) => (search ? linesFound(search, lines) : lines));
  const program = reader?.program;
  const end = (program === 'head' || program === 'tail') && !reader?.part.match(/\+\d|-n ?-/) ? program : undefined;
  const printed = (file: FileEffect): (Passage | Unread)[] =>
    ifFound(passagesAt(file, call, { end }), search ?? {}).map((passage) => filtered(passage, filter));
  const listing = call.listings.get(effect);
  if (listing) return examineListed(effect, listing, printed, call);
  if (!effect.recursive) return look(effect, () => printed(effect), call);
  // What `rg -l` is told to search may be a file too.
  return examineListed(effect, { files: [effect], search: withNamesFound(effect, search ?? {}, call) }, printed, call);
}

function examineListed(read: FileEffect, { files, search }: Listing, printed: Printed, call: Examination): Examined[] {
  return files.flatMap(({ path, realPath, recursive }) => {
    const file = { ...read, path, realPath, recursive };
    if (call.world.files.kindOf(realPath) !== 'folder') return look(file, () => ifFound(printed(file), search), call);
    return recursive && call.world.git ? examineSearch(file, search, printed, call) : [];
  });
}

function ifFound(passages: (Passage | Unread)[], search: Search): (Passage | Unread)[] {
  return passages.filter((passage) => 'unread' in passage || mayFind(search, passage.text));
}

/** `find -name` and `grep -l` hand a command some of the files of a folder. */
function withNamesFound(folder: FileEffect, search: Search, { effects, action }: Examination): Search {
  const start = folder.path + ANYWHERE_BELOW;
  const names = effects.flatMap((each) =>
    each.kind === 'read' && each.cause === folder.cause && each.path.startsWith(start)
      ? each.path.slice(start.length)
      : [],
  );
  const lister = effects
    .slice(0, effects.indexOf(folder))
    .findLast((each) => each.kind === 'run' && each.flags.includes('-l'));
  const isHandedOn = folder.cause?.args.some((arg) => arg.includes(ANYWHERE_BELOW));
  const listing =
    isHandedOn && lister?.kind === 'run'
      ? searchOf(lister, action.kind === 'shell' && action.grepSkipsIgnored)
      : undefined;
  if (listing) return listing;
  return names.length > 0
    ? { ...search, globs: names, globsOverride: false, skipsHidden: false, skipsIgnored: false }
    : search;
}

function examineSearch(folder: FileEffect, search: Search, printed: Printed, call: Examination): Examined[] {
  const fileAt = (path: string): FileEffect => ({ ...folder, path, realPath: path, searched: true });
  const matchers = call.matchersFor(folder);
  const needsTracked = matchers.some(({ git }) => !git || git.includes('tracked'));
  const searched = searchedFiles(folder.realPath, search, { needsTracked, project: call.project });
  if (!searched) {
    const unread = 'afk cannot list all the files that it searches';
    return [{ effect: fileAt(`${folder.realPath}/${UNKNOWN}`), found: [], unread }];
  }
  const files = searched.paths.flatMap((path) =>
    look(fileAt(path), () => ifFound(printed(fileAt(path)), search), call),
  );
  const kept = new Set(searched.withoutIgnored(files.map(({ effect }) => effect.path)));
  return files.filter(({ effect }) => kept.has(effect.path));
}

/** Nothing, unless the text holds what a rule looks for, or cannot be read. */
function look(effect: FileEffect, read: () => (Passage | Unread)[], call: Examination): Examined[] {
  const matchers = matchersOf(effect, call);
  if (matchers.length === 0) return [];
  const patterns = new Set<string>();
  for (const { content } of matchers) for (const pattern of content ?? []) patterns.add(pattern);
  const examined: Examined = { effect, found: [] };
  // A rule on a path alone is about any line that a search prints from it.
  let printsAnything = false;
  for (const passage of read()) {
    if ('unread' in passage) {
      examined.unread = passage.unread;
      continue;
    }
    const shown = (): string => passage.shown?.() ?? passage.text;
    printsAnything ||= matchers.some(({ content }) => !content) && shown() !== '';
    for (const pattern of patterns) {
      if (pattern === SECRET) examined.found.push(...secretsIn(passage, effect, call));
      else if (effect.kind === 'write' && pattern.startsWith(WHOLE_FILE)) continue;
      else if (shown().length > LONGEST_FOR_EXPRESSION) examined.unread = TOO_LONG;
      else if (passage.text !== '') examined.found.push(...expressionIn(shown(), pattern, passage));
    }
  }
  for (const pattern of effect.kind === 'write' ? patterns : []) {
    if (pattern.startsWith(WHOLE_FILE)) lookAtWholeFile(examined, pattern, call);
  }
  return examined.found.length > 0 || examined.unread || printsAnything ? [examined] : [];
}

/** Tries an expression on a written file as it is and as it will be. Text that the call does not show may match. */
function lookAtWholeFile(examined: Examined, pattern: string, call: Examination): void {
  const { effect } = examined;
  if (effect.cause?.program === 'mkdir') return;
  const old = call.project.text(effect.realPath);
  const written = writtenBy(effect, call).flatMap((passage) => ('text' in passage ? passage : []));
  // An edit that finds nothing to replace fails.
  const isKnown = effect.edits !== undefined || written.some(({ text, isWhole }) => isWhole && text !== '');
  if (!isKnown) examined.found.push({ pattern });
  if (typeof old !== 'string') examined.unread = old.unread;
  for (const { text } of typeof old === 'string' ? [{ text: old }, ...written] : written) {
    if (text.length > LONGEST_FOR_EXPRESSION) examined.unread = TOO_LONG;
    else examined.found.push(...expressionIn(text, pattern, { text }));
  }
}

function expressionIn(shown: string, pattern: string, { text, isWhole }: Passage): Found[] {
  const matcher = compileRegex(`(?m-s)${pattern}`).matcher(shown.replaceAll('\r\n', '\n'));
  if (!matcher.find()) return [];
  const offset = isWhole ? text.indexOf(matcher.group() ?? '') : -1;
  return [{ pattern, line: offset < 0 ? undefined : lineFinder(text)(offset) + 1 }];
}

function secretsIn(
  passage: Passage,
  { kind, realPath }: FileEffect,
  { world, project, spansIn }: Examination,
): Found[] {
  const spans = spansIn(passage.text);
  if (spans.length === 0) return [];
  const name = pathBelow(world.worktreeOf?.(realPath) ?? world.root, realPath) ?? posix.basename(realPath);
  const secrets = realSecrets(passage.text, name, spans);
  if (secrets.length === 0) return [];
  const shown = passage.shown?.();
  // Writing a file again with the secret that it has, or taking that out, puts none into it.
  const old = kind === 'write' ? project.text(realPath) : '';
  const lineOf = passage.isWhole ? lineFinder(passage.text) : undefined;
  const counted: Found[] = [];
  for (const { value, start, what } of secrets) {
    if (shown?.includes(value) === false || (typeof old === 'string' && old.includes(value))) continue;
    // One that git is not asked about stands for the rest, so that they cannot hide behind committed ones.
    if (counted.length === MOST_SECRETS_IN_FILE) return [...counted, { pattern: SECRET, what }];
    counted.push({ pattern: SECRET, value, what, line: lineOf && lineOf(start) + 1 });
  }
  return counted;
}
