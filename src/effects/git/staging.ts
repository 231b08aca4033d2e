import { posix } from 'node:path';
import { type FileEffect, hasFlag, UNKNOWN } from '../../core/effect.ts';
import { addToGroup } from '../../text/add-to-group.ts';
import { rememberedFor } from '../../text/remembered.ts';
import { matchesGlob } from '../bash/glob.ts';
import { ANYWHERE_BELOW } from '../bash/listener.ts';
import { repositoryOf, workingTreeOf } from '../branches.ts';
import { filesBelow } from '../files-below.ts';
import { canonicalPath, pathAndFolders, pathBelow } from '../paths.ts';
import type { Arguments } from '../programs/arguments.ts';
import { record, type Site } from '../trace.ts';
import { ignoredPaths } from './file-states.ts';
import { ignoredByText, ignoreText } from './ignore-patterns.ts';

const MOST_FILES = 10_000;
const MOST_PATHSPECS = 100;
/** After this many commands of one call have asked git about their own files, it is asked once about all. */
const MOST_NARROW_LOOKS = 8;

/** Which files a command takes. */
interface Selection {
  /** As git is given them. Empty if it takes nothing from the working tree. */
  pathspecs: string[];
  untracked: boolean;
  ignored: boolean;
  /** It commits what is staged already. */
  index: boolean;
}

/** A line of `git status`: the file's state in the index, and in the working tree. */
interface Entry {
  path: string;
  staged: string;
  changed: string;
}

/** Records a `commit` effect for each file that a git command would stage or commit. A deletion puts nothing into git. */
export function recordStaging(parsed: Arguments, outer: Site): void {
  const site = { ...outer, cwd: outer.cwd.includes(UNKNOWN) ? outer.cwd : outer.trace.world.files.realPath(outer.cwd) };
  const { cwd, trace } = site;
  const selection = selectionOf(parsed);
  const add = (path: string, details: Partial<FileEffect> = {}): void =>
    void record<FileEffect>({ kind: 'commit', path, realPath: path, recursive: false, ...details }, site);
  if (!selection) {
    noteUnstaged(parsed, site);
    return;
  }
  const named = new Set(selection.pathspecs.flatMap((spec) => (spec[0] === ':' ? [] : absolute(spec, site))));
  const root = cwd.includes(UNKNOWN) ? undefined : workingTreeOf(cwd, site);
  if (!trace.world.git || (!root && !cwd.includes(UNKNOWN))) {
    for (const path of named) add(path);
    return;
  }
  const entries = root ? entriesOf(selection, root, site) : undefined;
  if (!root || !entries || entries.length > MOST_FILES) {
    add(`${root ?? cwd}/${UNKNOWN}`);
    return;
  }
  const isSelected = selector(selection.pathspecs, root, site);
  const isIgnored = newlyIgnored(root, site);
  const deleted = new Set(trace.deleted);
  const isDeleted = (path: string): boolean => pathAndFolders(path).some((each) => deleted.has(each));
  const isUnstaged = selector(trace.unstaged, root, site);
  const addedEarlier = selection.index ? stagedSoFar(site) : undefined;
  for (const { path, staged, changed } of entries) {
    const isNew = changed === '?' || changed === '!';
    const mayTake = isNew ? selection.untracked && (selection.ignored || !isIgnored(path)) : !' D'.includes(changed);
    const isThere = trace.written.has(path) || !isDeleted(path);
    if (mayTake && isThere && isSelected(path)) {
      add(path, { recursive: !named.has(path) });
    } else if (selection.index && !isNew && !' D'.includes(staged) && !isUnstaged(path)) {
      const isReplaced = addedEarlier?.has(path) || (isSelected(path) && changed === 'D');
      if (!isReplaced) add(path, changed === ' ' ? {} : { fromIndex: true });
    }
  }
}

function stagedSoFar({ trace }: Site): Set<string> {
  return new Set(trace.effects.flatMap((each) => (each.kind === 'commit' ? each.path : [])));
}

function selectionOf({ operands: [subcommand, ...given], flags }: Arguments): Selection | undefined {
  const has = (...names: string[]): boolean => hasFlag({ flags }, ...names);
  if ((subcommand !== 'add' && subcommand !== 'commit') || has('--dry-run', '--help', '-h')) return undefined;
  const isUnknown = has('--pathspec-from-file') || given.some((spec) => spec.includes(UNKNOWN));
  // In a pathspec, a star crosses folders.
  const pathspecs = isUnknown ? [':/'] : given.map((spec) => spec.replace(ANYWHERE_BELOW, '/*'));
  const orAll = (isAll: boolean): string[] => (pathspecs.length === 0 && isAll ? [':/'] : pathspecs);
  if (subcommand === 'commit') {
    const index = has('--include') || (pathspecs.length === 0 && !has('--only'));
    return { pathspecs: orAll(has('--all', '--patch', '--interactive')), untracked: false, ignored: false, index };
  }
  const trackedOnly = has('--update', '--patch', '--edit', '--renormalize');
  const all = orAll(trackedOnly || has('--all', '--interactive', '--no-ignore-removal'));
  return { pathspecs: all, untracked: !trackedOnly, ignored: has('--force'), index: false };
}

