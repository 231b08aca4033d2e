import { settingsIn } from './agents/claude/settings-files.ts';
import { callOf } from './agents/claude/tools.ts';
import type { ToolCall } from './core/action.ts';
import type { Decision } from './core/verdict.ts';
import { type CallContext, decide as decideCall } from './decide/decide.ts';
import type { Policy } from './decide/policy.ts';
import { loadFile, loadLayers } from './policy/load.ts';
import { projectOf } from './policy/project.ts';
import { PolicyError } from './policy/syntax/diagnostic.ts';
import { homeFolder } from './state/files.ts';

export type { ToolCall } from './core/action.ts';
export type { Effect } from './core/effect.ts';
export type { Decision, Finding, Question, RuleLabel, Verdict } from './core/verdict.ts';
export type { Diagnostic } from './policy/syntax/diagnostic.ts';
export type { CallContext };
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
  const project = projectOf({ home, startDir: dir, configDir: settingsIn(process.env).configDir });
  const policy = file === undefined ? loadLayers(project, { lastGood: undefined }) : loadFile(file, project);
  if (policy.diagnostics.length > 0) throw new PolicyError(policy.diagnostics);
  return policy;
}

/** The verdict on a tool call, named as a policy names it. It runs nothing. */
export function decide(policy: Policy, call: ToolCall, context?: CallContext): Decision {
  return decideCall(policy, callOf(call), context);
}
