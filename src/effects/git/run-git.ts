import { remembered } from '../../text/remembered.ts';

const TIMEOUT_MS = 2000;
/** A call may need many commands. After this long, git counts as failed. */
const CALL_TIME_MS = 5000;
const MOST_OUTPUT = 16 * 1024 * 1024;

const NO_DIFF_PROGRAMS = ['--no-ext-diff', '--no-textconv'];
/** Looking into a submodule starts another git, with filters of its own. */
const NO_SUBMODULES = '--ignore-submodules=dirty';

/** These compare files with the index, which passes them through filters. Each has the options that it is given. */
const READS_FILES: Record<string, string[]> = {
  status: [NO_SUBMODULES],
  diff: [...NO_DIFF_PROGRAMS, NO_SUBMODULES],
  'diff-files': [...NO_DIFF_PROGRAMS, NO_SUBMODULES],
  'diff-index': [...NO_DIFF_PROGRAMS, NO_SUBMODULES],
  'hash-object': [],
  'ls-files': [],
};

/** These pass no file through a filter. */
const READS_HISTORY: Record<string, string[]> = {
  log: NO_DIFF_PROGRAMS,
  show: NO_DIFF_PROGRAMS,
  'diff-tree': NO_DIFF_PROGRAMS,
  branch: [],
  clean: ['--dry-run'],
  'cat-file': [],
  'check-ignore': [],
  config: [],
  'for-each-ref': [],
  grep: [],
  'ls-tree': [],
  'merge-base': [],
  'rev-list': [],
  'rev-parse': [],
  'symbolic-ref': [],
  worktree: [],
};

/** These exit with 1 when they find nothing. */
const SEARCHES = ['check-ignore', 'config', 'grep'];

const SETTINGS = [
  ['core.fsmonitor', ''],
  ['core.hooksPath', '/dev/null'],
  ['core.quotePath', 'false'],
  ['color.ui', 'never'],
  // Refreshing takes the index's lock. Without it, `diff --name-only` also lists files that were merely touched.
  ['diff.autoRefreshIndex', 'false'],
  ['diff.submodule', 'short'],
  ['log.showSignature', 'false'],
  ['status.submoduleSummary', 'false'],
  ['submodule.recurse', 'false'],
];

const VARIABLES = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' };

/** This process's environment, less the variables such as GIT_DIR that would point git at another repository. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!CONFIG_(?:GLOBAL|(?:NO)?SYSTEM))/i.test(name),
  );
  return { ...Object.fromEntries(inherited), ...VARIABLES };
}

function start(folder: string, args: string[], settings: string[][], input = ''): string | undefined {
  // `-c` cannot spell a key that holds `=`, as a filter's name may. Git before 2.31 knows only `-c`.
  if (settings.some(([key = '']) => key.includes('='))) return undefined;
  const options = ['--no-pager', '-C', folder, ...settings.flatMap(([key, value]) => ['-c', `${key}=${value}`])];
  const { status, stdout, error } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', [...options, ...args], {
      env: gitEnvironment(),
      input,
      encoding: 'utf8',
      stdio: [input ? 'pipe' : 'ignore', 'pipe', 'ignore'],
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL',
      maxBuffer: MOST_OUTPUT,
      windowsHide: true,
    });
  return !error && (status === 0 || (status === 1 && args.slice(0, 2).some((arg) => SEARCHES.includes(arg))))
    ? stdout
    : undefined;
}

/** Git has no switch for all filters, so each one that is configured is emptied. */
function withoutFilters(folder: string, ask: typeof start): string[][] | undefined {
  const keys = ask(folder, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'], SETTINGS)?.split('\0');
  if (!keys) return undefined;
  const filters = new Set(keys.filter(Boolean).map((key) => key.slice(0, key.lastIndexOf('.'))));
  return [...filters].flatMap((filter) =>
    ['clean', 'smudge', 'process', 'required'].map((key) => [`${filter}.${key}`, '']),
  );
}

/**
 * What a git command that only reads prints in a native folder. Undefined if it fails, hangs or prints too much, and for
 * a subcommand that is not listed above. No program that the repository configures is run, and no lock is taken.
 */
export function runGit(folder: string, args: string[], input = '', ask = start): string | undefined {
  const first = args.findIndex((arg) => !arg.startsWith('-'));
  const command = args[first] ?? '';
  const options = READS_FILES[command] ?? READS_HISTORY[command];
  if (!Array.isArray(options) || [folder, ...args].some((word) => word.includes('\0'))) return undefined;
  const onlyListsIndex =
    command === 'ls-files' && args.every((arg) => !/^-(?![zv]$|-(?:|full-name|literal-pathspecs)$)/.test(arg));
  const filters = command in READS_FILES && !onlyListsIndex ? withoutFilters(folder, ask) : [];
  return filters && ask(folder, args.toSpliced(first + 1, 0, ...options), [...SETTINGS, ...filters], input);
}

/** `runGit` for one call. Nothing of the call has run yet, so a question that it repeats, as in a loop, has one answer. */
export function gitForCall(): (folder: string, args: string[], input?: string) => string | undefined {
  const deadline = Date.now() + CALL_TIME_MS;
  const answerTo = remembered((question: string) =>
    Date.now() < deadline ? start(...(JSON.parse(question) as Parameters<typeof start>)) : undefined,
  );
  return (folder, args, input) => runGit(folder, args, input, (...question) => answerTo(JSON.stringify(question)));
}
