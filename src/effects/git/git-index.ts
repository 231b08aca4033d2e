import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';

/** Before its name, an entry has ten numbers of four bytes, an id and the length of the name. */
const [CHANGED_AT, MODIFIED_AT, SIZE_AT, ID_AT, NAME_LENGTH_AT] = [0, 8, 36, 40, 60];
const LENGTH_BITS = 0xfff;

/** Git's index, as far as a search of its bytes shows. It is not parsed, since a call asks about few of its entries. */
export class GitIndex {
  /** Undefined where paths are not all spelled out in it: from version 4 on, and in a split index. */
  private readonly bytes: Buffer | undefined;
  private readonly writtenAt: number = 0;
  private position = 0;

  constructor(gitDir: string) {
    try {
      this.writtenAt = statSync(`${gitDir}/index`).mtimeMs;
      const bytes = readFileSync(`${gitDir}/index`);
      const isSplit = readdirSync(gitDir).some((name) => name.startsWith('sharedindex.'));
      this.bytes = bytes.readUInt32BE(4) < 4 && !isSplit ? bytes : undefined;
    } catch {
      // An index that cannot be read shows nothing.
    }
  }

  /** Whether it lists this path, or any below it. Undefined if that does not show. */
  lists(path: string): boolean | undefined {
    const { bytes } = this;
    if (!bytes) return undefined;
    const hasNameFrom = (text: string): boolean => {
      for (let at = bytes.indexOf(text, NAME_LENGTH_AT); at >= 0; at = bytes.indexOf(text, at + 1)) {
        const length = Math.min(bytes.indexOf(0, at) - at, LENGTH_BITS);
        // Some entries have two more bytes of flags between the length and the name.
        if ([2, 4].some((back) => (bytes.readUInt16BE(at - back) & LENGTH_BITS) === length)) return true;
      }
      return false;
    };
    return hasNameFrom(`${path}\0`) || hasNameFrom(`${path}/`);
  }

  /** The id of a file's content, if the file has not been touched since git last looked at it. */
  idOfUntouched(path: string, stats: Stats): string | undefined {
    const { bytes } = this;
    const length = Buffer.byteLength(path);
    // A file that is as young as the index may have changed again within one tick of the clock.
    if (!bytes || length >= LENGTH_BITS || stats.mtimeMs >= this.writtenAt) return undefined;
    const name = Buffer.from(`..${path}\0`);
    name.writeUInt16BE(length);
    // The index is sorted, so each file is likely to follow the last one.
    let found = bytes.indexOf(name, this.position);
    if (found < 0) found = bytes.lastIndexOf(name, this.position);
    if (found < NAME_LENGTH_AT) return undefined;
    this.position = found;
    const entry = bytes.subarray(found - NAME_LENGTH_AT, found);
    const isTime = (at: number, milliseconds: number): boolean =>
      Math.abs(entry.readUInt32BE(at) * 1000 + entry.readUInt32BE(at + 4) / 1e6 - milliseconds) < 0.001;
    const isUntouched =
      // Git sets the size to nothing where it has found the times misleading.
      stats.size > 0 &&
      entry.readUInt32BE(SIZE_AT) === stats.size &&
      isTime(MODIFIED_AT, stats.mtimeMs) &&
      isTime(CHANGED_AT, stats.ctimeMs);
    return isUntouched ? entry.toString('hex', ID_AT) : undefined;
  }
}
