import { readState, statePath, writeState } from './files.ts';

const MOST_NOTES = 100;

/** The latest notes that a file equals the last commit's. One that is lost or cannot be written only costs time. */
export function unchangedNotes(home: string): { has(note: string): boolean; add(note: string): void } {
  const path = (): string => statePath(home, 'cache', 'unchanged-files.json');
  const read = (): unknown[] => [readState<{ notes?: unknown }>(path())?.notes ?? []].flat();
  let known: unknown[] | undefined;
  return {
    has(note) {
      known ??= read();
      return known.includes(note);
    },
    add(note) {
      try {
        writeState(path(), { notes: [note, ...read()].slice(0, MOST_NOTES) });
      } catch {
        // The next call reads git's objects again.
      }
    },
  };
}
