import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Action, FileChange } from '../../core/action.ts';
import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { withoutByteOrderMark } from '../../text/decode-text.ts';
import { isObject } from '../../text/json.ts';
import { resolvePath, textOf } from '../file-effects.ts';
import { recordImplied, type Site } from '../trace.ts';

/** The start of a command whose further operands are packages to add. */
const ADDS =
  /^(?:(?:npm|pnpm|yarn|bun|deno) (?:install|i|add)|pip[\d.]* install|uv pip install|(?:uv|poetry|pdm|rye|pixi|cargo|bundler?) add|(?:pipenv|conda|mamba|expo) install|go get|composer require|dotnet (?:add (?:\S+ )?package|package add)|(?:dart|flutter) pub add|git submodule add) /;

const LISTS_PACKAGES = /dependenc|^requires?(?:-dev)?$|^(?:dev-)?packages$|^imports$/i;

/** The names in a list or a table of packages, or in groups of them. */
function namesIn(value: unknown, isList = false): string[] {
  if (Array.isArray(value))
    return value.flatMap((each) => (isList && typeof each === 'string' ? packageIn(each) : namesIn(each)));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (!isList || Array.isArray(inner)) return namesIn(inner, isList || LISTS_PACKAGES.test(key));
    // Under a name that is already there, an alias or an address can bring another package.
    const source = isObject(inner) ? (inner.git ?? inner.package ?? inner.url) : inner;
    return typeof source === 'string' && /^(?!workspace:|catalog:).*[:/]/.test(source) ? `${key}@${source}` : key;
  });
}

function matching(pattern: RegExp): (text: string) => string[] {
  return (text) => [...text.matchAll(pattern)].map(([, name = '']) => name);
}

/** Each kind of manifest, and how to list the packages in its text. */
const MANIFESTS: [file: RegExp, names: (text: string) => string[]][] = [
  [/\/(?:package|composer|deno)\.json$/, (text) => namesIn(JSON.parse(text || '{}'))],
  [/\/(?:(?:pyproject|Cargo|pixi)\.toml|Pipfile)$/, (text) => namesIn(parseToml(text))],
  [/requirements[^/]*(?:\/[^/]+)?\.(?:txt|in)$/, (text) => matching(/^(?:-e +)?(\w\S*)/gm)(text).map(packageIn)],
  [/\/go\.mod$/, matching(/([\w.-]+\.\w+\/\S+) v\d/g)],
  [/\/(?:Gemfile|[^/]+\.gemspec)$/, matching(/^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([^"']+)/gm)],
  [/\/pom\.xml$/, matching(/<artifactId>([^<]+)/g)],
  [/\.gradle(?:\.kts)?$|\/libs\.versions\.toml$/, matching(/["']([\w.-]+:[\w.-]+)[:"']/g)],
  [/\.(?:cs|fs|vb)proj$|\/Directory\.\w+\.props$/, matching(/<Package\w+[^>]{0,200}?Include="([^"]+)/g)],
  [/\/mix\.exs$/, matching(/\{:(\w+),/g)],
  [/\/Package\.swift$/, matching(/url: *"([^"]+)/g)],
];

/** A requirement without its version. */
function packageIn(spec: string): string {
  return spec.includes('://') ? spec : spec.replace(/(?<=.)[@=<>~!;[ ].*/s, '');
}

function addedByCommand({ program, operands }: RunEffect): string[] {
  const command = `${[program, ...operands].join(' ')} `;
  if (/^(?:npm|pnpm) pkg set /.test(command)) return matching(/ependencies\.([^=\s]+)=/g)(command);
  const start = ADDS.exec(command)?.[0];
  const named = start ? operands.slice(start.trim().split(' ').length - 1) : [];
  return named.filter((word) => !/^\.(?:$|[/[])/.test(word)).map(packageIn);
}

/** Undefined if the change would not apply as it stands. */
function textAfter(change: FileChange, before: string): string | undefined {
  if (change.kind !== 'edit') return change.kind === 'write' ? change.content : '';
  let text = before.replaceAll('\r\n', '\n');
  for (const { before: old, after, everywhere } of change.replacements) {
    if (!text.includes(old)) return undefined;
    text = everywhere ? text.replaceAll(old, () => after) : text.replace(old, () => after);
  }
  return text;
}

function addedToManifest(path: string, action: Action, { cwd, trace }: Site): string[] {
  const names = MANIFESTS.find(([file]) => file.test(path))?.[1];
  if (!names || path.includes('/node_modules/')) return [];
  const before = trace.world.files.read?.(path)?.toString() ?? '';
  const changes = action.kind === 'change' ? action.changes : [];
  const change = changes.find((each) => resolvePath(each.path, cwd, trace) === path);
  const after = change ? textAfter(change, before) : textOf(path, trace);
  try {
    if (after === undefined || after.includes(UNKNOWN)) return [UNKNOWN];
    const [had, has] = [before, after].map((text) => new Set(names(withoutByteOrderMark(text))));
    return [...(has ?? [])].filter((name) => !had?.has(name));
  } catch {
    // A manifest that does not parse may hold anything.
    return [UNKNOWN];
  }
}

/** Records an `add-dependency` for each package that a call adds, by a package manager or by changing a manifest. */
export function recordDependencies(action: Action, site: Site): void {
  for (const effect of [...site.trace.effects]) {
    const isWrite = effect.kind === 'write';
    if (!isWrite && effect.kind !== 'run') continue;
    const names = effect.kind === 'run' ? addedByCommand(effect) : addedToManifest(effect.path, action, site);
    const part = isWrite && action.kind !== 'shell' ? posix.basename(effect.path) : effect.part;
    for (const name of names)
      recordImplied({ kind: 'dependency', name }, { ...site, part, branch: effect.branch ?? '' });
  }
}
