import { posix } from 'node:path';
import type { GitState } from '../../core/effect.ts';
import { ignoredPaths } from '../../effects/git/file-states.ts';
import { ignoredByText, ignoreText } from '../../effects/git/ignore-patterns.ts';
import { pathBelow } from '../../effects/paths.ts';
import type { World } from '../../effects/world.ts';
import { addToGroup } from '../../text/add-to-group.ts';
import { decodeText } from '../../text/decode-text.ts';
import { remembered } from '../../text/remembered.ts';

/** Of all the files that one call makes afk read. */
const MOST_BYTES = 64 * 1024 * 1024;
const SNIFFED_BYTES = 8000;
/** How much is read of one end of a file, when a command prints only that end. */
const END_BYTES = 1024 * 1024;
/** A git that hangs costs its whole timeout each time. */
const MOST_GIT_FAILURES = 2;
/** More paths than this are not put on git's command line. */
const MOST_ARGUMENTS = 100;

const BINARY =
  /\.(?:png|jpe?g|gif|webp|avif|ico|pdf|mp[34]|mov|wav|webm|woff2?|[ot]tf|zip|t?gz|xz|zst|jar|class|pyc|wasm|so|dylib|dll|exe|[oa]|parquet)$/i;

/** Why a file's text is not known, as a clause. */
export interface Unread {
  unread: string;
}

/** Empty for a binary file. */
function decoded(bytes: Buffer): string {
  const start = decodeText(bytes.subarray(0, SNIFFED_BYTES));
  if (start.includes('\0')) return '';
  return bytes.length <= SNIFFED_BYTES ? start : decodeText(bytes);
}

/** The disk and git, as the examining of one call uses them. Without `world.git`, the disk is taken to be empty. */
export class ProjectFiles {
  readonly world: World;
  private bytesLeft = MOST_BYTES;
  private gitFailures = 0;

  /** One call may print a file, copy it and commit it. */
  private readonly wholeText = remembered((path: string) => {
    const bytes = this.world.files.read?.(path);
    return bytes && decoded(bytes);
  });

  constructor(world: World) {
    this.world = world;
  }

  /** Empty for a file that is missing or binary. With `end`, a long file gives only its head or its tail. */
  text(path: string, end?: 'head' | 'tail'): string | Unread {
    const { files, git } = this.world;
    if (!git || BINARY.test(path) || /^\/(?:proc|sys|dev)\//.test(path) || files.kindOf(path) !== 'file') return '';
    if (end) {
      const part = files.readPart?.(path, end === 'head' ? 0 : -END_BYTES, END_BYTES);
      if (part) return decoded(part);
    }
    const text = this.bytesLeft > 0 ? this.wholeText(path) : undefined;
    if (text !== undefined) {
      this.bytesLeft -= text.length;
      return text;
    }
    const start = files.readPart?.(path, 0, SNIFFED_BYTES);
    if (!start) return { unread: 'it cannot be read' };
    return decoded(start) === '' ? '' : { unread: 'the call has more than the 64 MB of text that afk checks' };
  }

  /** The file as it is staged. */
  stagedText(path: string): string | Unread {
    const root = this.rootOf(posix.dirname(path));
    const text = root && this.git(root, ['cat-file', 'blob', `:0:${pathBelow(root, path)}`]);
    return text === undefined ? { unread: 'git did not give its staged text' } : decoded(Buffer.from(text));
  }

  git(folder: string, args: string[], input?: string): string | undefined {
    if (this.gitFailures >= MOST_GIT_FAILURES) return undefined;
    const printed = this.world.git?.(folder, args, input);
    if (printed === undefined) this.gitFailures++;
    return printed;
  }

  /** The working tree that holds a folder. */
  readonly rootOf = remembered((folder: string): string | undefined => {
    const { git, files } = this.world;
    if (git && (files.kindOf(`${folder}/.git`) === 'file' || files.kindOf(`${folder}/.git/HEAD`))) return folder;
    const parent = posix.dirname(folder);
    return parent === folder ? undefined : this.rootOf(parent);
  });

  private byRoot(paths: string[]): Map<string | undefined, string[]> {
    const groups = new Map<string | undefined, string[]>();
    for (const path of new Set(paths)) addToGroup(groups, this.rootOf(posix.dirname(path)), path);
    return groups;
  }

  /** Those of the paths that git ignores. Undefined if it does not say. */
  ignoredAmong(root: string, paths: string[]): Set<string> | undefined {
    const names = paths.flatMap((path) => pathBelow(root, path) || []);
    const ignored = ignoredPaths(names, root, (...query) => this.git(...query));
    return ignored && new Set(ignored.map((name) => `${root}/${name}`));
  }

  /** A path is left out if git does not say. `ignoreFiles` has the text of each `.gitignore` that the call writes. */
  statesOf(paths: string[], ignoreFiles: Map<string, string>): Map<string, GitState> {
    const states = new Map<string, GitState>();
    const written = [...ignoreFiles].map(([file, text]) => ({
      folder: posix.dirname(file),
      isIgnored: ignoredByText(text),
    }));
    const isNowIgnored = (path: string): boolean =>
      written.some(({ folder, isIgnored }) => isIgnored(pathBelow(folder, path) ?? '.'));
    for (const [root, group] of this.byRoot(paths)) {
      if (!root) {
        // A project that is not a repository yet may have its `.gitignore` already.
        const isIgnored = ignoredByText(
          this.world.git ? ignoreText(`${this.world.root}/.gitignore`, this.world.files) : '',
        );
        for (const path of group) {
          const ignored = isNowIgnored(path) || isIgnored(pathBelow(this.world.root, path) ?? '.');
          states.set(path, ignored ? 'ignored' : 'untracked');
        }
        continue;
      }
      const names = group.length > MOST_ARGUMENTS ? [] : group.map((path) => pathBelow(root, path) ?? '');
      const listed = this.git(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...names]);
      if (listed === undefined) continue;
      const tracked = new Set(listed.split('\0').map((name) => `${root}/${name}`));
      const others = group.filter((path) => !tracked.has(path));
      const ignored = this.ignoredAmong(root, others);
      for (const path of group) {
        if (tracked.has(path)) states.set(path, 'tracked');
        else if (ignored) states.set(path, ignored.has(path) || isNowIgnored(path) ? 'ignored' : 'untracked');
      }
    }
    return states;
  }

  /** Those of the values that the last commit holds, in any file. None if there is no commit, or git does not say. */
  committedAmong(root: string, values: string[]): Set<string> {
    const args = ['grep', '-F', '-o', '-h', '-I', '--no-line-number', '--no-column', '-f', '-', 'HEAD', '--'];
    return new Set(this.git(root, args, `${values.join('\n')}\n`)?.split('\n'));
  }
}
