import { closeSync, openSync, readSync } from 'node:fs';

// A file of JSON values from which a reader takes only what it looks up. Keys are spread over slots by their hash.
// It holds the number of slots, then where each slot starts and where the last one ends, then the slots.

const WORD = 4;

let openFiles: FinalizationRegistry<number> | undefined;

/** FNV-1a: quick, and no defence against chosen input. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

export function tableBytes(entries: Map<string, unknown>): Buffer {
  const size = 2 * entries.size + 1;
  const slots = new Array<[string, unknown][] | undefined>(size);
  entries.forEach((value, key) => {
    const slot = hashOf(key) % size;
    slots[slot] = slots[slot]?.concat([[key, value]]) ?? [[key, value]];
  });
  const words = new Uint32Array(size + 2);
  const texts: string[] = [];
  let position = words.byteLength;
  words[0] = size;
  for (let slot = 0; slot <= size; slot++) {
    words[slot + 1] = position;
    if (!slots[slot]) continue;
    const text = JSON.stringify(slots[slot]);
    texts.push(text);
    position += Buffer.byteLength(text);
  }
  return Buffer.concat([new Uint8Array(words.buffer), Buffer.from(texts.join(''))]);
}

/** A look-up that gives the same object for the same key. Opening or using a damaged table throws. */
export function openTable(path: string): (key: string) => unknown {
  const file = openSync(path, 'r');
  const fill = <View extends Uint8Array | Uint32Array>(view: View, position: number): View => {
    if (readSync(file, view, 0, view.byteLength, position) < view.byteLength) throw new Error(`${path} is cut short`);
    return view;
  };
  const parsed = new Map<number, Map<string, unknown>>();
  // The file stays open while the look-up lives, so that replacing it cannot mix two tables.
  openFiles ??= new FinalizationRegistry(closeSync);
  openFiles.register(parsed, file);

  const size = fill(new Uint32Array(1), 0)[0] ?? 0;
  if (size === 0 || size > 1 << 24) throw new Error(`${path} is damaged`);
  const starts = fill(new Uint32Array(size + 1), WORD);
  fill(new Uint8Array(1), (starts[size] ?? 0) - 1);
  return (key) => {
    const slot = hashOf(key) % size;
    const start = starts[slot] ?? 0;
    const end = starts[slot + 1] ?? 0;
    if (start === 0 || end < start) throw new Error(`${path} is damaged`);
    if (start === end) return undefined;
    if (!parsed.has(slot))
      parsed.set(slot, new Map(JSON.parse(fill(Buffer.allocUnsafe(end - start), start).toString())));
    return parsed.get(slot)?.get(key);
  };
}
