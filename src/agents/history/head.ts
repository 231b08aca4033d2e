import { closeSync, openSync, readSync } from 'node:fs';

/** The start of a transcript, which says whose it is and where it ran. Empty if it cannot be read. */
export function headOf(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const buffer = Buffer.allocUnsafe(4096);
    return buffer.toString('utf8', 0, readSync(file, buffer));
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
