/** Splits at the commas that stand outside braces. */
export function splitAtCommas(pattern: string): string[] {
  return pattern.split(/\s*,\s*(?![^{}]*\})/).filter(Boolean);
}

/** A pasted pattern can hold characters that nobody sees, or an accent apart from its letter. It then also means what it looks like. */
export function asSeen(pattern: string): string[] {
  const seen = pattern
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/\p{Zs}/gu, ' ')
    .normalize()
    .trim();
  return seen && seen !== pattern ? [pattern, seen] : [pattern];
}

/** `git push *` for `git push:*`, as Claude Code reads it; undefined if the pattern does not end like that. */
export function withoutColonStar(pattern: string): string | undefined {
  return /^[^*]* [^\s*]*[\w/]:\*$/.test(pattern) ? `${pattern.slice(0, -2)} *` : undefined;
}

/** The paths of `vault/**, keys/**`; undefined if the commas or spaces look like part of one name. */
export function listedPaths(pattern: string): string[] | undefined {
  const paths = splitAtCommas(pattern).flatMap((path) => path.split(/(?<=\*\*)\s+/));
  return paths.length > 1 && paths.every((path) => /[*/.]/.test(path)) ? paths : undefined;
}
