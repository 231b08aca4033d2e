import { existsSync, readFileSync, rmSync } from 'node:fs';
import { replaceFile, statePath } from '../../state/files.ts';
import { sha256 } from '../../text/sha256.ts';
import type { Hooks } from './hooks.ts';
import { addHooks, removeOwnHooks } from './hooks-edit.ts';

// Removing the hooks also removes what they leave empty, so it cannot tell `"hooks": {}` from no such key, or `{}` from
// no file. For those few files a copy is kept, and it is used only while nothing else in the file has changed.

function copyPath(home: string, path: string): string {
  return statePath(home, 'originals', `v1-${sha256(path, 16)}`);
}

function pruned(text: string): string | undefined {
  const rest = removeOwnHooks(text);
  return rest.trim() === '{}' ? undefined : rest;
}

function afterRoundTrip(original: string, hooks: Hooks): string | undefined {
  return pruned(addHooks(original, hooks));
}

/** Notes what a settings file held before the hooks were added. Undefined stands for no file. */
export function keepOriginal(home: string, path: string, original: string | undefined, hooks: Hooks): void {
  const copy = copyPath(home, path);
  rmSync(copy, { force: true });
  if (original === undefined || afterRoundTrip(original, hooks) === original) return;
  replaceFile(copy, original, { flush: true });
}

/** What an installed settings file holds without afk's hooks; undefined if it exists only for them. */
export function withoutHooks(home: string, path: string, installed: string, hooks: Hooks): string | undefined {
  const rest = pruned(installed);
  const copy = copyPath(home, path);
  const original = existsSync(copy) ? readFileSync(copy, 'utf8') : undefined;
  return original !== undefined && afterRoundTrip(original, hooks) === rest ? original : rest;
}
