import { posix } from 'node:path';
import { flagValues, hasFlag, UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import type { Branches } from '../bash/listener.ts';
import { repositoryOf, startingTree, workingTreeOf } from '../branches.ts';
import { kindAt, kindOf, recordFile, resolvePath, textOf } from '../file-effects.ts';
import { gitSettings } from '../git/settings.ts';
import { recordStaging } from '../git/staging.ts';
import type { Site } from '../trace.ts';
import type { Arguments } from './arguments.ts';

/** A deleted file is not on the disk, so the shape of the word counts too. Versions such as `v1.2` are not files. */
const LOOKS_LIKE_PATH =
  /^\.(?!\.[^/])|\/$|[*?]|^:|\.(?!x$)[A-Za-z]\w{0,9}$|^(?:src|lib|apps?|packages|cmd|internal|pkg)(?:\/|$)|^(?:tests?|docs|Makefile|Dockerfile|README|LICENSE)$/;

/**
 * `git checkout` and `git reset` each do one thing to a revision and another to paths. Rules also see the one that can
 * lose work under its own name: `git restore` or `git update-ref`.
 */
export function impliedGitCommand({ subcommands, operands, flags }: Arguments, site: Site): string[] | undefined {
  const targets = operands.slice(1);
  const has = (pattern: RegExp): boolean => flags.some((flag) => pattern.test(flag));
  const exists = (path: string): boolean => kindOf(path, site) !== undefined;
  const namesPaths = (): boolean =>
    targets.length > 1 ||
    targets.some((target) => exists(target) || (LOOKS_LIKE_PATH.test(target) && !isBranch(target, site)));
  if (subcommands[0] === 'checkout' && !has(/^(?:-[bB]|--orphan|--track|--detach)$/)) {
    const restores = has(/^--(?:|ours|theirs|patch|pathspec-from-file)$/) || namesPaths();
    return restores ? ['git', 'restore', ...targets] : undefined;
  }
  if (subcommands[0] === 'reset' && targets.length === 1 && targets[0] !== 'HEAD') {
    return has(/^--(?:soft|mixed)$/) || !namesPaths() ? ['git', 'update-ref', 'HEAD', ...targets] : undefined;
  }
  return undefined;
}

/** The files that git takes or shows without being given their names. */
export function recordGitFiles(parsed: Arguments, site: Site): void {
  const { cwd, trace } = site;
  const [subcommand = '', verb = ''] = parsed.operands;
  if (['add', 'commit', 'reset', 'restore', 'rm'].includes(subcommand)) recordStaging(parsed, site);
  if (subcommand === 'grep') recordSearchedFolders(parsed, site);
  const showsRemotes =
    subcommand === 'remote' &&
    (['get-url', 'show'].includes(verb) || parsed.words.some((word) => /^(?:-v+|--verbose)$/.test(word)));
  const showsSettings =
    subcommand === 'config' && !parsed.flags.includes('--global') && (parsed.operands.length < 3 || verb === 'get');
  // A remote's address may hold a token.
  const repository = (showsRemotes || showsSettings) && !cwd.includes(UNKNOWN) && repositoryOf(cwd, trace);
  if (repository) recordFile('read', `${repository.commonDir}/config`, false, site);
}

/** A pattern or a revision among the operands of `git grep` may stand for anything below the working folder. */
function recordSearchedFolders({ values }: Arguments, site: Site): void {
  const named = values.flatMap(({ role, text }) => (role === 'revision' && !/^:[!^]/.test(text) ? text : []));
  for (const path of named.length > 0 ? named : ['.']) {
    const kind = kindOf(path, site);
    const start = path[0] === ':' ? workingTreeFor(site) : '.';
    if (kind !== 'file') recordFile('read', kind ? path : start, true, site);
  }
}

function workingTreeFor(site: Site): string {
  return (!site.cwd.includes(UNKNOWN) && workingTreeOf(site.cwd, site)) || site.cwd;
}

function isBranch(name: string, { cwd, trace, branches }: Site): boolean {
  if (name.includes('..') || cwd.includes(UNKNOWN)) return false;
  if ([...branches.values()].some(({ current, previous }) => name === current || name === previous)) return true;
  const folder = repositoryOf(cwd, trace)?.commonDir ?? `${trace.world.root}/.git`;
  if (kindAt(`${folder}/refs/heads/${name}`, trace) === 'file') return true;
  return textOf(`${folder}/packed-refs`, trace)?.includes(` refs/heads/${name}\n`) ?? false;
}

/** The branches after a command has succeeded. */
export function branchesAfter(program: string, parsed: Arguments, site: Site): Branches {
  const { cwd, trace, branches, branch } = site;
  const checksOut = (program === 'gh' || program === 'glab') && parsed.subcommands[1] === 'checkout';
  if (program !== 'git' && !checksOut) return branches;
  const made = checksOut ? undefined : newWorkingTree(parsed, site);
  if (made) {
    const folder = resolvePath(made.folder, cwd, trace);
    // Whatever runs in a folder of unknown name is on an unknown branch anyway.
    if (folder.includes(UNKNOWN)) return branches;
    return new Map(branches).set(trace.world.files.realPath(folder), { current: made.branch, previous: UNKNOWN });
  }
  const root = cwd.includes(UNKNOWN) ? UNKNOWN : (workingTreeOf(cwd, site) ?? startingTree(trace));
  const target = checksOut ? UNKNOWN : switchedTo(parsed, site);
  if (target === undefined || target === 'HEAD' || target === '@') return branches;
  const goesBack = target === '-' || target === '@{-1}';
  const named = target.includes('@{') ? UNKNOWN : target;
  const current = goesBack ? (branches.get(root)?.previous ?? previousBranch(site)) : named;
  return new Map(branches).set(root, { current, previous: branch });
}

/** Undefined if the command stays on its branch, and empty if it leaves HEAD detached. */
function switchedTo(parsed: Arguments, site: Site): string | undefined {
  const { operands, flags, words } = parsed;
  const [subcommand, first, second] = operands;
  switch (subcommand) {
    case 'checkout':
    case 'switch': {
      const [created] = flagValues(parsed, '-b', '-B', '--create', '--force-create', '--orphan');
      if (created !== undefined) return created;
      if (flags.includes('--detach') || (subcommand === 'switch' && flags.includes('-d'))) return '';
      if (hasFlag(parsed, '--track', '-t')) return first?.replace(/^(?:refs\/)?(?:remotes\/)?[^/]+\//, '');
      if (subcommand === 'switch' || first === undefined) return first;
      if (second !== undefined || flags.includes('--patch') || words.at(-2) === '--') return undefined;
      const isPath = /[*?]|^:/.test(first) || kindOf(first, site) !== undefined;
      if (isBranch(first, site) || words.at(-1) === '--') return first;
      if (isPath) return undefined;
      // It is a deleted file, or a branch that only a remote has.
      return LOOKS_LIKE_PATH.test(first) ? UNKNOWN : first;
    }
    case 'branch':
      if (!hasFlag(parsed, '--move', '-M')) return undefined;
      if (second === undefined) return first;
      return first === site.branch ? second : `${first}${site.branch}`.includes(UNKNOWN) ? UNKNOWN : undefined;
    case 'rebase':
      if (flags.includes('--root')) return first;
      return hasFlag(parsed, '--continue', '--abort', '--skip') ? UNKNOWN : second;
    case 'stash':
      return first === 'branch' ? second : undefined;
    case 'symbolic-ref':
      return first === 'HEAD' ? second?.replace(/^refs\/heads\//, '') : undefined;
    case 'bisect':
      return first === 'reset' ? (second ?? UNKNOWN) : undefined;
    default:
      return subcommand?.includes(UNKNOWN) ? UNKNOWN : undefined;
  }
}

function newWorkingTree(parsed: Arguments, site: Site): { folder: string; branch: string } | undefined {
  const [subcommand, first, second, third] = parsed.operands;
  const [named] = flagValues(parsed, '-b', '-B');
  if (subcommand === 'worktree' && first === 'add' && second) {
    const checkedOut = third === '-' ? UNKNOWN : (third ?? posix.basename(second));
    return { folder: second, branch: named ?? (hasFlag(parsed, '--detach', '-d') ? '' : checkedOut) };
  }
  if (subcommand === 'worktree' && first === 'move' && third) return { folder: third, branch: UNKNOWN };
  if (subcommand === 'clone' && first) {
    return { folder: second ?? posix.basename(first, '.git').replace(/.*:/, ''), branch: named ?? UNKNOWN };
  }
  const isNew = subcommand === 'init' && !kindOf(`${first ?? '.'}/.git`, site);
  return isNew ? { folder: first ?? '.', branch: named ?? UNKNOWN } : undefined;
}

/** What `git checkout -` returns to, as git finds it in the reflog. */
function previousBranch({ cwd, trace }: Site): string {
  const repository = cwd.includes(UNKNOWN) || trace.world.branch !== undefined ? undefined : repositoryOf(cwd, trace);
  const log = (repository && textOf(`${repository.gitDir}/logs/HEAD`, trace)) ?? '';
  return [...log.matchAll(/\tcheckout: moving from (\S+) to /g)].at(-1)?.[1] ?? UNKNOWN;
}

/** git ignores an alias that has the name of one of its commands. These are the ones that no description lists. */
const OTHER_GIT_COMMANDS = wordSet(
  'status rev-parse ls-files ls-tree describe merge-base show-ref for-each-ref symbolic-ref update-ref update-index',
  'gc prune repack fsck help version var cherry bundle replace rerere read-tree write-tree commit-tree merge-tree',
  'merge-file mergetool filter-branch fast-import fast-export send-email send-pack http-push credential daemon',
  'subtree svn p4 hook pack-refs prune-packed refs replay name-rev show-branch count-objects check-ignore',
);

/** An alias of git's as shell text, with the parameters that it gets and the folder that it runs in. */
export function gitAlias(
  args: string[],
  parsed: Arguments,
  site: Site,
): { text: string; args: string[]; cwd: string } | undefined {
  const [name, ...rest] = parsed.words;
  if (!name || parsed.subcommands.length > 0 || OTHER_GIT_COMMANDS.has(name) || !/^[a-z][\w-]*$/i.test(name)) {
    return undefined;
  }
  const settings = parsed.values.flatMap(({ role, text }) => (role === 'setting' ? text : []));
  const given = settings.findLast((setting) => setting.startsWith(`alias.${name}=`))?.replace(/^[^=]*=/, '');
  const value = given ?? gitSettings(site).findLast(([key]) => key === `alias.${name.toLowerCase()}`)?.[1];
  if (value === undefined || args.includes('--help')) return undefined;
  const [text, cwd] = value.startsWith('!') ? [value.slice(1), workingTreeFor(site)] : [`git ${value}`, site.cwd];
  return { text: `${text} "$@"`, args: ['git', ...rest], cwd };
}
