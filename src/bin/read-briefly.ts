import { closeSync, openSync, readSync } from 'node:fs';

/** Larger than any bundle or its code. Pages that are never touched cost nothing. */
const scratch = Buffer.allocUnsafeSlow(8 * 1024 * 1024);

/**
 * A file's bytes, with the ASCII texts `before` and `after` around them. They are valid only until the next call: one
 * buffer is reused, because touching new memory costs more than the read.
 */
export function readBriefly(path: string, before = '', after = ''): Buffer {
  const file = openSync(path, 'r');
  try {
    let length = scratch.write(before);
    for (let count = 1; count > 0; length += count)
      count = readSync(file, scratch, length, scratch.length - length, null);
    return scratch.subarray(0, length + scratch.write(after, length));
  } finally {
    closeSync(file);
  }
}
