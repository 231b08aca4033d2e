import { dirname, sep } from 'node:path';
import { decodeText } from '../../text/decode-text.ts';
import { findRepository } from '../repository.ts';
import { LastCommit } from './last-commit.ts';
import { runGit } from './run-git.ts';
import { type UnchangedNotes, unlessUnchanged } from './unchanged-files.ts';

/**
 * Gives the text that HEAD holds for a file, by its real, native path. Staged is not committed. Undefined if HEAD has no
 * such file, or if that cannot be found out. With `notes`, a file that was found unchanged is not looked up again.
 * It reads each repository's HEAD once, so it serves only as long as the disk stands still.
 */
export function committedReader(notes?: UnchangedNotes): (file: string) => string | undefined {
  const commits = new Map<string, LastCommit>();
  return (file) => {
    const repository = findRepository(dirname(file));
    if (!repository) return undefined;
    const { root } = repository;
    const path = file.slice(root.endsWith(sep) ? root.length : root.length + 1).replaceAll(sep, '/');
    try {
      const commit = commits.get(root) ?? new LastCommit(repository);
      commits.set(root, commit);
      const read = (): string | undefined => {
        const entry = commit.entryAt(path);
        return entry?.kind === 'file' ? decodeText(commit.content(entry.id)) : undefined;
      };
      return notes && commit.id ? unlessUnchanged(file, `${commit.id}:${path}`, notes, read) : read();
    } catch {
      return runGit(root, ['cat-file', 'blob', `HEAD:${path}`]);
    }
  };
}
