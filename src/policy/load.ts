import { dirname, resolve } from 'node:path';
import { UserError } from '../user-error.ts';
import { type AssemblyOptions, assemble, type LoadedPolicy } from './layers/assemble.ts';
import { lastGoodStore } from './layers/last-good.ts';
import { isPolicyName, loadTree } from './layers/policy-tree.ts';
import { PRESET_PREFIX, unknownPreset } from './layers/presets.ts';
import { type LayerOptions, type Layers, readLayers } from './layers/read-layers.ts';
import { folderInProject, type Project } from './project.ts';
import { type ReadPolicy, readPolicyText } from './syntax/policy-text.ts';
import { trustedFingerprints } from './trust/store.ts';

/** All layers, as the hook sees them. Faults are in `diagnostics`. */
export function loadLayers(project: Project, options: LayerOptions & AssemblyOptions = {}): LoadedPolicy {
  const trusted = trustedFingerprints(project);
  const layers = readLayers(project, { lastGood: lastGoodStore(project.home), ...options });
  return assemble(layers, { isTrusted: (fingerprint) => trusted.has(fingerprint), ...options });
}

export interface FileOptions extends Pick<AssemblyOptions, 'platform'> {
  /** Where the file and what it extends are read from. Default: the disk. */
  read?: ReadPolicy;
  /** Where its relative paths start, below the root. Default: an afk.policy.yaml's own folder, else the root. */
  folder?: string;
}

/** One file or preset with what it extends, and the guard, as if trusted. Faults are in `diagnostics`. */
export function loadFile(name: string, project: Project, options: FileOptions = {}): LoadedPolicy {
  return assemble(readAlone(name, project, options), options);
}

/** One file or preset with what it extends, as the only layer. */
export function readAlone(name: string, project: Project, options: FileOptions = {}): Layers {
  const preset = name.startsWith(PRESET_PREFIX);
  const file = preset ? name : resolve(name);
  const folder = options.folder ?? ((isPolicyName(file) && folderInProject(dirname(file), project.root)) || '');
  const unknown = preset && unknownPreset(name);
  if (unknown) throw new UserError(unknown.message, unknown.help);
  const source = { root: project.root, home: project.home, read: options.read ?? readPolicyText };
  const files = loadTree({ file, layer: 'project', folder, preset }, source);
  const inputs = files.flatMap((each) => (each.preset ? [] : each.file));
  return { project, trees: [{ files, foreign: false }], inputs };
}