/** `git reset FILE` takes back what the call has staged so far, and keeps the file out of a later commit. */
function noteUnstaged({ operands: [subcommand, ...given], flags }: Arguments, site: Site): void {
  const { trace, cwd } = site;
  const unstages =
    subcommand === 'reset'
      ? flags.every((flag) => /^(?:--|-q|--quiet|--mixed)$/.test(flag))
      : flags.includes(subcommand === 'rm' ? '--cached' : '--staged') && !flags.includes('--dry-run');
  if (!unstages || [cwd, ...given].some((word) => word.includes(UNKNOWN))) return;
  const specs = given.filter((spec) => spec !== 'HEAD').map((spec) => absolute(spec, site));
  const root = workingTreeOf(cwd, site) ?? cwd;
  if (specs.length === 0) specs.push(root);
  trace.unstaged.push(...specs);
  const isUnstaged = selector(specs, root, site);
  // Once a commit has been made, it is too late.
  const commit = trace.effects.findLastIndex((each) => each.kind === 'run' && each.operands[0] === 'commit');
  if (commit >= 0) return;
  const kept = trace.effects.splice(0).filter((each) => each.kind !== 'commit' || !isUnstaged(each.path));
  for (const each of kept) trace.effects.push(each);
}

function absolute(spec: string, { cwd, trace }: Site): string {
  return cwd.includes(UNKNOWN) ? `${cwd}/${spec}` : canonicalPath(spec, cwd, trace.world.platform);
}

