import { existsSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { executable } from '../../installation.ts';
import { replaceFile, statePath } from '../../state/files.ts';
import { shellQuote } from '../../text/shell-quote.ts';

/**
 * The one file that names this machine's Node and afk. The hooks read it into their own shell, so settings files hold
 * no paths and no second process is started. When afk has gone from there, the hooks go on to look on PATH.
 */
export function pinPath(home: string): string {
  return statePath(home, 'hook.sh');
}

/**
 * Each spares a short process work that only pays off in a long one. Any option of V8's also makes Node compile its own
 * modules afresh, so a call that loads `node:child_process` loses more than these gain.
 */
const QUICK_START_OPTIONS = [
  // A random hash seed.
  '--no-rehash-snapshot',
  // Machine code, until a call has run long enough to gain from it, and even then the slowest step of making it.
  '--baseline-batch-compilation-threshold=262144',
  '--no-turbo-inlining',
  // A second mapping of V8's own code, nearer to what it compiles.
  '--no-short-builtin-calls',
  // Machine code for a regular expression that runs only a few times.
  '--regexp-tier-up-ticks=100',
  '--no-regexp-peephole-optimization',
  // A first collection of garbage, and threads to help with it.
  '--min-semi-space-size=2',
  '--v8-pool-size=1',
  // Looking for modules: afk names its own by their real paths.
  '--preserve-symlinks-main',
  '--no-global-search-paths',
  // Reading OpenSSL's settings. The daemon and the exporter, which speak TLS, get none of these options.
  '--openssl-config=/dev/null',
];

/** Node refuses an option that it does not know, so they are only for versions that were tried, until Node is replaced. */
const QUICK_START = Number.parseInt(process.versions.node, 10) <= 26 ? QUICK_START_OPTIONS.join(' ') : '';

function pinScript(): string {
  return [
    `# Written by afk (format 1) for Node ${process.version}. Its hooks read this file to find it.`,
    `afk_node=${shellQuote(process.execPath)}`,
    `afk_main=${shellQuote(executable)}`,
    `afk_options=${shellQuote(QUICK_START)}`,
    '[ "$afk_node" -nt ~/.afk/hook.sh ] && afk_options=',
    '[ -x "$afk_node" ] || afk_node=$(command -v node) afk_options=',
    'if [ -n "$afk_node" ] && [ -f "$afk_main" ]; then',
    '  # Node reads these certificates at every start, and only the daemon needs them.',
    '  export AFK_EXTRA_CA_CERTS="${NODE_EXTRA_CA_CERTS-}"',
    '  unset NODE_EXTRA_CA_CERTS NODE_OPTIONS',
    '  exec "$afk_node" $afk_options "$afk_main" hook "$@"',
    'fi',
    '',
  ].join('\n');
}

/** Whether the hooks are pinned to some other Node or copy of afk than the running one. */
export function isPinStale(home: string): boolean {
  return existsSync(pinPath(home)) && readFileSync(pinPath(home), 'utf8') !== pinScript();
}

/** Makes the hooks run this copy of afk. */
export function pinHook(home: string): void {
  if (!existsSync(pinPath(home)) || isPinStale(home)) replaceFile(pinPath(home), pinScript(), { flush: true });
  // A package keeps its files' times, so a newer Node can be older than today. It is still newer than this Node.
  const builtAt = Math.ceil(statSync(process.execPath).mtimeMs / 1000);
  utimesSync(pinPath(home), builtAt, builtAt);
}

/** Lets pinned hooks follow an upgrade that left the old copy in place, as one under a new Node version does. */
export function repinHook(home: string): void {
  if (existsSync(pinPath(home))) pinHook(home);
}
