import { posix } from 'node:path';

export type Platform = 'linux' | 'darwin' | 'win32';

export const hostPlatform: Platform =
  process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';

/** No system accepts a longer path, so nothing is gained by looking for one on the disk. */
export const LONGEST_PATH = 4096;

/** An empty segment, `.` or `..`. Most paths have none. */
const UNTIDY = /\/\.{0,2}(?:\/|$)|^\./;

/**
 * Absolute, with forward slashes, no `.` or `..` and no closing slash. `E:\hr` and Git Bash's `/e/hr` are both `/e/hr`.
 * A network share keeps its two slashes: `\\srv\share` is `//srv/share`.
 */
export function canonicalPath(path: string, base: string, platform: Platform): string {
  const slashed = platform === 'win32' ? fromWindows(path) : path;
  const isAbsolute = slashed.startsWith('/');
  const whole = isAbsolute ? slashed : `${base === '/' ? '' : base}/${slashed}`;
  if (!UNTIDY.test(whole)) return whole;
  // `..` cannot climb out of a share.
  const share = (platform === 'win32' || !isAbsolute ? /^\/\/[^/]+\/[^/]+/.exec(whole)?.[0] : undefined) ?? '';
  const joined = share + posix.normalize(whole.slice(share.length) || '/');
  return joined.length > 1 && joined.endsWith('/') ? joined.slice(0, -1) : joined;
}

/** Windows ignores the dots and spaces that end a name, and `name:stream` is a part of the file `name`. */
function fromWindows(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^\/\/[?.]\/UNC\//i, '//')
    .replace(/^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$(?=\/|$)/i, '$1:')
    .replace(/^(?:\/\/[?.]\/)?([a-z]):/i, (_, drive) => `/${drive.toLowerCase()}/`)
    .replace(/(?<=[^/. ])(?::[^/]*|[. ]+)(?=\/|$)/g, '');
}

/** A canonical path as the operating system spells it. */
export function nativePath(path: string, platform: Platform): string {
  return platform === 'win32' ? path.replace(/^\/([a-z])(\/|$)/i, '$1:/') : path;
}

/** The folder that holds a canonical path. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(1, path.lastIndexOf('/')));
}

export function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** What follows `folder` in `path`: empty for the folder itself, undefined for a path outside it. */
export function pathBelow(folder: string, path: string): string | undefined {
  if (!path.startsWith(folder)) return undefined;
  if (path.length === folder.length) return '';
  if (folder === '/') return path.slice(1);
  return path[folder.length] === '/' ? path.slice(folder.length + 1) : undefined;
}

/** An absolute path and each folder above it. */
export function pathAndFolders(path: string): string[] {
  const paths = [path];
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) paths.push(path.slice(0, end));
  return path[0] === '/' ? [...paths, '/'] : paths;
}
