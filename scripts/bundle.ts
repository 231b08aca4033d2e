import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

/** Each is a file of its own, so that a process reads only the ones that it imports. */
const BUNDLES: Record<string, string> = {
  afk: 'src/bin/afk.ts',
  'claude-afk': 'src/bin/claude-afk.ts',
  hook: 'src/bin/hook.ts',
  'hook-codex': 'src/bin/hooks/codex.ts',
  'hook-gemini': 'src/bin/hooks/gemini.ts',
  'hook-copilot': 'src/bin/hooks/copilot.ts',
  'hook-opencode': 'src/bin/hooks/opencode.ts',
  'hook-relay': 'src/gateway/relay.ts',
  'claude-instruct': 'src/agents/claude/deliver-instruction.ts',
  compile: 'src/policy/cache/recompile.ts',
  learn: 'src/policy/learn/learn.ts',
  daemon: 'src/bin/daemon.ts',
  'large-payload': 'src/bin/large-payload.ts',
  otlp: 'src/bin/otlp.ts',
  watchdog: 'src/bin/watchdog.ts',
  telegram: 'src/channels/telegram/channel.ts',
  cli: 'src/cli/main.ts',
  minimatch: 'minimatch',
  picomatch: 'picomatch',
  re2js: 're2js',
};

/**
 * Modules that only some calls need, for code that cannot await an import. Each is a bundle of its own, and a plain
 * import of one loads it on the first call of one of its functions. So a part exports nothing but functions and types.
 * Modules that are nearly always needed together make one part.
 */
const PARTS: Record<string, string | string[]> = {
  'save-code-cache': 'src/bin/save-code-cache.ts',
  dependencies: 'src/effects/programs/dependencies.ts',
  'claude-folders': 'src/agents/claude/added-folders.ts',
  'copilot-servers': 'src/agents/copilot/mcp-servers.ts',
  git: 'src/effects/git/run-git.ts',
  loss: 'src/effects/loss/mark-losses.ts',
  'replaces-output': 'src/effects/loss/replaces-output.ts',
  'appended-steps': 'src/effects/programs/utilities/appended-steps.ts',
  'temporary-path': 'src/effects/programs/utilities/temporary-path.ts',
  wireit: 'src/effects/tasks/runners/wireit.ts',
  keep: 'src/state/kept/keep.ts',
  content: 'src/decide/content/examine.ts',
  staging: 'src/effects/git/staging.ts',
  bodies: ['src/effects/tasks/task-body.ts', 'src/effects/tasks/script-body.ts', 'src/effects/git/committed.ts'],
  'git-objects': 'src/effects/git/objects.ts',
  'bash-parser': 'src/effects/bash/parse.ts',
  braces: 'src/effects/bash/braces.ts',
  'shell-tests': 'src/effects/bash/conditions.ts',
  'contained-files': 'src/effects/code/contained-files.ts',
  environment: 'src/effects/programs/environment.ts',
  batch: 'src/effects/powershell/syntax/batch.ts',
  safeguards: 'src/effects/tasks/safeguards.ts',
  skills: 'src/effects/tasks/skills.ts',
  'sql-files': 'src/effects/tasks/sql-files.ts',
  workspaces: 'src/effects/tasks/runners/workspaces.ts',
  make: 'src/effects/tasks/runners/make.ts',
  just: 'src/effects/tasks/runners/just.ts',
  taskfile: 'src/effects/tasks/runners/taskfile.ts',
  mise: 'src/effects/tasks/runners/mise.ts',
  pyproject: 'src/effects/tasks/runners/pyproject.ts',
  'code-search': 'src/effects/code/search/search-code.ts',
  lookalikes: 'src/decide/match/lookalikes.ts',
  'project-tools': 'src/decide/bodies/project-tools.ts',
  trigrams: 'src/decide/match/trigrams.ts',
  variables: 'src/effects/context/variables.ts',
  'git-settings': 'src/effects/git/settings.ts',
  'kube-context': 'src/effects/context/kube-context.ts',
  'git-push': 'src/effects/git/push.ts',
  mcp: 'src/effects/mcp.ts',
  python: 'src/effects/code/python.ts',
  javascript: 'src/effects/code/javascript.ts',
  'one-liners': 'src/effects/code/one-liners.ts',
  sql: 'src/effects/code/sql.ts',
  awk: 'src/effects/code/awk.ts',
  'local-code': 'src/effects/code/local-code.ts',
  'installer-folders': 'src/effects/programs/installer-folders.ts',
  'possible-targets': 'src/effects/programs/possible-targets.ts',
  manifests: 'src/effects/programs/manifests.ts',
  'page-request': 'src/effects/context/page-request.ts',
  traits: 'src/effects/programs/traits.ts',
  'session-processes': 'src/effects/session-processes.ts',
  'powershell-launch': 'src/effects/powershell/launch.ts',
  'powershell-secrets': 'src/secrets/powershell-secrets.ts',
  powershell: 'src/effects/powershell/read-powershell.ts',
  'carries-secret': 'src/secrets/carries-secret.ts',
};

