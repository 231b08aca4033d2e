import { type CallContext, decide } from '../decide/decide.ts';
import type { Decision } from '../decide/decision.ts';
import type { Policy } from '../decide/policy.ts';
import type { Rule } from '../decide/rule.ts';
import { hostPlatform } from '../effects/paths.ts';
import { realFiles } from '../effects/real-files.ts';
import type { FileSystem } from '../effects/world.ts';
import { placesOf } from '../policy/places.ts';
import { folderInProject } from '../policy/policy-tree.ts';
import { type Project, projectAt } from '../policy/project.ts';
import type { PastCall } from './history.ts';

/** The policy for sessions that started in a folder. */
export type PolicyAt = (startDir: string) => Policy;

/** `compute`, with up to `most` of its results kept. */
export function remembering<T>(most: number, compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (known.has(key)) return known.get(key) as T;
    if (known.size >= most) known.clear();
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}

const disk = realFiles(hostPlatform);

/** A history names the same paths again and again, and the disk is taken to stand still meanwhile. */
const files: FileSystem = {
  realPath: remembering(10_000, disk.realPath),
  kindOf: remembering(10_000, disk.kindOf),
  list: remembering(500, disk.list),
};

/** One policy for all. For a session that ran in another project, it stands at that project's root. */
export function everywhere(policy: Policy, project: Project): PolicyAt {
  return remembering(100, (startDir) =>
    folderInProject(startDir, project.root) === undefined
      ? { ...policy, ...placesOf(projectAt(project.home, startDir), policy.platform) }
      : policy,
  );
}

export function judgePast(policy: Policy, past: PastCall, sessionRules?: Rule[]): Decision {
  const { call, cwd, branch, permissionMode } = past;
  const context: CallContext = { cwd, branch, permissionMode, sessionRules, files };
  return decide(policy, call, context);
}
