import type { Action, Search } from '../../core/action.ts';
import { type Effect, type FileEffect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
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
      const search = effect.program === 'ls' ? {} : listingSearch(effect, action.grepSkipsIgnored);
      if (search && isHandedOn(effect)) last = { run: effect, search, files: filesOnlyNamed(effect, world) };
    } else if (effect.kind === 'read' && last) {
      if (effect.realPath === UNKNOWN) listings.set(effect, last);
      else if (effect.cause === last.run) last.files.push(effect);
    }
  }
  return listings;
}

function listingSearch(run: RunEffect, grepSkipsIgnored?: boolean): Search | undefined {
  const has = (names: string[]): boolean => names.some((name) => run.flags.includes(name));
  const search = has(LISTS_MATCHES) || has(LISTS_OTHERS) ? searchOf(run, grepSkipsIgnored) : undefined;
  return search?.prints !== 'names' ? undefined : has(LISTS_MATCHES) ? search : { ...search, patterns: undefined };
}

/** `ls` and `rg --files` do not read the files that they list, so no effect names them. */
function filesOnlyNamed({ program, operands, flags }: RunEffect, { cwd, platform, files }: World): Listing['files'] {
  const recursive = flags.includes('--files');
  if (program !== 'ls' && !recursive) return [];
  return (operands.length > 0 ? operands : ['.'])
    .filter((operand) => !operand.includes(UNKNOWN))
    .map((operand) => canonicalPath(operand, cwd, platform))
    .map((path) => ({ path, realPath: files.realPath(path), recursive }));
}
