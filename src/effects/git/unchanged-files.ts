import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../../text/decode-text.ts';
import { orNothing } from '../../text/or-nothing.ts';
import { hashOf } from '../../text/stored-table.ts';

// Git's objects need zlib, and loading that costs more than the rest of the hook. So the hook notes which files it has
// found equal to a commit's. A note holds no contents, and fits only until the file is next touched.

export interface UnchangedNotes {
  has(note: string): boolean;
  add(note: string): void;
}

const LARGEST_FILE = 64 * 1024;
/** File times can be this coarse, so a file that is younger could change again without showing it. */
const SETTLES_WITHIN = 2500;

/** Changes whenever the file does: no program can set the change time back. */
function stampOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_FILE || Date.now() - stats.ctimeMs < SETTLES_WITHIN) return undefined;
  return `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

/** A file's text and the note that would stand for it. Undefined if it is unfit for one. */
function readSettled(file: string, place: string): { text: string; note: string } | undefined {
  const stamp = stampOf(file);
  if (!stamp) return undefined;
  const text = decodeText(readFileSync(file));
  return stampOf(file) === stamp ? { text, note: `${place} ${stamp} ${hashOf(text)} ${file}` } : undefined;
}

/**
 * What `readCommitted` returns, taken from the file itself if a note says that they are the same. `place` names the
 * commit and the path in it.
 */
export function unlessUnchanged(
  file: string,
  place: string,
  notes: UnchangedNotes,
  readCommitted: () => string | undefined,
): string | undefined {
  const onDisk = orNothing(() => readSettled(file, place));
  if (!onDisk) return readCommitted();
  if (notes.has(onDisk.note)) return onDisk.text;
  const committed = readCommitted();
  if (committed === onDisk.text) notes.add(onDisk.note);
  return committed;
}
