import type { Decision } from '../../core/verdict.ts';
import { decide, lookupsIn } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Rule } from '../../decide/rule.ts';
import { hostPlatform } from '../../effects/paths.ts';
import { realFiles } from '../../effects/world.ts';
import { folderInProject, type Project, placesOf, projectOf } from '../../policy/project.ts';
import { remembered } from '../../text/remembered.ts';
import type { PastCall } from './read-history.ts';

/** The policy for sessions that started in a folder. */
export type PolicyAt = (startDir: string) => Policy;

/** The disk is taken to stand still while a history is read. What its files held at the time is not known. */
const { realPath, kindOf, list } = realFiles(hostPlatform);
const lookupsFor = remembered((policy: Policy) => lookupsIn({ realPath, kindOf, list }, policy), 32);

/** One policy for all. For a session that ran in another project, it stands at that project's root. */
export function everywhere(policy: Policy, project: Project): PolicyAt {
  return remembered(
    (startDir: string) =>
      folderInProject(startDir, project.root) === undefined
        ? { ...policy, ...placesOf(projectOf({ ...project, startDir }), policy.platform) }
        : policy,
    100,
  );
}

/** The decision has no `reason`. */
export function judgePast(policy: Policy, past: PastCall, sessionRules?: Rule[]): Decision {
  const { call, cwd, branch, permissionMode, env, kubeContext, agent, subagent } = past;
  const lookups = lookupsFor(policy);
  return decide(policy, call, {
    cwd,
    branch,
    permissionMode,
    env,
    kubeContext,
    agent,
    subagent,
    sessionRules,
    lookups,
    unexplained: true,
  });
}

/** Longer calls are edits and scripts, which are seldom made twice. */
const LONGEST_REMEMBERED = 1000;
const MOST_REMEMBERED = 10_000;

/** Agents repeat themselves. This does `work` once for calls that differ only in their session and their time. */
export function oncePerDistinctCall<Result>(work: (past: PastCall) => Result): (past: PastCall) => Result {
  const slotFor = remembered((_key: string): { done?: { result: Result } } => ({}), MOST_REMEMBERED);
  return (past) => {
    const { call, startDir, cwd, branch, permissionMode, env, kubeContext, agent, subagent } = past;
    const dialect = call.action.kind === 'shell' && call.action.dialect;
    const situation = [startDir, cwd, branch, permissionMode, env, kubeContext, agent, subagent];
    const key = JSON.stringify([call.tool, call.input, dialect, situation]);
    if (key.length > LONGEST_REMEMBERED) return work(past);
    const slot = slotFor(key);
    slot.done ??= { result: work(past) };
    return slot.done.result;
  };
}
