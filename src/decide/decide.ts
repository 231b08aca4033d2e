import type { Call } from '../core/action.ts';
import type { Decision } from '../core/verdict.ts';
import { effectsOf } from '../effects/effects-of.ts';
import { canonicalPath, nativePath } from '../effects/paths.ts';
import { currentBranch, findRepository } from '../effects/repository.ts';
import type { FileSystem } from '../effects/world.ts';
import { realFiles } from '../effects/world.ts';
import { judge } from './judge.ts';
import type { Policy } from './policy.ts';
import type { Rule } from './rule.ts';

export interface CallContext {
  /** The folder that the call runs in. Default: the project's root. */
  cwd?: string;
  /** Claude Code's permission mode. Default: `default`. */
  permissionMode?: string;
  /** Default: the branch that is checked out in `cwd`. */
  branch?: string;
  sessionRules?: Rule[];
  /** Where links and globs are resolved. Default: the disk. */
  files?: FileSystem;
}

/** The verdict on a tool call. The hook, dry runs, replay and learning all come through here. It runs nothing. */
export function decide(policy: Policy, call: Call, context: CallContext = {}): Decision {
  const { platform, home, root } = policy;
  const cwd = canonicalPath(context.cwd ?? root, root, platform);
  const files = context.files ?? realFiles(platform);
  const branch = (): string | undefined => {
    const repository = findRepository(nativePath(cwd, platform));
    return repository && currentBranch(repository.gitDir);
  };
  return judge(policy, effectsOf(call, { platform, home, root, cwd, files }, policy.programs), {
    permissionMode: context.permissionMode ?? 'default',
    branch: () => context.branch ?? branch(),
    sessionRules: context.sessionRules ?? [],
  });
}
