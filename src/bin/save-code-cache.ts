import { readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Script } from 'node:vm';
import { replaceFile } from '../state/files.ts';
import { codeCachePath } from './code-cache.ts';

const KEEP_OTHERS_FOR = 7 * 24 * 3_600_000;

export function saveCodeCacheAtExit(name: string, script: Script, earlierSaves: number): void {
  // A call can load more than ten bundles, at which Node would warn of a leak.
  process.setMaxListeners(0);
  process.once('exit', () => {
    try {
      const path = codeCachePath(name);
      // Flushed, since V8 would run a file that a power cut had left with holes.
      replaceFile(path, Buffer.concat([script.createCachedData(), Buffer.of(earlierSaves + 1)]), { flush: true });
      removeOtherBuilds(dirname(path));
    } catch {
      // Without a cache afk is slower, and no less right.
    }
  });
}

function removeOtherBuilds(folder: string): void {
  const paths = readdirSync(folder).map((file) => join(folder, file));
  for (const other of paths.filter((path) => !path.startsWith(codeCachePath('')))) {
    if (Date.now() - statSync(other).mtimeMs > KEEP_OTHERS_FOR) rmSync(other);
  }
}
