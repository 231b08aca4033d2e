import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { claudeLayerFile } from '../../agents/claude/permissions/layer.ts';
import { settingsFiles } from '../../agents/claude/settings-files.ts';
import { movedSettings, movesFile } from '../../agents/moved-settings.ts';
import { runGit } from '../../effects/git/run-git.ts';
import { type Config, configPath, readConfig } from '../../state/config.ts';
import { messageOf } from '../../user-error.ts';
import { folderInProject, type Project } from '../project.ts';
import { compileRule } from '../syntax/compile-rule.ts';
import { literalPath } from '../syntax/patterns/path-pattern.ts';
import { emptyPolicyFile, type PolicyFile } from '../syntax/policy-file.ts';
import { readPolicyText } from '../syntax/policy-text.ts';
import { filesAt, policyFoldersOf } from './discovery.ts';
import { loadTree, type PolicyTree, type TreeSource } from './policy-tree.ts';

/** The keys of config.json that belong to the user's layer, as a policy file. */
function configLayerFile(config: Config, path: string): PolicyFile {
  const file = emptyPolicyFile({ file: path, layer: 'user', folder: '' });
  const complain = (key: string, message: string): number =>
    file.diagnostics.push({ code: 'bad-value', file: path, message: `\`${key}\`: ${message}` });
  const { timeout_seconds: seconds, timeout_action: action, auto_approve_tools: tool, intercept_matcher } = config;

  // Zero seconds means no timeout.
  file.defaults = seconds === 0 ? { on_timeout: 'wait' } : { timeout: seconds && seconds * 1000, on_timeout: action };
  if (tool?.length) {
    const spec = { id: 'auto_approve_tools', action: 'allow', tool, reason: undefined } as const;
    const rule = compileRule(spec, { ...file, line: 0, report: ({ message }) => complain(spec.id, message) });
    file.rules.push({ spec, rule: { ...rule, leavesToAgent: true } });
  }
  try {
    new RegExp(intercept_matcher ?? '');
  } catch (error) {
    complain('intercept_matcher', messageOf(error));
  }
  return file;
}

export interface LayerTree {
  files: PolicyTree;
  /** It came with the repository, so what it loosens waits for trust. */
  foreign: boolean;
}

export interface Layers {
  project: Project;
  trees: LayerTree[];
  /** The user's `intercept_matcher`. */
  intercept?: string;
  /** Every file that the layers came from, every place where one could appear, and agents' moved settings. */
  inputs: string[];
}

export interface LayerOptions extends Partial<Omit<TreeSource, 'root' | 'home'>> {
  managedDir?: string;
  /** Called with each input before it is first looked at. */
  beforeInput?(file: string): void;
}

export function readLayers(project: Project, options: LayerOptions = {}): Layers {
  const inputs = new Set<string>();
  const note = (file: string): string => {
    if (!inputs.has(file)) options.beforeInput?.(file);
    inputs.add(file);
    return file;
  };
  const source: TreeSource = {
    root: project.root,
    home: project.home,
    read: (file) => (options.read ?? readPolicyText)(note(file)),
    lastGood: options.lastGood,
  };

  const trees: LayerTree[] = [];
  for (const { dir, names, ...placement } of policyFoldersOf(project, options.managedDir)) {
    for (const name of names) note(join(dir, name));
    const foreign = placement.layer === 'project' || placement.layer === 'local';
    const found = filesAt({ dir, names });
    for (const file of found) trees.push({ files: loadTree({ ...placement, file }, source), foreign });
    if (placement.layer === 'user' && found.length === 0) {
      trees.push({ files: loadTree({ ...placement, file: 'afk:baseline', preset: true }, source), foreign });
    }
  }

  const path = note(configPath(project.home));
  let config: Config | undefined;
  try {
    config = readConfig(project.home);
    trees.push({ files: [configLayerFile(config, path)], foreign: false });
  } catch (error) {
    const message = messageOf(error).replace(`${path}:`, 'line ').replace(path, 'it');
    const broken = emptyPolicyFile({ file: path, layer: 'user', folder: '' }, [
      { code: 'unreadable', file: path, message },
    ]);
    trees.push({ files: [broken], foreign: false });
  }

  for (const { scope, path: file } of settingsFiles(project)) {
    const text = source.read(file);
    if (typeof text !== 'string' || config?.respect_claude_permissions === false) continue;
    const isOwn =
      scope === 'managed' ||
      (scope === 'user' && !isInRepository(file, project)) ||
      (scope === 'local' && isUntracked(file));
    const slash = scope === 'user' ? literalPath(dirname(file).replaceAll('\\', '/')) : undefined;
    const folder = folderInProject(project.startDir, project.root) ?? '';
    trees.push({ files: [claudeLayerFile(text, { file, layer: 'claude', folder, slash })], foreign: !isOwn });
  }
  for (const file of movedSettings(note(movesFile(project.home)))) inputs.add(file);
  const isSound = trees.every(({ files }) => files.every(({ diagnostics }) => diagnostics.length === 0));
  return { project, trees, intercept: isSound ? config?.intercept_matcher : undefined, inputs: [...inputs] };
}

/** "Yes, and don't ask again" writes the local settings. If git does not know the file, no clone brought it. */
function isUntracked(file: string): boolean {
  const folder = dirname(file);
  // A repository can commit a link in the place of the folder, or make it a submodule.
  if (!existsSync(file) || lstatSync(folder).isSymbolicLink() || existsSync(join(folder, '.git'))) return false;
  return runGit(dirname(folder), ['ls-files', '--', `:(icase)${basename(folder)}/${basename(file)}`]) === '';
}

/** A repository can point `CLAUDE_CONFIG_DIR` at a folder of its own. */
function isInRepository(file: string, { root, mainRoot, home }: Project): boolean {
  const spellings = (path: string): string[] => [path, existsSync(path) ? realpathSync.native(path) : path];
  const holds = (folder: string, path: string): boolean =>
    spellings(folder).some((outer) => spellings(path).some((inner) => folderInProject(inner, outer) !== undefined));
  return [root, mainRoot].some((folder) => holds(folder, file) && !holds(folder, home));
}
