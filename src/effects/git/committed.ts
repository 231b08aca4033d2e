import { dirname, sep } from 'node:path';
import { decodeText } from '../../text/decode-text.ts';
import { findRepository } from '../repository.ts';
import { LastCommit } from './last-commit.ts';
import { runGit } from './run-git.ts';
import { type UnchangedNotes, unlessUnchanged } from './unchanged-files.ts';

/** The commit that was read last, with its trees. One call mostly asks for several files. */
let latest: { root: string; commit: LastCommit } | undefined;

/**
 * The text that HEAD holds for a file, given by its real, native path. Staged is not committed. Undefined if HEAD has no
 * such file, or if that cannot be found out. With `notes`, a file that was found unchanged is not looked up again.
 */
export function committedText(file: string, notes?: UnchangedNotes): string | undefined {
  const repository = findRepository(dirname(file));
  if (!repository) return undefined;
  const { root } = repository;
  const path = file.slice(root.endsWith(sep) ? root.length : root.length + 1).replaceAll(sep, '/');
  try {
    const now = new LastCommit(repository);
    if (latest?.root !== root || latest.commit.id !== now.id) latest = { root, commit: now };
    const { commit } = latest;
    const read = (): string | undefined => {
      const entry = commit.entryAt(path);
      return entry?.kind === 'file' ? decodeText(commit.content(entry.id)) : undefined;
    };
    return notes && commit.id ? unlessUnchanged(file, `${commit.id}:${path}`, notes, read) : read();
  } catch {
    return runGit(root, ['cat-file', 'blob', `HEAD:${path}`]);
  }
}
