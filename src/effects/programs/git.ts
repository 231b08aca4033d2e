import { kindAt, resolvePath } from '../file-effects.ts';
import type { Origin } from '../trace.ts';
import type { Arguments } from './arguments.ts';

/** A deleted file is not on the disk, so the shape of the word counts too. Versions such as `v1.2` are not files. */
const LOOKS_LIKE_PATH =
  /^\.(?!\.[^/])|\/$|[*?]|^:|\.(?!x$)[A-Za-z]\w{0,9}$|^(?:src|lib|apps?|packages|cmd|internal|pkg)(?:\/|$)|^(?:tests?|docs|Makefile|Dockerfile|README|LICENSE)$/;

/**
 * `git checkout` and `git reset` each do one thing to a revision and another to paths. Rules also see the one that can
 * lose work under its own name: `git restore` or `git update-ref`.
 */
export function impliedGitCommand(
  { subcommands, operands, flags }: Arguments,
  { cwd, trace }: Origin,
): string[] | undefined {
  const targets = operands.slice(1);
  const has = (pattern: RegExp): boolean => flags.some((flag) => pattern.test(flag));
  const exists = (path: string): boolean => kindAt(resolvePath(path, cwd, trace), trace) !== undefined;
  const isBranch = (name: string): boolean =>
    !name.includes('..') && kindAt(`${trace.world.root}/.git/refs/heads/${name}`, trace) === 'file';
  const namesPaths = (): boolean =>
    targets.length > 1 ||
    targets.some((target) => exists(target) || (LOOKS_LIKE_PATH.test(target) && !isBranch(target)));
  if (subcommands[0] === 'checkout' && !has(/^(?:-[bB]|--orphan|--track|--detach)$/)) {
    const restores = has(/^--(?:|ours|theirs|patch|pathspec-from-file)$/) || namesPaths();
    return restores ? ['git', 'restore', ...targets] : undefined;
  }
  if (subcommands[0] === 'reset' && targets.length === 1 && targets[0] !== 'HEAD') {
    return has(/^--(?:soft|mixed)$/) || !namesPaths() ? ['git', 'update-ref', 'HEAD', ...targets] : undefined;
  }
  return undefined;
}
