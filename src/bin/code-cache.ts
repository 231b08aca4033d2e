import { readdirSync, rmSync, statSync } from 'node:fs';
import type { Script } from 'node:vm';
import { build } from '../installation.ts';
import { homeFolder, replaceFile, statePath } from '../state/files.ts';
import { readBriefly } from './read-briefly.ts';

const KEEP_OTHERS_FOR = 7 * 24 * 3_600_000;
const EAGER_SAVES = 3;
const MOST_SAVES = 40;

function cacheFolder(): string {
  return statePath(homeFolder(), 'cache', 'code');
}

/** V8 checks only the length of the source, so the name has to tell builds apart. Node's options matter too. */
function cacheName(name: string): string {
  return `${build.id}-${process.version}-${process.arch}-${process.execArgv.length}-${name}`;
}

export interface CodeCache {
  code: Buffer;
  /** How often it has been saved. */
  saves: number;
}

/** The last byte counts the saves. V8 itself rejects code that is cut short or is not its own. */
export function readCodeCache(name: string): CodeCache | undefined {
  try {
    const bytes = readBriefly(`${cacheFolder()}/${cacheName(name)}`);
    return bytes.length > 1 ? { code: bytes.subarray(0, -1), saves: bytes[bytes.length - 1] ?? 0 } : undefined;
  } catch {
    return undefined;
  }
}

/** Each save adds the functions that this run needed. Runs take turns at it, ever more rarely. */
export function isDueToSave({ saves }: CodeCache): boolean {
  return saves < MOST_SAVES && Math.random() * saves < EAGER_SAVES;
}

export function saveCodeCacheAtExit(name: string, script: Script, earlierSaves: number): void {
  // A call can load more than ten bundles, at which Node would warn of a leak.
  process.setMaxListeners(0);
  process.once('exit', () => {
    try {
      const folder = cacheFolder();
      const code = script.createCachedData();
      // Flushed, since V8 would run a file that a power cut had left with holes.
      replaceFile(`${folder}/${cacheName(name)}`, Buffer.concat([code, Buffer.of(earlierSaves + 1)]), { flush: true });
      for (const other of readdirSync(folder).filter((file) => !file.startsWith(cacheName('')))) {
        if (Date.now() - statSync(`${folder}/${other}`).mtimeMs > KEEP_OTHERS_FOR) rmSync(`${folder}/${other}`);
      }
    } catch {
      // Without a cache afk is slower, and no less right.
    }
  });
}
