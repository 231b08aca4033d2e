import { closeSync, openSync, readSync } from 'node:fs';

// A file of JSON values from which a reader takes only what it looks up. It holds the number of entries, then the
// hashes of their keys in rising order, then where each entry starts and where the last one ends, then the entries.

const WORD = 4;
const MOST_ENTRIES = 1 << 24;

let openFiles: FinalizationRegistry<number> | undefined;

/** FNV-1a: quick, and no defence against chosen input. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

/** Never zero, which is what a hole in the file reads as. */
function keyHash(key: string): number {
  return hashOf(key) || 1;
}

export function tableBytes(table: Map<string, unknown>): Buffer {
  const entries = Array.from(table, (entry) => ({ hash: keyHash(entry[0]), text: JSON.stringify(entry) }));
  entries.sort((a, b) => a.hash - b.hash);
  const starts = [(2 * entries.length + 2) * WORD];
  for (const { text } of entries) starts.push((starts.at(-1) ?? 0) + Buffer.byteLength(text));
  const words = new Uint32Array([entries.length].concat(entries.map(({ hash }) => hash)).concat(starts));
  return Buffer.concat([new Uint8Array(words.buffer), Buffer.from(entries.map(({ text }) => text).join(''))]);
}

/** The first place in a rising list that holds `hash` or more. */
function placeOf(hash: number, hashes: Uint32Array): number {
  let low = 0;
  for (let high = hashes.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((hashes[middle] ?? 0) < hash) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A look-up that gives the same object for the same key. Opening or using a damaged table throws. */
export function openTable(path: string): (key: string) => unknown {
  const file = openSync(path, 'r');
  const fill = <View extends Uint8Array | Uint32Array>(view: View, position: number): View => {
    if (readSync(file, view, 0, view.byteLength, position) < view.byteLength) throw new Error(`${path} is cut short`);
    return view;
  };
  const found = new Map<string, unknown>();
  // The file stays open while the look-up lives, so that replacing it cannot mix two tables.
  openFiles ??= new FinalizationRegistry(closeSync);
  openFiles.register(found, file);

  const size = fill(new Uint32Array(1), 0)[0] ?? 0;
  if (size === 0 || size > MOST_ENTRIES) throw new Error(`${path} is damaged`);
  const hashes = fill(new Uint32Array(size), WORD);
  const starts = fill(new Uint32Array(size + 1), (size + 1) * WORD);
  fill(new Uint8Array(1), (starts[size] ?? 0) - 1);
  return (key) => {
    if (found.has(key)) return found.get(key);
    const hash = keyHash(key);
    const first = placeOf(hash, hashes);
    // A search that meets a hole ends just after it. That must not pass for a key that is not there.
    if (hashes[first - 1] === 0) throw new Error(`${path} is damaged`);
    for (let place = first; hashes[place] === hash; place++) {
      const start = starts[place] ?? 0;
      const entry = JSON.parse(fill(Buffer.allocUnsafe((starts[place + 1] ?? 0) - start), start).toString());
      found.set(entry[0], entry[1]);
    }
    return found.get(key);
  };
}
