import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

/** Each is a file of its own, so that a process reads only the ones that it imports. */
const BUNDLES: Record<string, string> = {
  hook: 'src/hook/main.ts',
  'hook-relay': 'src/hook/relay.ts',
  compile: 'src/policy/recompile.ts',
  learn: 'src/approval/learning/learn.ts',
  daemon: 'src/daemon/main.ts',
  telegram: 'src/telegram/channel.ts',
  cli: 'src/cli/main.ts',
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

/** Changes with any source or shipped policy: it dates caches and tells an old daemon from a new one. */
function buildId(): string {
  const hash = createHash('sha256').update(readFileSync('package.json'));
  for (const folder of ['src', 'policies']) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file));
    for (const file of files.sort()) if (statSync(file).isFile()) hash.update(readFileSync(file));
  }
  return hash.digest('hex').slice(0, 12);
}

export async function bundle(): Promise<void> {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const shared: BuildOptions = {
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    outdir: 'dist',
    logLevel: 'warning',
    define: { AFK_BUILD: JSON.stringify({ version, id: buildId() }) },
  };
  const executable: BuildOptions = {
    ...shared,
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    mainFields: ['module', 'main'],
    // cosmiconfig can load TypeScript files; afk never lets it.
    external: ['typescript'],
    supported: { 'dynamic-import': false },
    define: { ...shared.define, 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename' },
    plugins: [splitAtBundles],
  };
  const executables = Object.entries({ ...BUNDLES, afk: 'src/bin/afk.ts', 'claude-afk': 'src/bin/claude-afk.ts' }).map(
    // grammY's fetch knows an AbortSignal by the name of its class, which bundling would change.
    ([name, file]) => build({ ...executable, entryPoints: { [name]: file }, keepNames: name === 'telegram' }),
  );
  const library =
    existsSync('src/index.ts') &&
    build({ ...shared, entryPoints: ['src/index.ts'], format: 'esm', packages: 'external' });
  await Promise.all([...executables, library]);
}