function filesOf(part: string): string[] {
  return [PARTS[part]].flat().map((file) => resolve(file));
}

function stubOf(name: string): string {
  const source = filesOf(name).map((file) => readFileSync(file, 'utf8'));
  const exported = source.join('\n').matchAll(/^export (?:function|\{) (\w+)/gm);
  return Array.from(
    exported,
    ([, each]) => `export const ${each} = (...args) => require('./${name}.cjs').${each}(...args);`,
  ).join('\n');
}

const splitAtParts: Plugin = {
  name: 'split-at-parts',
  setup(plugin) {
    const names = new Map(Object.keys(PARTS).flatMap((name) => filesOf(name).map((file) => [file, name] as const)));
    plugin.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir, importer }) => {
      const name =
        kind === 'import-statement' && importer !== '<stdin>' ? names.get(resolve(resolveDir, path)) : undefined;
      return name ? { path: name, namespace: 'part' } : undefined;
    });
    plugin.onResolve({ filter: /\.cjs$/, namespace: 'part' }, ({ path }) => ({ path, external: true }));
    plugin.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({ contents: stubOf(path) }));
  },
};

const splitAtBundles: Plugin = {
  name: 'split-at-bundles',
  setup(plugin) {
    const names = new Map(Object.entries(BUNDLES).map(([name, file]) => [resolve(file), name]));
    plugin.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
      const name = kind === 'dynamic-import' ? names.get(resolve(resolveDir, path)) : undefined;
      return name ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

/** Changes with anything that goes into a bundle: it dates caches and tells an old daemon from a new one. */
function buildId(): string {
  const hash = createHash('sha256').update(readFileSync('package.json'));
  for (const folder of ['src', 'policies', 'scripts']) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file));
    for (const file of files.sort()) if (statSync(file).isFile()) hash.update(readFileSync(file));
  }
  return hash.digest('hex').slice(0, 12);
}

function entryOf(name: string): BuildOptions {
  if (name in BUNDLES) return { entryPoints: [BUNDLES[name]] };
  const exports = filesOf(name).map((file) => `export * from ${JSON.stringify(file)};`);
  return { stdin: { contents: exports.join('\n'), resolveDir: '.' } };
}

/** Returns the files that went into it. */
async function buildExecutable(name: string, shared: BuildOptions): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    ...shared,
    ...entryOf(name),
    format: 'cjs',
    mainFields: ['module', 'main'],
    // cosmiconfig can load TypeScript files; afk never lets it.
    external: ['typescript'],
    supported: { 'dynamic-import': false },
    define: {
      ...shared.define,
      'import.meta.dirname': '__dirname',
      'import.meta.filename': '__filename',
      AFK_REQUIRE_BUNDLE: 'require',
    },
    inject: name === 'bash-parser' ? ['scripts/late-text-decoder.ts'] : [],
    plugins: [splitAtBundles, splitAtParts],
    // Reading a bundle is a large share of a short process.
    minify: true,
    legalComments: 'none',
    // grammY's fetch knows an AbortSignal by the name of its class.
    keepNames: name === 'telegram',
    metafile: true,
    write: false,
  });
  const ascii = outputFiles[0].text
    // This way to Node's own modules leaves out the module loader.
    .replaceAll('require("node:', 'process.getBuiltinModule("node:')
    // esbuild escapes every character but those in regular expressions.
    .replace(/[^\0-~]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync(`dist/${name}.cjs`, ascii, { mode: ascii.startsWith('#!') ? 0o755 : 0o644 });
  return Object.keys(metafile.inputs);
}

function writeLicences(inputs: string[]): void {
  const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
  writeFileSync('dist/bundled-licences.txt', notices.join('\n\n'));
}

export async function bundle(): Promise<void> {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const shared: BuildOptions = {
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    logLevel: 'warning',
    define: { AFK_BUILD: JSON.stringify({ version, id: buildId() }) },
  };
  mkdirSync('dist', { recursive: true });
  const [, ...inputs] = await Promise.all([
    build({ ...shared, entryPoints: ['src/index.ts'], outdir: 'dist', format: 'esm', packages: 'external' }),
    ...Object.keys({ ...BUNDLES, ...PARTS }).map((name) => buildExecutable(name, shared)),
  ]);
  writeLicences(inputs.flat());
}
