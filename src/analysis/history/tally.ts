/** Past this many keys the rarer half is dropped, so that memory does not grow with the history. */
const MOST_KEYS = 20_000;

export type Counted<T> = T & { count: number };

/** Counts by key, and keeps what the first of each was. */
export class Tally<T extends object> {
  private entries = new Map<string, Counted<T>>();

  add(key: string, first: () => T, count = 1): void {
    const entry = this.entries.get(key);
    if (entry) {
      entry.count += count;
      return;
    }
    if (this.entries.size >= MOST_KEYS) {
      this.entries = new Map([...this.entries].sort(([, a], [, b]) => b.count - a.count).slice(0, MOST_KEYS / 2));
    }
    this.entries.set(key, { ...first(), count });
  }

  /** The most frequent first. */
  ranked(): Counted<T>[] {
    return [...this.entries.values()].sort((a, b) => b.count - a.count);
  }
}
