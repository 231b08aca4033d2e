import { dirname, join } from 'node:path';

interface Build {
  version: string;
  /** Differs between any two builds that could behave differently. */
  id: string;
}

/** Filled in by the bundler. */
declare const AFK_BUILD: Build | undefined;

export const build: Build = typeof AFK_BUILD === 'undefined' ? { version: 'source', id: 'source' } : AFK_BUILD;

/** This file and every bundle sit one folder below the package's root. */
export const packageRoot: string = dirname(import.meta.dirname);

/** The `afk` executable of this installation, to be run with Node. */
export const executable: string = join(packageRoot, 'dist', 'afk.cjs');

/** Another of its bundles, which runs as a process of its own. */
export function bundlePath(name: string): string {
  return join(packageRoot, 'dist', `${name}.cjs`);
}
