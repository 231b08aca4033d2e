import type { FileHandle } from 'node:fs/promises';

export const BLOCK_BYTES = 128 * 1024;
const NEWLINE = 10;

/** A stretch of a file that holds only whole lines, and so only whole characters. */
export interface FileBlock {
  file: FileHandle;
  start: number;
  end: number;
}

export async function readBlock({ file, start, end }: FileBlock): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}

/** The files in blocks, from the end of the last to the start of the first. */
export async function* blocksBackwards(files: FileHandle[]): AsyncIterable<[FileBlock, Buffer]> {
  for (const file of files.toReversed()) {
    let { size: end } = await file.stat();
    for (let length = BLOCK_BYTES; end > 0; ) {
      const from = Math.max(0, end - length);
      const bytes = await readBlock({ file, start: from, end });
      // What comes before the first line break belongs to a line that starts earlier.
      const skipped = from === 0 ? 0 : bytes.indexOf(NEWLINE) + 1;
      const holdsNoLine = from > 0 && (skipped === 0 || skipped === bytes.length);
      if (holdsNoLine) length *= 2;
      else {
        yield [{ file, start: from + skipped, end }, bytes.subarray(skipped)];
        [end, length] = [from + skipped, BLOCK_BYTES];
      }
    }
  }
}

/** The lines that contain `mark`. The others are never decoded. */
export function linesWith(mark: string, bytes: Buffer): string[] {
  const lines: string[] = [];
  for (let at = bytes.indexOf(mark); at >= 0; ) {
    const lineBreak = bytes.indexOf(NEWLINE, at);
    const end = lineBreak < 0 ? bytes.length : lineBreak;
    lines.push(bytes.toString('utf8', bytes.lastIndexOf(NEWLINE, at) + 1, end));
    at = bytes.indexOf(mark, end);
  }
  return lines;
}
