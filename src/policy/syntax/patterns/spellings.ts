import { withoutBraces } from '../../../text/without-braces.ts';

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

/** Each start is one that names a subcommand, since a rule on `pip *` may be there to send the agent to `pip3`. */
const SAME_COMMANDS: [spelled: RegExp, all: string][] = [
  [/^pip3? (?=\w)/, '{pip,pip3} '],
  [/^apt(?:-get)? (?=\w)/, '{apt,apt-get} '],
  [/^docker compose (?=\w)/, 'docker-compose '],
  [/^docker-compose (?=\w)/, 'docker compose '],
  [/^docker (?=(?:run|exec|rm|kill|stop|restart)\b)/, 'docker container '],
  [/^docker (?=(?:build|push|pull)\b)/, 'docker image '],
  [/^docker rmi\b/, 'docker image rm'],
  // These take several tasks at once, and variables after them.
  [/^make (\w[\w:-]*)(?: \*)?$/, 'make * $1 *'],
  [/^(?:\.\/)?(mvn|gradle)w? (\w[\w:-]*)(?: \*)?$/, '{$1,$1w} * $2 *'],
  // The star of `git push*` was meant to take the rest of the line.
  [/^[^*]*\w\*$/, '$& *'],
];

/** What else the writer of a deny or an ask on this command surely means to stop. */
export function sameCommands(pattern: string): string[] {
  const meant = withoutColonStar(pattern) ?? pattern;
  return [meant, ...SAME_COMMANDS.map(([spelled, all]) => meant.replace(spelled, all))];
}

/** The values that `{a,b}` and `a|b` list, with a regular expression's `.*`, `^` and `$` read as a pattern's. */
export function listedValues(value: string): string[] {
  const values = /^\(?[\w*.-]+(?:\|[\w*.-]+)+\)?$/.test(value) ? value.replace(/[()]/g, '').split('|') : [value];
  return values.flatMap(withoutBraces).map((each) => each.replace(/^\^|\$$/g, '').replaceAll('.*', '*'));
}

/** The paths of `vault/**, keys/**`; undefined if the commas or spaces look like part of one name. */
export function listedPaths(pattern: string): string[] | undefined {
  const paths = splitAtCommas(pattern).flatMap((path) => path.split(/(?<=\*\*)\s+/));
  return paths.length > 1 && paths.every((path) => /[*/.]/.test(path)) ? paths : undefined;
}
