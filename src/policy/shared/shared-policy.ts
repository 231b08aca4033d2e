import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, resolve } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../core/session.ts';
import { UserError } from '../../user-error.ts';
import { POLICY_NAMES } from '../layers/discovery.ts';
import { MOST_FILES, SHARED_FOLDER } from '../layers/policy-tree.ts';
import { PRESET_PREFIX } from '../layers/presets.ts';
import { PolicyError } from '../syntax/diagnostic.ts';
import { parsePolicyFile } from '../syntax/policy-file.ts';
import { decodePolicy, readPolicyText } from '../syntax/policy-text.ts';
import { type Fetched, withFetched } from './remote.ts';

const PIN_FILE = 'source.json';

const pinSchema = z.object({
  version: z.literal(1),
  url: z.string(),
  /** The branch or tag that an update follows. Without one, it follows the default branch. */
  ref: z.optional(z.string()),
  commit: z.string(),
  /** The policy's path in its repository. */
  file: z.string(),
});

/** Where a copy came from. It is committed beside the copy. */
export type Pin = z.output<typeof pinSchema>;

/** A policy from another repository, with all that it extends there. */
export interface SharedPolicy {
  name: string;
  pin: Pin;
  /** The texts, by their paths in that repository. */
  files: Map<string, string>;
}

export function sharedFolder(root: string, name: string): string {
  return join(root, SHARED_FOLDER, name);
}

export function sharedNames(root: string): string[] {
  const folder = join(root, SHARED_FOLDER);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name[0] !== '.' && existsSync(join(folder, name, PIN_FILE))).sort();
}

export function readPin(root: string, name: string): Pin {
  const file = join(sharedFolder(root, name), PIN_FILE);
  const text = readPolicyText(file);
  if (typeof text === 'object') throw new PolicyError([text]);
  try {
    return pinSchema.parse(JSON.parse(text ?? ''));
  } catch (error) {
    const [key] = error instanceof z.ZodError ? (error.issues[0]?.path ?? []) : [];
    const cause = key ? `its \`${String(key)}\` is missing or wrong` : 'it is not a JSON object';
    const message = `${file} does not say where the policy came from: ${text === undefined ? 'it is missing' : cause}`;
    throw new UserError(message, 'restore it with git, or remove its folder and add the policy again');
  }
}

/** A relative path is kept as it is written, and starts at the project's root. */
export function isLocalPath(url: string): boolean {
  return !/^[^/]+:/.test(url) && !isAbsolute(url);
}

export function fetchShared(
  name: string,
  { url, ref, file }: Pick<Pin, 'url' | 'ref'> & { file?: string },
  root: string,
  env: Environment,
): SharedPolicy {
  if (/^https?:\/\/[^/@]*(?::|[\w-]{20})[^/@]*@/i.test(url)) {
    throw new UserError(
      'the address holds a password or a token, and it would be committed',
      "use git's credential helper",
    );
  }
  if (ref !== undefined && !/^\w[^\s:*^~?[\\]*$/.test(ref))
    throw new UserError(`\`${ref}\` is not a branch, a tag or a commit`);
  return withFetched(isLocalPath(url) ? resolve(root, url) : url, ref, env, (fetched) => {
    const top = file ? posix.normalize(file.replaceAll('\\', '/')) : POLICY_NAMES.find((each) => fetched.read(each));
    if (!top) throw new UserError(`${url} has no ${POLICY_NAMES[0]} at its root`, 'name the policy with `--file`');
    return {
      name,
      pin: { version: 1, url, ref, commit: fetched.commit, file: top },
      files: filesFrom(top, fetched, url),
    };
  });
}

function filesFrom(top: string, { read }: Fetched, url: string): Map<string, string> {
  const files = new Map<string, string>();
  const paths = new Set([top]);
  // A set also visits what is added to it on the way.
  for (const path of paths) {
    // The path is where the copy is written, so it has to stay in its folder.
    const isPlain = /\.ya?ml$/i.test(path) && !/^[/~]|(?:^|\/)(?:\.\.|\.git)\/|[:\\\p{C}]/iu.test(path);
    const bytes = isPlain && files.size < MOST_FILES ? read(path) : undefined;
    if (!bytes) {
      const help = `a shared policy extends presets, and at most ${MOST_FILES} YAML files of its own repository`;
      throw new UserError(`${url} has no policy \`${path}\``, help);
    }
    const file = `${url}/${path}`;
    const text = decodePolicy(bytes, file);
    if (typeof text !== 'string') throw new PolicyError([text]);
    const parsed = parsePolicyFile(text, { file, layer: 'project', folder: '' });
    if (parsed.diagnostics.length > 0) throw new PolicyError(parsed.diagnostics);
    files.set(path, text);
    for (const { name } of parsed.extends) {
      if (!name.startsWith(PRESET_PREFIX)) paths.add(/^[/~]/.test(name) ? name : posix.join(posix.dirname(path), name));
    }
  }
  return files;
}

/** Whether the copy on the disk is this one, whatever line ends git has given it. */
export function isSaved(root: string, { name, pin, files }: SharedPolicy): boolean {
  const plain = (text: unknown): string => String(text).replaceAll('\r\n', '\n');
  const { commit, ref, url, file } = readPin(root, name);
  const isSame = ([path, text]: [string, string]): boolean =>
    plain(readPolicyText(join(sharedFolder(root, name), path))) === plain(text);
  return commit === pin.commit && ref === pin.ref && url === pin.url && file === pin.file && [...files].every(isSame);
}

/** Writes the new copy beside the old one, and then swaps them. */
export function saveShared(root: string, { name, pin, files }: SharedPolicy): void {
  if (lstatSync(join(root, SHARED_FOLDER), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new UserError(`${SHARED_FOLDER} is a link, and afk replaces what is in it`, 'make it a folder');
  }
  const folder = sharedFolder(root, name);
  const [draft, old] = [sharedFolder(root, `.${name}.new`), sharedFolder(root, `.${name}.old`)];
  const remove = (path: string): void => rmSync(path, { recursive: true, force: true });
  [draft, old].forEach(remove);
  try {
    for (const [path, text] of [...files, [PIN_FILE, `${JSON.stringify(pin, null, 2)}\n`] as const]) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), text, { mode: 0o644 });
    }
    if (existsSync(folder)) renameSync(folder, old);
    renameSync(draft, folder);
  } finally {
    if (!existsSync(folder) && existsSync(old)) renameSync(old, folder);
    [draft, old].forEach(remove);
  }
}
