import { remembered } from '../../text/remembered.ts';
import { matchesGlob } from '../bash/glob.ts';
import type { FileSystem } from '../world.ts';

function matchesSegments(pattern: string[], path: string[]): boolean {
  // The lengths of the starts of the path that the pattern so far can match.
  let ends = [0];
  for (const segment of pattern) {
    const [first] = ends;
    if (first === undefined) return false;
    ends =
      segment === '**'
        ? Array.from({ length: path.length - first + 1 }, (_, index) => first + index)
        : ends.flatMap((end) => (end < path.length && matchesGlob(segment, path[end] ?? '') ? end + 1 : []));
  }
  return ends.includes(path.length);
}

/** A line of a `.gitignore`, without its `!`. It tells whether it names this very file or folder. `path` is relative. */
export function ignorePattern(pattern: string): (path: string, isFolder: boolean) => boolean {
  const onlyFolders = pattern.endsWith('/');
  const bare = onlyFolders ? pattern.slice(0, -1) : pattern;
  const matches = bare.includes('/') ? pathPattern(bare) : namePattern(bare);
  return (path, isFolder) => (isFolder || !onlyFolders) && matches(path);
}

function pathPattern(pattern: string): (path: string) => boolean {
  const segments = pattern.split('/').slice(pattern[0] === '/' ? 1 : 0);
  // `a/**` is what lies in `a`, and not `a` itself.
  if (segments.at(-1) === '**') segments.push('*');
  const start = isLiteral(segments[0] ?? '') ? (segments[0] ?? '') : '';
  return (path) => path.startsWith(start) && matchesSegments(segments, path.split('/'));
}

/** Nearly all patterns are a name or an ending, and each is tried on every file of a folder. */
function namePattern(pattern: string): (path: string) => boolean {
  if (isLiteral(pattern)) return (path) => path.endsWith(pattern) && (path.at(-pattern.length - 1) ?? '/') === '/';
  const ending = pattern.slice(1);
  if (pattern[0] === '*' && isLiteral(ending)) return (path) => path.endsWith(ending);
  return (path) => matchesGlob(pattern, path.slice(path.lastIndexOf('/') + 1));
}

function isLiteral(pattern: string): boolean {
  return !/[*?[\\]/.test(pattern);
}

/** A file of such patterns as git reads it: in UTF-16, it ignores nothing. Empty if there is none. */
export function ignoreText(path: string, files: FileSystem): string {
  const text = files.read?.(path)?.toString() ?? '';
  return text[0] === '\uFEFF' ? text.slice(1) : text;
}

type Ignores = (path: string, isFolder: boolean) => boolean | undefined;

/** What one file says of a path itself, whatever it says of the folders above. Undefined if no line names it. */
function ignoreFile(text: string): Ignores {
  const lines = text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line !== '' && line[0] !== '#')
    .map((line) => ({ ignores: line[0] !== '!', matches: ignorePattern(line.slice(line[0] === '!' ? 1 : 0)) }));
  return (path, isFolder) => lines.findLast(({ matches }) => matches(path, isFolder))?.ignores;
}

/**
 * Tells what a tree's `.gitignore` files ignore, without git. `textIn` gives the file of a folder. Paths are relative,
 * so the top folder is the empty one.
 */
export function ignoredByFiles(textIn: (folder: string) => string): (path: string, isFolder?: boolean) => boolean {
  const fileIn = remembered((folder: string) => ignoreFile(textIn(folder)));
  const isIgnoredFolder = remembered((folder: string): boolean => folder !== '' && isIgnored(folder, true));
  const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
  function isIgnored(path: string, isFolder = false): boolean {
    if (isIgnoredFolder(parentOf(path))) return true;
    for (let folder = parentOf(path); ; folder = parentOf(folder)) {
      const said = fileIn(folder)(folder ? path.slice(folder.length + 1) : path, isFolder);
      if (said !== undefined || folder === '') return said === true;
    }
  }
  return isIgnored;
}

/** The same for a tree with one such file, at its top. */
export function ignoredByText(text: string): (path: string, isFolder?: boolean) => boolean {
  return ignoredByFiles((folder) => (folder === '' ? text : ''));
}
