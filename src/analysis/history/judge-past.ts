import { posix } from 'node:path';
import type { Decision } from '../../core/verdict.ts';
import { decide } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Rule } from '../../decide/rule.ts';
import { hostPlatform } from '../../effects/paths.ts';
import type { FileSystem } from '../../effects/world.ts';
import { realFiles } from '../../effects/world.ts';
import { folderInProject, type Project, placesOf, projectOf } from '../../policy/project.ts';
import { remembered } from '../../text/remembered.ts';
import type { PastCall } from './read-history.ts';

/** The policy for sessions that started in a folder. */
export type PolicyAt = (startDir: string) => Policy;

const disk = realFiles(hostPlatform);

const list = remembered(disk.list, 500);
const fold = (name: string): string => name.toLowerCase().normalize();
const namesIn = remembered((folder: string) => new Set(list(folder).map(fold)), 500);
const realPath = remembered(disk.realPath);
const kindOf = remembered(disk.kindOf);

/** Many paths of a history are gone, which one listing of their folder tells for all. */
function isGone(path: string): boolean {
  const slash = path.lastIndexOf('/');
  if (slash < 3) return false;
  const folder = path.slice(0, slash);
  const names = namesIn(folder);
  // A folder that lists as empty may just be unreadable.
  return names.size > 0 ? !names.has(fold(path.slice(slash + 1))) : kindOf(folder) === undefined;
}

/** The disk is taken to stand still while a history is read. */
const files: FileSystem = {
  realPath: (path) => (isGone(path) ? posix.join(realPath(posix.dirname(path)), posix.basename(path)) : realPath(path)),
  kindOf: (path) => (isGone(path) ? undefined : kindOf(path)),
  list,
};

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

export function judgePast(policy: Policy, past: PastCall, sessionRules?: Rule[]): Decision {
  const { call, cwd, branch, permissionMode, env, kubeContext, agent, subagent } = past;
  return decide(policy, call, { cwd, branch, permissionMode, env, kubeContext, agent, subagent, sessionRules, files });
}
