import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { assemble, type LoadedPolicy } from '../../policy/layers/assemble.ts';
import { POLICY_NAMES, projectPolicyFiles } from '../../policy/layers/discovery.ts';
import { isPolicyName, loadTree } from '../../policy/layers/policy-tree.ts';
import { PRESET_PREFIX } from '../../policy/layers/presets.ts';
import { loadFile } from '../../policy/load.ts';
import { folderInProject, type Project } from '../../policy/project.ts';
import { PolicyError } from '../../policy/syntax/diagnostic.ts';
import { type ReadPolicy, readPolicyText } from '../../policy/syntax/policy-text.ts';
import { UserError } from '../../user-error.ts';

/** The policy before and after, for sessions that start in one folder. */
export interface Pair {
  folder: string;
  before: LoadedPolicy;
  after: LoadedPolicy;
}

interface Side {
  name: string;
  isRevision?: boolean;
  read: ReadPolicy;
  /** One file or preset. Without it, the side is all the repository's policies. */
  file?: string;
  /** The repository's policy files. */
  list(): string[];
}

function git({ root }: Project, args: string[], input?: string): string | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd: root, input, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return status === 0 ? stdout : undefined;
}

function workingTree(name: string, project: Project, file?: string): Side {
  return { name, file, read: readPolicyText, list: () => projectPolicyFiles(project) };
}

/** A file, a preset, a git revision, or `revision:path`. */
function sideOf(name: string, project: Project): Side {
  if (name.startsWith(PRESET_PREFIX)) return workingTree(name, project, name);
  if (statSync(name, { throwIfNoEntry: false })?.isFile()) return workingTree(name, project, resolve(name));
  const [, revision = name, path] = /^(.+):(.+\.ya?ml)$/.exec(name) ?? [];
  const tree = git(project, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{tree}`])?.trim();
  if (!tree)
    throw new UserError(`\`${name}\` is neither a file nor a git revision`, 'in CI, fetch the base branch first');

  const read: ReadPolicy = (file) => {
    const inside = folderInProject(file, project.root);
    if (inside === undefined) return readPolicyText(file);
    const found = git(project, ['cat-file', '--batch', '--follow-symlinks'], `${tree}:${inside}\n`);
    return /^\w+ blob \d+\n\uFEFF?(.*)\n$/s.exec(found ?? '')?.[1];
  };
  const list = (): string[] =>
    (git(project, ['ls-tree', '-r', '-z', '--name-only', tree]) ?? '')
      .split('\0')
      .flatMap((file) => (isPolicyName(file) ? join(project.root, file) : []));
  const file = path && resolve(path.startsWith('.') ? project.startDir : project.root, path);
  return { name, isRevision: true, read, list, file };
}

function sound(policy: LoadedPolicy, { name }: Side): LoadedPolicy {
  if (policy.diagnostics.length === 0) return policy;
  throw new PolicyError(policy.diagnostics, (file) => (file.endsWith(name) ? name : `${name}: ${file}`));
}

/** A folder's policy together with those above it, since one can loosen what another holds. */
function layeredAt(folder: string, side: Side, project: Project): LoadedPolicy {
  const segments = folder.split('/').filter(Boolean);
  const folders = ['', ...segments.map((_, depth) => segments.slice(0, depth + 1).join('/'))];
  const trees = folders.flatMap((each) =>
    POLICY_NAMES.map((name) => join(project.root, each, name))
      .filter((file) => side.read(file) !== undefined)
      .map((file) => loadTree({ file, layer: 'project', folder: each }, { ...project, read: side.read })),
  );
  return assemble({ project, trees: trees.map((files) => ({ files, foreign: false })), inputs: [] });
}

/** What to compare, outer folders first. Local policies and the user's layers are no part of it. */
export function pairsOf(oldName: string, newName: string | undefined, project: Project): Pair[] {
  const before = sideOf(oldName, project);
  const after = newName === undefined ? workingTree('working tree', project) : sideOf(newName, project);
  const folderOf = (file = ''): string | undefined =>
    isPolicyName(file) ? folderInProject(dirname(file), project.root) : undefined;
  const pairAt = (folder: string): Pair => {
    const load = (side: Side): LoadedPolicy => {
      const { file, read } = side;
      return sound(file ? loadFile(file, project, { read, folder }) : layeredAt(folder, side, project), side);
    };
    return { folder, before: load(before), after: load(after) };
  };
  if (before.file || after.file) {
    // A revision is compared by its own copy of the file that the other side names.
    if (after.file && before.isRevision && before.read(after.file) !== undefined) before.file ??= after.file;
    if (before.file && before.isRevision && after.read(before.file) !== undefined) after.file ??= before.file;
    return [pairAt(folderOf(after.file) ?? folderOf(before.file) ?? '')];
  }
  return foldersOf([...before.list(), ...after.list()], project).map(pairAt);
}

function foldersOf(files: string[], { root }: Project): string[] {
  return [...new Set(['', ...files.flatMap((file) => folderInProject(dirname(file), root) ?? [])])].sort();
}

/** The working tree as it is, which may be broken, and as it would be if its files read like this. */
export function pairsWith(read: ReadPolicy, project: Project): Pair[] {
  const before = workingTree('working tree', project);
  const after = { ...before, name: 'after the change', read };
  return foldersOf(before.list(), project).map((folder) => ({
    folder,
    before: layeredAt(folder, before, project),
    after: sound(layeredAt(folder, after, project), after),
  }));
}
