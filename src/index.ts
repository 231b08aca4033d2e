import type { Policy } from './decide/policy.ts';
import { PolicyError } from './policy/diagnostic.ts';
import { loadFile, loadLayers } from './policy/load.ts';
import { projectAt } from './policy/project.ts';
import { homeFolder } from './state/locations.ts';

export { type CallContext, decide } from './decide/decide.ts';
export type { Decision, Finding, Question, RuleLabel, Verdict } from './decide/decision.ts';
export type { Effect, ToolCall } from './effects/effect.ts';
export type { Diagnostic } from './policy/diagnostic.ts';
export { type Policy, PolicyError };

export interface LoadOptions {
  /** A policy file or a preset, used alone and as if trusted. Default: all layers, as the hook sees them. */
  file?: string;
  /** The folder that the agent started in. Default: the working directory. */
  dir?: string;
  /** Default: the user's home folder. */
  home?: string;
}

/** Loads a policy for `decide`. A string is short for `{ file }`. Throws a `PolicyError` that lists every fault. */
export function loadPolicy(options: string | LoadOptions = {}): Policy {
  const {
    file,
    dir = process.cwd(),
    home = homeFolder(),
  }: LoadOptions = typeof options === 'string' ? { file: options } : options;
  const project = projectAt(home, dir);
  const policy = file === undefined ? loadLayers(project, { lastGood: undefined }) : loadFile(file, project);
  if (policy.diagnostics.length > 0) throw new PolicyError(policy.diagnostics);
  return policy;
}
