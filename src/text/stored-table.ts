// A table of JSON values from which a reader parses only what it looks up. Keys are spread over slots by their hash.
// The bytes are the number of slots, where each slot starts and where the last one ends, and then the slots.

const WORD = 4;

/** FNV-1a: quick, and no defence against chosen input. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

export function writeTable(entries: Map<string, unknown>): Buffer {
  const slots = Array.from({ length: 4 * entries.size + 1 }, (): [string, unknown][] | undefined => undefined);
  for (const entry of entries) {
    const slot = hashOf(entry[0]) % slots.length;
    slots[slot] = [...(slots[slot] ?? []), entry];
  }
  const texts = slots.map((slot) => (slot ? JSON.stringify(slot) : ''));
  const head = Buffer.alloc(WORD * (slots.length + 2));
  const words = new DataView(head.buffer, head.byteOffset);
  let position = head.length;
  words.setUint32(0, slots.length);
  for (const [slot, text] of [...texts, ''].entries()) {
    words.setUint32(WORD * (slot + 1), position);
    if (text) position += Buffer.byteLength(text);
  }
  return Buffer.concat([head, Buffer.from(texts.join(''))]);
}

/** A look-up that gives the same object for the same key. It throws if the bytes are damaged. */
export function readTable(bytes: Buffer): (key: string) => unknown {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const size = words.getUint32(0);
  if (words.getUint32(WORD * (size + 1)) !== bytes.length) throw new Error('the table is cut short');
  const parsed = new Map<number, Map<string, unknown>>();
  return (key) => {
    const slot = hashOf(key) % size;
    const start = words.getUint32(WORD * (slot + 1));
    const end = words.getUint32(WORD * (slot + 2));
    if (start === 0 || end < start) throw new Error('the table is damaged');
    if (start === end) return undefined;
    if (!parsed.has(slot)) parsed.set(slot, new Map(JSON.parse(bytes.toString('utf8', start, end))));
    return parsed.get(slot)?.get(key);
  };
}
