import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Script } from 'node:vm';
import { build } from '../installation.ts';
import { homeFolder, statePath } from '../state/locations.ts';

const KEEP_OTHERS_FOR = 7 * 24 * 3_600_000;

function cacheFolder(): string {
  return statePath(homeFolder(), 'cache', 'code');
}

/** V8 checks only the length of the source, so the name has to tell builds apart. */
function cacheName(name: string): string {
  return `${build.id}-${process.version}-${process.arch}-${name}`;
}

/** V8 would run damaged code. The file holds two copies, since comparing them is quicker than loading a hash function. */
export function readCodeCache(name: string): Buffer | undefined {
  try {
    const both = readFileSync(`${cacheFolder()}/${cacheName(name)}`);
    const code = both.subarray(0, both.length / 2);
    return code.length > 0 && code.equals(both.subarray(code.length)) ? code : undefined;
  } catch {
    return undefined;
  }
}

export function saveCodeCacheAtExit(name: string, script: Script): void {
  process.once('exit', () => {
    try {
      const folder = cacheFolder();
      const draft = `${folder}/draft-${process.pid}`;
      const code = script.createCachedData();
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, Buffer.concat([code, code]), { mode: 0o600 });
        renameSync(draft, `${folder}/${cacheName(name)}`);
      } finally {
        rmSync(draft, { force: true });
      }
      for (const other of readdirSync(folder).filter((file) => !file.startsWith(cacheName('')))) {
        if (Date.now() - statSync(`${folder}/${other}`).mtimeMs > KEEP_OTHERS_FOR) rmSync(`${folder}/${other}`);
      }
    } catch {
      // Without a cache afk is slower, and no less right.
    }
  });
}
