import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gitEnvironment } from '../effects/git/run-git.ts';
import { errorCode } from '../state/files.ts';
import { UserError } from '../user-error.ts';
import type { TestSpec } from './syntax/schema.ts';

type StatedFiles = NonNullable<TestSpec['files']>;

function git(root: string, ...args: string[]): void {
  // The user's own settings, hooks and ignore files have no say in a test.
  const env = { ...gitEnvironment(), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const settings = ['user.name=afk', 'user.email=afk@example.invalid', `core.hooksPath=${devNull}`];
  const { status, stderr, error } = spawnSync('git', [...settings.flatMap((each) => ['-c', each]), ...args], {
    cwd: root,
    env,
    encoding: 'utf8',
  });
  if (status !== 0) throw new UserError(`a test with \`files\` needs git: ${error?.message ?? stderr.trim()}`);
}

function writeFiles(folder: string, files: Record<string, string> = {}): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    try {
      mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
      if (!name.endsWith('/')) writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    } catch (error) {
      throw new UserError(
        `cannot write \`${name}\` for a test: ${errorCode(error)}`,
        'no path can be both a file and a folder',
      );
    }
  }
}

/** Runs `work` on a scratch repository that holds a test's files, below `folder`, and removes it afterwards. */
export function withStatedFiles<Result>(
  { committed, edited = {}, untracked, ignored = {} }: StatedFiles,
  folder: string,
  work: (root: string) => Result,
): Result {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'afk-test-')));
  const root = join(scratch, 'project');
  const base = join(root, folder);
  try {
    mkdirSync(base, { recursive: true });
    git(root, 'init', '--quiet', '--template=');
    // Unless the test says what an edited file held, it was committed with any other text.
    const earlier = Object.entries(edited).map(([name, text]) => [name, text === '' ? '\n' : '']);
    writeFiles(base, { ...Object.fromEntries(earlier), ...committed });
    git(root, 'add', '--all', '--force');
    git(root, 'commit', '--quiet', '--allow-empty', '--message=Start');
    writeFiles(base, { ...edited, ...untracked, ...ignored });
    const patterns = Object.keys(ignored).map((name) =>
      join('/', folder, name)
        .replaceAll('\\', '/')
        .replace(/[*?[ ]/g, '\\$&'),
    );
    writeFiles(join(root, '.git'), {
      'info/exclude': patterns.join('\n'),
      config: `[core]\nrepositoryformatversion = 0\nfilemode = false\nautocrlf = false\nexcludesFile = ""\n`,
    });
    return work(root);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
