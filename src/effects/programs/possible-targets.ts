import { type PossibleTarget, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { escapeGlob, expandGlob, matchesGlob } from '../bash/glob.ts';
import { hostOf } from '../fetch-effects.ts';
import { diskOf, kindAt, resolvePath, textOf } from '../file-effects.ts';
import { pathBelow } from '../paths.ts';
import type { Details, Site } from '../trace.ts';
import type { Arguments } from './arguments.ts';

const ADDRESS = /^[a-z][a-z\d+.-]*:\/\/[^\s\0]+$/i;

/** Formatters, by how their program and first operand start, and the files that each rewrites. */
const FORMATTERS: [commands: string[], files: RegExp][] = [
  [
    ['prettier ', 'dprint ', 'oxfmt ', 'deno fmt '],
    /\.(?:[cm]?[jt]sx?|jsonc?|ya?ml|mdx?|s?css|less|html|vue|graphql)$/,
  ],
  [['biome '], /\.(?:[cm]?[jt]sx?|jsonc?|css|vue|svelte|graphql)$/],
  [['eslint ', 'oxlint ', 'xo ', 'standard '], /\.(?:[cm]?[jt]sx?|vue|svelte)$/],
  [['stylelint '], /\.(?:s?css|less)$/],
  [['markdownlint'], /\.md$/],
  [['ruff ', 'black ', 'isort ', 'uv format '], /\.(?:pyi?|ipynb)$/],
  [['gofmt ', 'gofumpt ', 'goimports ', 'go fmt '], /\.go$/],
  [['cargo fmt '], /\.rs$/],
  [['rubocop ', 'standardrb '], /\.rb$/],
  [['shfmt '], /\.(?:ba)?sh$/],
  [['dotnet format '], /\.cs$/],
  [['terraform fmt ', 'tofu fmt '], /\.tf(?:vars)?$/],
];

/** The files and hosts that a command may well reach, though afk cannot be sure that it does. */
export function possibleTargets(
  { program, name, args, environment, bodyRead }: Details<RunEffect>,
  parsed: Arguments,
  site: Site,
): PossibleTarget[] {
  const { cwd, trace } = site;
  const isUnreadScript = name.includes('/') && !bodyRead;
  const values = args.map((arg) => arg.replace(/^[\w-]+=/, ''));
  const paths = isUnreadScript ? values.filter(Boolean).map((value) => resolvePath(value, cwd, trace)) : [];
  const told = isUnreadScript || parsed.usage.builds ? [...values, ...Object.values(environment)] : [];
  return [
    ...filesFormatted(program, parsed, site).map((path) => ({ kind: 'write', path }) as const),
    ...paths.filter((path) => kindAt(path, trace)).map((path) => ({ kind: 'read', path }) as const),
    ...told.filter((value) => ADDRESS.test(value)).map((url) => ({ kind: 'fetch', url, host: hostOf(url) }) as const),
  ];
}

/** The files that a formatter would find in the folders that it is given, or else in its working folder. */
function filesFormatted(program: string, parsed: Arguments, site: Site): string[] {
  const { operands, flags, values } = parsed;
  const { cwd, trace } = site;
  const command = `${program} ${operands[0]} `;
  const files = FORMATTERS.find(([commands]) => commands.some((start) => command.startsWith(start)))?.[1];
  if (!files || cwd.includes(UNKNOWN)) return [];
  const byDefault = /^(?:black|isort|(?!biome)\S+ (?:fmt|format)) /.test(command);
  const checks = flags.some((flag) => /^--?(?:check|diff|check-only|verify-no-changes|help|version)$/.test(flag));
  const told = parsed.usage.edits || flags.some((flag) => /^(?:-[aA]|--autocorrect(?:-all)?|--fix)$/.test(flag));
  if (!told && (!byDefault || checks || parsed.words.includes('--check'))) return [];

  const given = values.filter(({ operand, text }) => operand && !/^(?:fmt|format|check|lint)$/.test(text));
  const paths = given.length > 0 ? given.map(({ text }) => text.replace(/\/\.\.\.$|(?:^|\/)[^/]*\*.*/s, '')) : ['.'];
  const folders = paths
    .map((path) => resolvePath(path || '.', cwd, trace))
    .filter((at) => kindAt(at, trace) === 'folder');
  const isIgnored = ignoredBy(textOf(`${cwd}/.${program}ignore`, trace) ?? '');
  const reach = { disk: diskOf(trace), budget: trace.budget };
  const found = folders.flatMap((folder) => expandGlob(`${escapeGlob(folder)}/**/*`, '/', reach));
  return found.filter((path) => files.test(path) && !isIgnored(pathBelow(cwd, path) ?? path));
}

/** An ignore file that takes something back with `!` is not followed, so that no file is missed. */
function ignoredBy(text: string): (path: string) => boolean {
  const lines = /^!/m.test(text) ? [] : (text.match(/[^\r\n\uFEFF]+/g) ?? []);
  const patterns = lines.map((line) => line.trim().replace(/\/(?:\*\*)?$/, ''));
  const globs = patterns.map((pattern) =>
    pattern.includes('/') ? `/${pattern.replace(/^\//, '')}/*` : `*/${pattern}/*`,
  );
  return (path) => globs.some((glob) => matchesGlob(glob, `/${path}/`));
}