/** Whether pathspecs take a file. Magic that is not known here takes too much rather than too little. */
function selector(pathspecs: string[], root: string, site: Site): (path: string) => boolean {
  const patterns = pathspecs.map((spec) => {
    const [, magic = '', rest = ''] = /^(:\([^)]*\)|:[/!^]*:?)?(.*)$/s.exec(spec) ?? [];
    const excludes = /exclude|^:\/?[!^]/.test(magic);
    const start = /top|^:[!^]?\//.test(magic) ? { ...site, cwd: root } : site;
    const isOdd = /icase|attr/.test(magic);
    return {
      excludes,
      text: isOdd ? (excludes ? UNKNOWN : root) : absolute(rest.replace(/\*\*\//g, '*') || '.', start),
    };
  });
  if (patterns.length > 0 && patterns.every(({ excludes }) => excludes))
    patterns.push({ excludes: false, text: site.cwd });
  const isTaken = coveredBy(patterns.flatMap(({ excludes, text }) => (excludes ? [] : text)));
  const isExcluded = coveredBy(patterns.flatMap(({ excludes, text }) => (excludes ? text : [])));
  return (path) => isTaken(path) && !isExcluded(path);
}

/** The shell may have made thousands of names out of one glob, so those are looked up and not searched. */
function coveredBy(patterns: string[]): (path: string) => boolean {
  const names = new Set(patterns);
  const globs = patterns.filter((pattern) => /[*?[]/.test(pattern));
  return (path) =>
    pathAndFolders(path).some((each) => names.has(each)) || globs.some((glob) => matchesGlob(glob, path));
}

/** The `.gitignore` files that the call writes before it stages. Git has not seen them yet. */
function newlyIgnored(root: string, { trace }: Site): (path: string) => boolean {
  const files = [...trace.written].flatMap(([file, text]) => {
    const folder = file === `${root}/.git/info/exclude` ? root : file.endsWith('/.gitignore') && posix.dirname(file);
    return folder && text ? { folder, isIgnored: ignoredByText(text) } : [];
  });
  return (path) => files.some(({ folder, isIgnored }) => isIgnored(pathBelow(folder, path) ?? '.'));
}

/** Whether the call takes the project's `.gitignore` away, or replaces it. */
function dropsIgnores(root: string, { trace }: Site): boolean {
  const text = trace.written.get(`${root}/.gitignore`);
  return text === undefined ? trace.deleted.includes(`${root}/.gitignore`) : text[0] !== UNKNOWN;
}

/** The files that the call has written so far, with those of the folders that it copies or moves. Undefined if too many. */
function writtenFiles({ trace }: Site, skips: (path: string, isFolder: boolean) => boolean): string[] | undefined {
  const { files } = trace.world;
  const paths = new Set(trace.written.keys());
  for (const effect of trace.effects) {
    if (effect.kind !== 'write' || !effect.recursive || !effect.source || effect.cause?.program === 'ln') continue;
    const { source, realPath } = effect;
    if (source.includes(UNKNOWN) || skips(realPath, true)) continue;
    const from = files.realPath(source);
    const copyOf = (path: string, folder = from): string => `${realPath}/${pathBelow(folder, path)}`;
    const found = filesBelow(from, files, MOST_FILES, (path, isFolder) => skips(copyOf(path), isFolder));
    if (!found || paths.size > MOST_FILES) return undefined;
    for (const path of [...paths]) if (pathBelow(source, path)) paths.add(copyOf(path, source));
    for (const path of found) paths.add(copyOf(path));
  }
  return [...paths];
}

/** The staged files, as pathspecs. Undefined if there are many, or git does not say. */
function fewStaged(root: string, { trace }: Site): string[] | undefined {
  const names = trace.world.git?.(root, ['diff', '--cached', '--name-only', '-z', '--no-renames'])?.split('\0');
  return names && names.length <= MOST_PATHSPECS ? names.filter(Boolean).map((name) => `:(literal)${name}`) : undefined;
}

function parseStatus(status: string | undefined, root: string): Entry[] | undefined {
  const lines = status?.split('\0').filter((line) => line && !line.endsWith('/'));
  return lines?.map((line) => ({ path: `${root}/${line.slice(3)}`, staged: line.charAt(0), changed: line.charAt(1) }));
}

/** Each entry under its own path, and under every folder above it. */
function byPath(entries: Entry[] | undefined): Map<string, Entry[]> | undefined {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries ?? []) {
    for (const path of pathAndFolders(entry.path)) addToGroup(groups, path, entry);
  }
  return entries && groups;
}

interface Looks {
  count: number;
  /** The status of each whole working tree, by its root and git's options. */
  whole: Map<string, Map<string, Entry[]> | undefined>;
}

const looksIn = rememberedFor((_trace: Site['trace']): Looks => ({ count: 0, whole: new Map() }));

/** The files that differ from the last commit at this point of the call. Undefined if git does not say. */
function entriesOf(selection: Selection, root: string, site: Site): Entry[] | undefined {
  const { cwd, trace } = site;
  const { git, files } = trace.world;
  const asNew = (path: string): Entry => ({ path, staged: '?', changed: '?' });
  const takesIgnored = selection.ignored || dropsIgnores(root, site);
  const isIgnored = ignoredByText(takesIgnored ? '' : ignoreText(`${root}/.gitignore`, files));
  const isIgnoredFolder = (path: string, isFolder: boolean): boolean =>
    isFolder && isIgnored(pathBelow(root, path) || '.', true);
  const written = writtenFiles(site, isIgnoredFolder)?.filter(
    (path) => pathBelow(root, path) && !/\0|\/\.git\//.test(path),
  );
  if (!written) return undefined;

  // The call makes the repository, so nothing in it is tracked.
  if (repositoryOf(cwd, trace)?.root !== root) {
    if (!selection.untracked) return [];
    const isNowIgnored = newlyIgnored(root, site);
    const skips = (path: string, isFolder = false): boolean =>
      isIgnored(pathBelow(root, path) ?? '', isFolder) || (!selection.ignored && isFolder && isNowIgnored(`${path}/-`));
    const found = filesBelow(root, files, MOST_FILES, skips);
    return found && [...new Set([...found, ...written.filter((path) => !skips(path))])].map(asNew);
  }

  const options = selection.untracked ? ['-uall', ...(takesIgnored ? ['--ignored'] : [])] : ['-uno'];
  // The call may make the folder that it runs in, and `selector` has the last word anyway.
  const isNarrow = !selection.index && files.kindOf(cwd) === 'folder' && selection.pathspecs.length <= MOST_PATHSPECS;
  const statusOf = (folder: string, pathspecs: string[]): string | undefined =>
    git?.(folder, ['status', '--porcelain', '-z', '--no-renames', ...options, '--', ...pathspecs]);
  // A plain commit takes only what is staged, so git need not look at every file of the working tree.
  const staged = selection.pathspecs.length === 0 ? fewStaged(root, site) : undefined;
  if (staged?.length === 0) return [];
  const isPlain = isNarrow && !staged && selection.pathspecs.every((spec) => !/^:|[*?[\\]/.test(spec));
  const looks = looksIn(trace);
  let found: Entry[] | undefined;
  if (isPlain && ++looks.count > MOST_NARROW_LOOKS) {
    const key = [root, ...options].join(' ');
    if (!looks.whole.has(key)) looks.whole.set(key, byPath(parseStatus(statusOf(root, []), root)));
    const whole = looks.whole.get(key);
    found = whole && selection.pathspecs.flatMap((spec) => whole.get(absolute(spec, site)) ?? []);
  } else found = parseStatus(isNarrow ? statusOf(cwd, selection.pathspecs) : statusOf(root, staged ?? []), root);
  if (!found) return undefined;
  const entries = new Map(found.map((entry) => [entry.path, entry]));
  if (written.length === 0 || selection.pathspecs.length === 0) return [...entries.values()];

  const names = written.map((path) => pathBelow(root, path) ?? '');
  const listed = selection.untracked
    ? ignoredPaths(names, root, git)
    : git?.(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...names])?.split('\0');
  if (listed === undefined) return undefined;
  const isListed = new Set(listed.map((name) => `${root}/${name}`));
  const addedEarlier = stagedSoFar(site);
  for (const path of written) {
    if (!selection.untracked) {
      if (isListed.has(path) || addedEarlier.has(path))
        entries.set(path, { path, staged: entries.get(path)?.staged ?? ' ', changed: 'M' });
    } else if (takesIgnored || !isListed.has(path)) entries.set(path, asNew(path));
  }
  return [...entries.values()];
}
