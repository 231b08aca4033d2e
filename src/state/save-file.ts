import writeFileAtomic from 'write-file-atomic';
import { retryWhileOpen } from './files.ts';

/** Replaces a file that the user also edits, in one step. Its mode, its owner and a link to it stay. */
export function saveFile(path: string, text: string, options: { mode?: number } = {}): void {
  retryWhileOpen(path, () => writeFileAtomic.sync(path, text, { ...options }));
}
