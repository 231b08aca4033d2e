import { UNKNOWN } from '../../core/effect.ts';
import { expandGlob } from '../bash/glob.ts';
import { ANYWHERE_BELOW } from '../bash/listener.ts';
import { diskOf, resolvePath } from '../file-effects.ts';
import type { Site } from '../trace.ts';
import type { Item } from './value.ts';

/** The drive of a path that is not a file's, such as `env` or `hklm`. */
export function providerOf(path: string): string | undefined {
  const drive = /^(?:[\w.]+\\)?(\w{2,}):/.exec(path)?.[1]?.toLowerCase();
  return drive === 'filesystem' || drive === 'temp' ? undefined : drive;
}

/** A path as PowerShell reads it on any system, spelled as the rest of afk expects. */
export function slashed(given: string, { cwd, trace }: Pick<Site, 'cwd' | 'trace'>): string {
  const { home, platform } = trace.world;
  const path = given.replace(/^(?:[\w.]+\\)?filesystem::/i, '').replaceAll('\\', '/');
  if (/^~(?:\/|$)/.test(path)) return home + path.slice(1);
  if (/^temp:/i.test(path)) return `/tmp/${path.slice('temp:'.length)}`;
  // `C:name` starts from a folder that the shell remembers for that drive.
  if (/^[a-z]:[^/]/i.test(path)) return `${UNKNOWN}/${path.slice(2)}`;
  if (/^[a-z]:/i.test(path)) return `/${path.charAt(0).toLowerCase()}${path.slice(2) || '/'}`;
  if (platform === 'win32' && /^\/(?!\/)/.test(path)) return (/^\/[a-z](?=\/|$)/.exec(cwd)?.[0] ?? UNKNOWN) + path;
  return path[0] === '-' ? `./${path}` : path;
}

/** The canonical form of a path as it was typed. */
export function resolveTyped(given: string, here: Pick<Site, 'cwd' | 'trace'>): string {
  return resolvePath(slashed(given, here), here.cwd, here.trace);
}

/** What a wildcard matches, in any letter case and hidden files too. A pattern that matches nothing stays. */
export function matchesOf(pattern: string, { cwd, trace }: Pick<Site, 'cwd' | 'trace'>): Item[] {
  if (!/[*?[]/.test(pattern) || pattern.includes(UNKNOWN) || pattern.includes(ANYWHERE_BELOW))
    return [{ text: pattern }];
  const caseless = pattern.replace(/[^/]+/g, (name) =>
    /[*?[]/.test(name)
      ? name.replace(/\[[^\]]{1,40}\]|[a-z]/gi, (found) =>
          `[${found.toLowerCase()}${found.toUpperCase()}]`.replace(/(?<=.)\[|\](?=.)/g, ''),
        )
      : name,
  );
  const found = expandGlob(caseless, cwd, { disk: diskOf(trace), budget: trace.budget }, true);
  const glob = pattern.replace(/(?<=^|\/)\*\.\*$/, '*');
  if (found.length > 0) return found.map((text) => ({ text, glob }));
  return [pattern.includes('*') ? { text: glob, glob } : { text: pattern }];
}

export function pathsOf(items: Item[], site: Site, isLiteral = false): Item[] {
  const candidates = items.flatMap((item) => [
    item,
    ...(item.perhaps ?? []).map((text): Item => ({ text })),
    // An object from the pipeline gives its path by a property.
    ...['path', 'literalpath', 'pspath'].flatMap((key) => item.table?.get(key) ?? []),
  ]);
  return candidates.flatMap((item) => {
    const text = slashed(item.text, site);
    if (text === '') return [];
    return isLiteral || (item.glob && !text.includes('*')) ? { ...item, text } : matchesOf(text, site);
  });
}

export function globsOf(items: Item[]): Map<string, string> {
  return new Map(items.flatMap(({ text, glob }) => (glob ? [[text, glob]] : [])));
}
