import { matchesGlob } from '../bash/glob.ts';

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

/** Whether a line of a `.gitignore`, without its `!`, names this very file or folder. `path` is relative. */
export function matchesIgnorePattern(pattern: string, path: string, isFolder: boolean): boolean {
  if (pattern.endsWith('/') && !isFolder) return false;
  const bare = pattern.replace(/\/$/, '');
  const segments = bare.includes('/') ? bare.replace(/^\//, '').split('/') : ['**', bare];
  return matchesSegments(segments, path.split('/'));
}

/** Reads a `.gitignore` that git cannot be asked about: there is no repository yet, or the call writes the file first. */
export function ignoredByText(text: string): (path: string, isFolder?: boolean) => boolean {
  const patterns = text
    .split('\n')
    .map((line) => line.replace(/^\uFEFF/, '').trimEnd())
    .filter((line) => line !== '' && line[0] !== '#');
  return (path, isFolder = false) =>
    path.split('/').some((_, index, segments) => {
      const start = segments.slice(0, index + 1).join('/');
      const last = patterns.findLast((pattern) =>
        matchesIgnorePattern(pattern.replace(/^!/, ''), start, isFolder || start !== path),
      );
      return last !== undefined && last[0] !== '!';
    });
}
