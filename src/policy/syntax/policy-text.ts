import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '../../user-error.ts';
import type { Diagnostic } from './diagnostic.ts';

const LARGEST_POLICY = 2 * 1024 * 1024;

/** A file's text; undefined if there is no such file; or why it cannot be read. */
export type ReadPolicy = (file: string) => string | Diagnostic | undefined;

export const readPolicyText: ReadPolicy = (file) => {
  try {
    const entry = statSync(file, { throwIfNoEntry: false });
    if (!entry) return undefined;
    // Reading a pipe or a device could hang the hook.
    if (!entry.isFile()) return { code: 'unreadable', file, message: 'this is not a regular file' };
    return entry.size > LARGEST_POLICY ? tooLarge(file) : decodePolicy(readFileSync(file), file);
  } catch (error) {
    return { code: 'unreadable', file, message: messageOf(error) };
  }
};

export function decodePolicy(bytes: Uint8Array, file: string): string | Diagnostic {
  if (bytes.length > LARGEST_POLICY) return tooLarge(file);
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return text.includes('\0') ? notUtf8(file) : text;
  } catch {
    return notUtf8(file);
  }
}

function tooLarge(file: string): Diagnostic {
  return { code: 'limit', file, message: 'the file is larger than 2 MiB', help: 'split it with `extends`' };
}

function notUtf8(file: string): Diagnostic {
  return { code: 'unreadable', file, message: 'the file is not UTF-8 text', help: 'save it again as UTF-8' };
}
