import { posix } from 'node:path';
import type { Platform } from './world.ts';

export const hostPlatform: Platform =
  process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';

/** Absolute, with forward slashes, no `.` or `..` and no closing slash. `E:\hr` and Git Bash's `/e/hr` are both `/e/hr`. */
export function canonicalPath(path: string, base: string, platform: Platform): string {
  const slashed =
    platform === 'win32'
      ? path.replaceAll('\\', '/').replace(/^(?:\/\/[?.]\/)?([a-z]):/i, (_, drive) => `/${drive.toLowerCase()}/`)
      : path;
  const joined = posix.normalize(slashed.startsWith('/') ? slashed : `${base}/${slashed}`);
  return joined.length > 1 && joined.endsWith('/') ? joined.slice(0, -1) : joined;
}

/** A canonical path as the operating system spells it. */
export function nativePath(path: string, platform: Platform): string {
  return platform === 'win32' ? path.replace(/^\/([a-z])(\/|$)/i, '$1:/') : path;
}

/** What follows `folder` in `path`: empty for the folder itself, undefined for a path outside it. */
export function pathBelow(folder: string, path: string): string | undefined {
  if (!path.startsWith(folder)) return undefined;
  if (path.length === folder.length) return '';
  if (folder === '/') return path.slice(1);
  return path[folder.length] === '/' ? path.slice(folder.length + 1) : undefined;
}
