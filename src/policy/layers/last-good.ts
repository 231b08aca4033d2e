import { createHash } from 'node:crypto';
import { readState, statePath, writeState } from '../../state/files.ts';
import type { TreeSource } from './policy-tree.ts';

/** The text that each policy file had when it last loaded. Its denies and asks hold while the file is broken. */
export function lastGoodStore(home: string): NonNullable<TreeSource['lastGood']> {
  const pathOf = (file: string): string =>
    statePath(home, 'last-good', `${createHash('sha256').update(file).digest('hex').slice(0, 32)}.json`);
  const get = (file: string): string | undefined => {
    const text = readState<{ text?: unknown }>(pathOf(file))?.text;
    return typeof text === 'string' ? text : undefined;
  };
  return {
    get,
    set(file, text) {
      try {
        if (get(file) !== text) writeState(pathOf(file), { file, text });
      } catch {
        // A full or read-only disk must not stop a sound policy from loading.
      }
    },
  };
}
