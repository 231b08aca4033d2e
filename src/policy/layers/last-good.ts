import { existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { readState, statePath, writeState } from '../../state/files.ts';
import { sha256 } from '../../text/sha256.ts';

/** Past this many, the texts of files that no longer exist go first, and then the oldest. */
const MOST_TEXTS = 256;

/** The text that each policy file had when it last loaded. Its denies and asks hold while the file is broken or empty. */
export interface LastGood {
  get(file: string): string | undefined;
  set(file: string, text: string): void;
}

export function lastGoodStore(home: string): LastGood {
  const folder = statePath(home, 'last-good');
  const pathOf = (file: string): string => join(folder, `${sha256(file, 32)}.json`);
  const get = (file: string): string | undefined => {
    const text = readState<{ text?: unknown }>(pathOf(file))?.text;
    return typeof text === 'string' ? text : undefined;
  };
  return {
    get,
    set(file, text) {
      try {
        if (get(file) === text) return utimesSync(pathOf(file), new Date(), new Date());
        writeState(pathOf(file), { file, text });
        prune(folder);
      } catch {
        // A full or read-only disk must not stop a sound policy from loading.
      }
    },
  };
}

function prune(folder: string): void {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  if (paths.length <= MOST_TEXTS) return;
  const texts = paths.map((path) => ({
    path,
    exists: existsSync(readState<{ file: string }>(path)?.file ?? ''),
    used: statSync(path).mtimeMs,
  }));
  texts.sort((a, b) => +b.exists - +a.exists || b.used - a.used);
  for (const { path } of texts.slice(MOST_TEXTS)) rmSync(path, { force: true });
}
