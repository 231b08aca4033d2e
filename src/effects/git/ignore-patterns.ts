import { withoutByteOrderMark } from '../../text/decode-text.ts';
import { remembered } from '../../text/remembered.ts';
import { folderOf, lastSegment } from '../paths.ts';
import type { FileSystem } from '../world.ts';
import { wildmatch } from './wildmatch.ts';

/** A line of a `.gitignore`, without its `!`. It tells whether it names this very file or folder. `path` is relative. */
export function ignorePattern(pattern: string): (path: string, isFolder: boolean) => boolean {
  const onlyFolders = pattern.endsWith('/');
  const bare = onlyFolders ? pattern.slice(0, -1) : pattern;
  const matches = bare.includes('/') ? wildmatch(bare.replace(/^\//, '')) : namePattern(bare);
  return (path, isFolder) => (isFolder || !onlyFolders) && matches(path);
}

/** Nearly all patterns are a name or an ending, and each is tried on every file of a folder. */
function namePattern(pattern: string): (path: string) => boolean {
  if (isLiteral(pattern)) return (path) => path.endsWith(pattern) && (path.at(-pattern.length - 1) ?? '/') === '/';
  const ending = pattern.slice(1);
  if (pattern[0] === '*' && isLiteral(ending)) return (path) => path.endsWith(ending);
  const matches = wildmatch(pattern);
  return (path) => matches(lastSegment(path));
}

function isLiteral(pattern: string): boolean {
  return !/[*?[\\]/.test(pattern);
}

/** A file of such patterns as git reads it: in UTF-16 or as a linked `.gitignore`, it ignores nothing. Empty if there is none. */
export function ignoreText(path: string, files: FileSystem): string {
  const text = files.read?.(path)?.toString() ?? '';
  const isLink = (): boolean => files.realPath(path) !== `${files.realPath(folderOf(path))}/.gitignore`;
  if (text !== '' && path.endsWith('/.gitignore') && isLink()) return '';
  return withoutByteOrderMark(text);
}

type Ignores = (path: string, isFolder: boolean) => boolean | undefined;

/** What one file says of a path itself, whatever it says of the folders above. Undefined if no line names it. */
function ignoreFile(text: string, ignoresCase: boolean): Ignores {
  const lines = (ignoresCase ? foldedPatterns(text) : text)
    .split(/\r?(?:\n|$)/)
    .map(withoutClosingSpaces)
    .filter((line) => line !== '' && line[0] !== '#')
    .map((line) => ({ ignores: line[0] !== '!', matches: ignorePattern(line.slice(line[0] === '!' ? 1 : 0)) }));
  return (path, isFolder) => {
    const folded = ignoresCase ? path.replace(/[A-Z]+/g, lowered) : path;
    return lines.findLast(({ matches }) => matches(folded, isFolder))?.ignores;
  };
}

function lowered(text: string): string {
  return text.toLowerCase();
}

/** Git does not fold a letter after a backslash, or one in brackets that is no part of a range. */
function foldedPatterns(text: string): string {
  return text.replace(/([A-Z]+)|\\.|\[[^\]\n]{0,200}\]/g, (found, letters?: string) =>
    letters ? lowered(letters) : found.replace(/[A-Z]-[A-Z]/g, lowered),
  );
}

/** A space after a backslash stays. */
function withoutClosingSpaces(line: string): string {
  return line.endsWith(' ') ? (/^(?: *(?:\\.|[^ ]))*/s.exec(line)?.[0] ?? '') : line;
}

/**
 * Tells what a tree's `.gitignore` files ignore, without git. `textIn` gives the file of a folder. Paths are relative,
 * so the top folder is the empty one.
 */
export function ignoredByFiles(
  textIn: (folder: string) => string,
  ignoresCase = false,
): (path: string, isFolder?: boolean) => boolean {
  const fileIn = remembered((folder: string) => ignoreFile(textIn(folder), ignoresCase));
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
