import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../core/session.ts';
import { UserError } from '../../user-error.ts';

const FETCH_TIMEOUT = 120_000;
const MOST_OUTPUT = 4 * 1024 * 1024;

/** One commit of a repository that has been fetched. */
export interface Fetched {
  commit: string;
  /** Undefined if the commit has no such file. */
  read(path: string): Buffer | undefined;
}

/** Fetches one commit into an empty bare repository. Nothing is checked out, so no hook, filter or submodule of it runs. */
export function withFetched<T>(
  url: string,
  ref: string | undefined,
  env: Environment,
  work: (fetched: Fetched) => T,
): T {
  const folder = mkdtempSync(join(tmpdir(), 'afk-fetch-'));
  // Inside a git hook, these would point at the project's own repository.
  const own = Object.entries(env).filter(
    ([name]) => !/^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/.test(name),
  );
  const git = (args: string[], input?: string) =>
    spawnSync(
      'git',
      ['-c', 'core.hooksPath=/dev/null', '-c', 'maintenance.auto=false', `--git-dir=${folder}`, ...args],
      {
        cwd: folder,
        // The address may come from a cloned repository, and other transports start programs that it names.
        env: { ...Object.fromEntries(own), GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh' },
        input,
        timeout: FETCH_TIMEOUT,
        maxBuffer: MOST_OUTPUT,
      },
    );
  try {
    git(['init', '--quiet', '--bare', '--template=']);
    const { status, stderr, error } = git(['fetch', '--quiet', '--depth=1', '--no-tags', '--', url, ref ?? 'HEAD']);
    const commit =
      status === 0 && String(git(['rev-parse', '--verify', '--quiet', 'FETCH_HEAD^{commit}']).stdout).trim();
    if (!commit) {
      const cause =
        error?.message ??
        (String(stderr)
          .trim()
          .split('\n')[0]
          ?.replace(/^fatal: /, '') ||
          'it is no commit');
      const hint = /^[\da-f]{7,39}$/.test(ref ?? '') ? '; a commit needs its whole id' : '';
      throw new UserError(`cannot fetch ${url}${ref ? `#${ref}` : ''}: ${cause}`, `nothing was changed${hint}`, 1);
    }
    const read = (path: string): Buffer | undefined => {
      const { stdout, error: tooLarge } = git(['cat-file', '--batch', '--follow-symlinks'], `${commit}:${path}\n`);
      if (tooLarge) throw new UserError(`\`${path}\` in ${url} is larger than 2 MiB`);
      const start = stdout.indexOf('\n') + 1;
      return /^\w+ blob \d+\n$/.test(stdout.toString('latin1', 0, start)) ? stdout.subarray(start, -1) : undefined;
    };
    return work({ commit, read });
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
