import { build } from '../installation.ts';
import { homeFolder, statePath } from '../state/files.ts';
import { readBriefly } from './read-briefly.ts';

const [FIRST_SAVES, MOST_SAVES] = [10, 40];

/** After the first saves, one run in fifty saves again. It saves all its bundles, so the cost falls on few calls. */
const isSavingRun = Math.random() < 1 / 50;

let pathStart: string | undefined;

/** V8 checks only the length of the source, so the name has to tell builds apart. Node's options matter too. */
export function codeCachePath(name: string): string {
  const { version, arch, execArgv } = process;
  pathStart ??= statePath(homeFolder(), 'cache', 'code', `${build.id}-${version}-${arch}-${execArgv.length}-`);
  return pathStart + name;
}

export interface CodeCache {
  code: Buffer;
  /** How often it has been saved. */
  saves: number;
}

/** The last byte counts the saves. V8 itself rejects code that is cut short or is not its own. */
export function readCodeCache(name: string): CodeCache | undefined {
  try {
    const bytes = readBriefly(codeCachePath(name));
    return bytes.length > 1 ? { code: bytes.subarray(0, -1), saves: bytes[bytes.length - 1] ?? 0 } : undefined;
  } catch {
    return undefined;
  }
}

/** Each save adds the functions that this run needed. */
export function isDueToSave({ saves }: CodeCache): boolean {
  return saves < (isSavingRun ? MOST_SAVES : FIRST_SAVES);
}
