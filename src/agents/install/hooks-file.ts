import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type ParseError, parseTree, printParseErrorCode, stripComments } from 'jsonc-parser';
import { replaceFile, statePath } from '../../state/files.ts';
import { saveFile } from '../../state/save-file.ts';
import { withoutByteOrderMark } from '../../text/decode-text.ts';
import { isObject } from '../../text/json.ts';
import { sha256 } from '../../text/sha256.ts';
import { UserError } from '../../user-error.ts';
import { type Handler, type Hooks, isOwnHandler } from './hooks.ts';
import { addHooks, removeOwnHooks } from './hooks-edit.ts';

/** A JSON file that holds hooks among other things. Only the outline of `hooks` has been checked. */
export interface HooksFile {
  hooks?: Hooks;
}

export interface HooksFormat {
  /** The program that reads the file. */
  product: string;
  comments?: boolean;
}

export interface Edit {
  path: string;
  changed: boolean;
}

export interface HooksText<Content = HooksFile> {
  /** Exactly as stored, with any byte order mark. Absent when there is no file. */
  text?: string;
  settings: Content;
}

function syntaxFault(json: string, { comments }: HooksFormat): string | undefined {
  const errors: ParseError[] = [];
  parseTree(json, errors, { disallowComments: !comments });
  const [first] = errors;
  if (!first) return undefined;
  const before = json.slice(0, first.offset);
  const isTrailingComma = before.trimEnd().endsWith(',') && /[\]}]/.test(json.charAt(first.offset));
  const words = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  const cause = isTrailingComma ? 'trailing comma' : words.toLowerCase();
  return `${cause} at line ${(isTrailingComma ? before.trimEnd() : before).split('\n').length}`;
}

/** A byte order mark is allowed, and so is nothing at all. */
export function parseHooksFile(text: string, source: string, format: HooksFormat): HooksFile {
  const unusable = (cause: string): UserError =>
    new UserError(`\`${source}\` ${cause}`, `${format.product} cannot use it either: mend it and try again`);
  if (text.trim() === '') return {};
  const json = withoutByteOrderMark(text);
  const fault = syntaxFault(json, format);
  if (fault) throw unusable(`is not valid JSON: ${fault}`);
  const settings: unknown = JSON.parse(stripComments(json));
  if (!isObject(settings)) throw unusable('does not hold a JSON object');
  const { hooks = {} } = settings;
  if (!isObject(hooks)) throw unusable('has a `hooks` that is not an object');
  const odd = Object.keys(hooks).find((event) => !Array.isArray(hooks[event]));
  if (odd !== undefined) throw unusable(`has a \`hooks.${odd}\` that is not a list`);
  return settings;
}

export function readHooksFile(path: string, format: HooksFormat): HooksText {
  if (!existsSync(path)) return { settings: {} };
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new UserError(`\`${path}\` is not UTF-8 text`, 'save it as UTF-8 and try again');
  const text = bytes.toString();
  return { text, settings: parseHooksFile(text, path, format) };
}

/** afk's own entries, in the shape in which it writes them. */
export function ownHooks({ hooks = {} }: HooksFile): Hooks {
  const own: Hooks = {};
  for (const [event, groups] of Object.entries(hooks)) {
    for (const group of groups) {
      const handlers: Handler[] = Array.isArray(group?.hooks) ? group.hooks.filter(isOwnHandler) : [];
      if (handlers.length > 0) own[event] = [...(own[event] ?? []), { ...group, hooks: handlers }];
    }
  }
  return own;
}

// Removing the hooks also removes what they leave empty, so it cannot tell `"hooks": {}` from no such key, or `{}` from
// no file. For those few files a copy is kept, and it is used only while nothing else in the file has changed.

function copyPath(home: string, path: string): string {
  return statePath(home, 'originals', `v1-${sha256(path, 16)}`);
}

/** The text without afk's hooks; undefined if it holds nothing else. */
function pruned(text: string): string | undefined {
  const rest = removeOwnHooks(text);
  return rest.trim() === '{}' ? undefined : rest;
}

/** Notes what a settings file held before the hooks were added. Undefined stands for no file. */
function keepOriginal(home: string, path: string, original: string | undefined, hooks: Hooks): void {
  const copy = copyPath(home, path);
  rmSync(copy, { force: true });
  if (original === undefined || pruned(addHooks(original, hooks)) === original) return;
  replaceFile(copy, original, { flush: true });
}

/** What an installed settings file holds without afk's hooks; undefined if it exists only for them. */
function withoutHooks(home: string, path: string, installed: string, hooks: Hooks): string | undefined {
  const rest = pruned(installed);
  const copy = copyPath(home, path);
  const original = existsSync(copy) ? readFileSync(copy, 'utf8') : undefined;
  return original !== undefined && pruned(addHooks(original, hooks)) === rest ? original : rest;
}

/** Makes `hooks` afk's entries in the file, and changes no other byte. */
export function writeHooks(home: string, path: string, hooks: Hooks, format: HooksFormat, mode?: number): Edit {
  const { text, settings } = readHooksFile(path, format);
  const installed = ownHooks(settings);
  if (isDeepStrictEqual(installed, hooks)) return { path, changed: false };
  const original = text && Object.keys(installed).length > 0 ? withoutHooks(home, path, text, installed) : text;
  keepOriginal(home, path, original, hooks);
  mkdirSync(dirname(path), { recursive: true });
  saveFile(path, addHooks(original ?? '', hooks), mode ? { mode } : {});
  return { path, changed: true };
}

/** Returns whether it removed the folder. */
export function removeIfEmpty(folder: string): boolean {
  const isEmpty = lstatSync(folder).isDirectory() && readdirSync(folder).length === 0;
  if (isEmpty) rmdirSync(folder);
  return isEmpty;
}

/** Undoes `writeHooks`. A file that was made for the hooks is removed. */
export function removeHooks(home: string, path: string, format: HooksFormat): Edit {
  const { text, settings } = readHooksFile(path, format);
  const installed = ownHooks(settings);
  if (!text || Object.keys(installed).length === 0) return { path, changed: false };
  const original = withoutHooks(home, path, text, installed);
  if (original === undefined && !lstatSync(path).isSymbolicLink()) {
    rmSync(path);
    removeIfEmpty(dirname(path));
  } else {
    saveFile(path, original ?? '{}\n');
  }
  rmSync(copyPath(home, path), { force: true });
  return { path, changed: true };
}
