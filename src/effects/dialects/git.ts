import type { Arguments } from '../arguments.ts';
import { kindAt, resolvePath } from '../file-effects.ts';
import type { Origin } from '../trace.ts';

/** A deleted file is not on the disk, so the shape of the word counts too. Versions such as `v1.2` are not files. */
const LOOKS_LIKE_PATH =
  /^\.(?!\.[^/])|\/$|[*?]|^:|\.(?!x$)[A-Za-z]\w{0,9}$|^(?:src|lib|app|tests?|docs|Makefile|Dockerfile)$/;

/** `git checkout` switches branches or overwrites files. The second is `git restore`, and rules see it as that too. */
export function impliedGitCommand(
  { subcommands, operands, flags }: Arguments,
  { cwd, trace }: Origin,
): string[] | undefined {
  if (subcommands[0] !== 'checkout' || flags.some((flag) => /^(?:-[bB]|--orphan|--track|--detach)$/.test(flag)))
    return undefined;
  const targets = operands.slice(1);
  const restores =
    targets.length > 1 ||
    flags.some((flag) => /^--(?:|ours|theirs|patch|pathspec-from-file)$/.test(flag)) ||
    targets.some((target) => LOOKS_LIKE_PATH.test(target) || kindAt(resolvePath(target, cwd, trace), trace));
  return restores ? ['git', 'restore', ...targets] : undefined;
}
