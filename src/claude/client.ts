import { spawnSync } from 'node:child_process';

/** The first Claude Code that can block a call when its hook fails. */
export const BLOCKS_ON_FAILURE = '2.1.295';

/** The version of the `claude` on PATH; undefined if there is none that runs. */
export function clientVersion(): string | undefined {
  // npm installs a `.cmd` file on Windows, which only a shell can start.
  const { stdout } = spawnSync('claude --version', { shell: true, encoding: 'utf8', timeout: 20_000 });
  return /^\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0];
}

export function isOlder(version: string, floor: string): boolean {
  return version.localeCompare(floor, 'en', { numeric: true }) < 0;
}
