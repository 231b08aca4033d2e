import { shortPath } from '../decide/explain.ts';
import type { LoadedPolicy } from '../policy/layers/assemble.ts';
import { PRESET_PREFIX } from '../policy/layers/presets.ts';
import { loadFile, loadLayers } from '../policy/load.ts';
import { type Project, projectOf } from '../policy/project.ts';
import { type Diagnostic, formatDiagnostic, PolicyError } from '../policy/syntax/diagnostic.ts';
import { workspaceHere } from './workspace.ts';

export function projectHere(dir?: string): Project {
  return projectOf(workspaceHere(dir));
}

/** How a policy file is named in output. */
export function fileName(file: string, policy: LoadedPolicy): string {
  return file.startsWith(PRESET_PREFIX) ? file : shortPath(file, policy);
}

/** Throws unless every file loaded. */
function sound(policy: LoadedPolicy): LoadedPolicy {
  if (policy.diagnostics.length > 0) throw new PolicyError(policy.diagnostics, (file) => fileName(file, policy));
  return policy;
}

export function soundLayers(project: Project): LoadedPolicy {
  return sound(loadLayers(project));
}

export function soundFile(file: string, dir?: string): LoadedPolicy {
  return sound(loadFile(file, projectHere(dir)));
}

/** Prints faults and sets the exit code, for a command that still has something to show. */
export function reportDiagnostics(diagnostics: Diagnostic[], policy: LoadedPolicy): void {
  for (const diagnostic of diagnostics) {
    process.stderr.write(`${formatDiagnostic(diagnostic, (file) => fileName(file, policy))}\n\n`);
    process.exitCode = 2;
  }
}

export function reportLayers(dir?: string): LoadedPolicy {
  const policy = loadLayers(projectHere(dir));
  reportDiagnostics(policy.diagnostics, policy);
  return policy;
}
