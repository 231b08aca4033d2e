import type { Action, Search } from '../../core/action.ts';
import { type Effect, type FileEffect, flagValues, hasFlag, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { canonicalPath } from '../../effects/paths.ts';
import type { World } from '../../effects/world.ts';
import type { EffectIndex } from './effect-index.ts';
import { searchOf } from './search.ts';

/** The files that a command such as `grep -l` chooses among, and the search that chooses. */
export interface Listing {
  files: Pick<FileEffect, 'path' | 'realPath' | 'recursive'>[];
  search: Search;
}

const LISTS_MATCHES = ['-l', '--files-with-matches', '--name-only'];
const LISTS_OTHERS = ['-L', '--files-without-match', '--files'];

/** A read of a file with an unknown name is taken to be of those that the last command before it listed and handed on. */
export function listingsOf(effects: Effect[], index: EffectIndex, action: Action, world: World): Map<Effect, Listing> {
  const listings = new Map<Effect, Listing>();
  if (action.kind !== 'shell') return listings;
  const isHandedOn = (run: RunEffect): boolean =>
    index.pipedFrom(run) !== undefined || ['$(', '`'].some((opening) => action.text.includes(opening + run.part));
  let last: (Listing & { run: RunEffect }) | undefined;
  for (const effect of effects) {
    if (effect.kind === 'run') {
      const listing = listingOf(effect, world, action.grepSkipsIgnored);
      if (listing && isHandedOn(effect)) last = { run: effect, ...listing };
    } else if (effect.kind === 'read' && last) {
      if (effect.realPath === UNKNOWN) listings.set(effect, last);
      else if (effect.cause === last.run) last.files.push(effect);
    }
  }
  return listings;
}

/** The files that a command lists without reading them. Those that it reads have effects of their own. */
function listingOf(run: RunEffect, world: World, grepSkipsIgnored?: boolean): Listing | undefined {
  const { program, operands } = run;
  const at = (names: readonly string[], recursive: boolean): Listing['files'] =>
    (names.length > 0 ? names : ['.'])
      .filter((name) => !name.includes(UNKNOWN))
      .map((name) => canonicalPath(name, run.folder ?? world.cwd, world.platform))
      .map((path) => ({ path, realPath: world.files.realPath(path), recursive }));

  if (program === 'ls') return { files: at(operands, false), search: {} };
  if (program === 'git' && operands[0] === 'ls-files' && hasFlag(run, '-o', '--others')) {
    const skipsIgnored = hasFlag(run, '--exclude-standard') && !hasFlag(run, '-i', '--ignored');
    return { files: at(operands.slice(1), true), search: { skipsIgnored } };
  }
  if (program === 'fd' || program === 'fdfind') {
    const skips = (...names: string[]): boolean => !hasFlag(run, '-u', '--unrestricted', ...names);
    const globs = flagValues(run, '-e').map((extension) => `*.${extension}`);
    const search = { globs, skipsHidden: skips('-H', '--hidden'), skipsIgnored: skips('-I', '--no-ignore') };
    return { files: at(operands.slice(1), true), search };
  }
  const search = hasFlag(run, ...LISTS_MATCHES, ...LISTS_OTHERS) ? searchOf(run, grepSkipsIgnored) : undefined;
  if (search?.prints !== 'names') return undefined;
  const files = hasFlag(run, '--files') ? at(operands, true) : [];
  return { files, search: hasFlag(run, ...LISTS_MATCHES) ? search : { ...search, patterns: undefined } };
}
