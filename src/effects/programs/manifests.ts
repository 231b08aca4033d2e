import { posix } from 'node:path';
import { resolvePath } from '../file-effects.ts';
import type { Site } from '../trace.ts';
import type { Arguments } from './arguments.ts';

/** The commands that install what a manifest lists, as program and operands, and the manifests that they read. */
const INSTALLERS: [command: RegExp, manifest: RegExp][] = [
  [
    /^(?:(?:npm|pnpm|yarn|bun|deno) (?:install\S*|ci|cit|it|dedupe|rebuild|prune|fetch|workspaces focus)|yarn $|lerna bootstrap)/,
    /\/(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|deno\.jsonc?)$/,
  ],
  [
    /^(?:pip[\d.]* (?:install|wheel)|pip-sync|uv (?:sync|run|build|pip (?:install|sync))|(?:poetry|pdm|pipenv|rye|pixi) (?:install|sync)|(?:hatch|rye|pixi) (?:run|test)|tox|nox)/,
    /(?:requirements|constraints)[^/]*(?:\/[^/]+)?\.(?:txt|in)$|\/(?:(?:pyproject|pixi|pylock)\.toml|setup\.(?:py|cfg)|Pipfile(?:\.lock)?|(?:uv|poetry|pdm)\.lock|tox\.ini)$/,
  ],
  [/^cargo (?:[bcrt]|build|check|run|test|nextest|bench|clippy|doc|fetch|vendor|fix) /, /\/Cargo\.(?:toml|lock)$/],
  [/^go (?:mod (?:tidy|download|vendor)|work sync|build|run|test|vet|generate) /, /\/go\.(?:mod|work)$/],
  [/^bundler? (?:$|install|cache|package)/, /\/(?:Gemfile(?:\.lock)?|gems\.rb|[^/]+\.gemspec)$/],
  [/^composer (?:install|i) /, /\/composer\.(?:json|lock)$/],
  [/^dotnet (?:restore|build|test|run|publish|pack) /, /\.[cfv][sb]proj$|\/Directory\.\w+\.props$/],
  [/^(?:mvnw?|gradlew?|sbt) /, /\/(?:pom\.xml|build\.(?:gradle(?:\.kts)?|sbt)|libs\.versions\.toml)$/],
  [/^mix deps\.get /, /\/mix\.(?:exs|lock)$/],
  [/^(?:dart|flutter) (?:pub get|run|test|build) /, /\/pubspec\.(?:yaml|lock)$/],
  [/^swift (?:build|test|run|package resolve) /, /\/Package\.(?:swift|resolved)$/],
  [/^pod install /, /\/Podfile$/],
];

/** These options name a list of packages, whatever the file is called. */
const NAMES_A_LIST = /^(?:-r|--(?:with-)?requirements?|--gemfile|-modfile)=(.*)/s;

/** The manifest that this command installs from, if the same call has written it. That adds a package. */
export function editedManifest(program: string, { operands, flags }: Arguments, site: Site): string | undefined {
  const { trace, cwd } = site;
  const command = `${[program, ...operands.slice(0, 2)].join(' ')} `;
  const manifest = INSTALLERS.find(([installs]) => installs.test(command))?.[1];
  if (!manifest) return undefined;
  const listed = /^(?:pip-sync|uv pip sync) /.test(command) ? operands : [];
  const named = [...listed, ...flags.flatMap((flag) => NAMES_A_LIST.exec(flag)?.[1] ?? [])];
  const isNew = (file: string): boolean =>
    /^-$|^\/dev\//.test(file) || trace.written.has(resolvePath(file, cwd, trace));
  const found = named.find(isNew) ?? [...trace.written.keys()].find((path) => manifest.test(path));
  return found && posix.basename(found);
}
