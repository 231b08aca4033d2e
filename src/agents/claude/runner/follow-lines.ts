import { closeSync, existsSync, openSync, readSync } from 'node:fs';

const CHUNK = 1 << 20;
const NEWLINE = 0x0a;

function parsed<Entry>(line: string): Entry[] {
  try {
    return [Object(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** Follows a JSON Lines file, which need not exist yet: each call yields the entries completed since the last one. */
export function followLines<Entry>(path: string, start = 0): () => Generator<Entry> {
  let position = start;
  let partial: Buffer[] = [];
  const chunk = Buffer.allocUnsafe(CHUNK);
  return function* () {
    if (!existsSync(path)) return;
    const file = openSync(path, 'r');
    try {
      for (;;) {
        const bytes = chunk.subarray(0, readSync(file, chunk, 0, CHUNK, position));
        if (bytes.length === 0) return;
        position += bytes.length;
        const end = bytes.lastIndexOf(NEWLINE) + 1;
        const complete = end > 0 ? Buffer.concat([...partial, bytes.subarray(0, end)]).toString() : '';
        if (end > 0) partial = [];
        partial.push(Buffer.from(bytes.subarray(end)));
        yield* complete.split('\n').flatMap(parsed<Entry>);
      }
    } finally {
      closeSync(file);
    }
  };
}
