import { remembered } from '../../text/remembered.ts';
import { checkLimit } from './limits.ts';
import type { ShellListener } from './listener.ts';

const WILDCARD = /^(?:\\.|[^\\*?[])*[*?[]/s;
const ONE_STAR = /^([^\\*?[]*)\*([^\\*?[]*)$/;
const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|./gs;

/** These can hold more folders than the rest of a project together. */
const INSTALLED = /^(?:node_modules|\.venv)$/;

/** So can `venv` and `target`, but people use those names too. A tool's folder holds one of these. */
const TOOL_MARK = /^(?:pyvenv\.cfg|conda-meta|CACHEDIR\.TAG|classes|streams)$/;

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[]/g, '\\$&');
}

/** Whether a shell pattern matches all of `text`. */
export function matchesGlob(pattern: string, text: string): boolean {
  return globMatcher(pattern)(text);
}

/** It never backtracks past the last star. */
function globMatcher(pattern: string): (text: string) => boolean {
  const [, start, end = ''] = ONE_STAR.exec(pattern) ?? [];
  if (start !== undefined)
    return (text) => text.startsWith(start) && text.endsWith(end) && text.length >= start.length + end.length;
  const tokens = pattern.match(TOKEN) ?? [];
  return (text) => {
    let [token, at, star, starAt] = [0, 0, -1, 0];
    while (at < text.length) {
      if (tokens[token] === '*') {
        star = token++;
        starAt = at;
      } else if (matchesCharacter(tokens[token], text.charAt(at))) {
        token++;
        at++;
      } else if (star >= 0) {
        token = star + 1;
        at = ++starAt;
      } else return false;
    }
    return tokens.slice(token).every((rest) => rest === '*');
  };
}

function matchesCharacter(token: string | undefined, character: string): boolean {
  if (token === undefined) return false;
  if (token.length === 1) return token === '?' || token === character;
  if (token[0] === '\\') return token[1] === character;
  // Named classes depend on the locale; matching too much only adds effects.
  if (token.includes('[:')) return true;
  const negated = token[1] === '!' || token[1] === '^';
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs)];
  return negated !== ranges.some(([, low = '', high = low]) => low <= character && character <= high);
}

/** The paths that a pattern matches, spelled as the shell would. `**` descends, as in zsh. */
export function expandGlob(
  pattern: string,
  cwd: string,
  { disk, budget }: Pick<ShellListener, 'disk' | 'budget'>,
  hidden = false,
): string[] {
  const segments = pattern.split('/');
  let folders = 0;
  // `**` lists each folder, and then the segment after it does.
  const list = remembered((prefix: string) => disk.list(disk.resolve(prefix || '.', cwd)), Infinity);
  const namesIn = (prefix: string, segment: string): string[] => {
    const names = list(prefix);
    if (names.length === 0) return names;
    checkLimit('folders', ++folders, budget);
    const matches = globMatcher(segment);
    return names.filter((name) => (hidden || name[0] !== '.' || segment[0] === '.') && matches(name));
  };
  const isInstalled = (prefix: string, name: string): boolean =>
    name === 'venv' || name === 'target'
      ? list(`${prefix}${name}/`).some((inner) => TOOL_MARK.test(inner))
      : INSTALLED.test(name);
  let prefixes = [''];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? '/' : '';
    if ((segment === '**' || segment === '***') && slash) {
      // The list grows while it is read, so every level below is visited.
      for (const prefix of prefixes) {
        for (const name of namesIn(prefix, '*')) if (!isInstalled(prefix, name)) prefixes.push(`${prefix}${name}/`);
      }
    } else if (WILDCARD.test(segment)) {
      prefixes = prefixes.flatMap((prefix) => namesIn(prefix, segment).map((name) => prefix + name + slash));
    } else {
      prefixes = prefixes.map((prefix) => prefix + segment.replace(/\\(.)/gs, '$1') + slash);
    }
  }
  budget.steps += folders;
  const listed = WILDCARD.test(segments.at(-1) ?? '');
  return prefixes.filter((path) => listed || disk.exists(disk.resolve(path, cwd))).sort();
}
