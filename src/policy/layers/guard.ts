import type { Places } from '../../decide/policy.ts';
import type { PathMatcher, Rule } from '../../decide/rule.ts';
import { canonicalPath, pathBelow } from '../../effects/paths.ts';
import { realFiles } from '../../effects/world.ts';
import { statePath } from '../../state/files.ts';
import { GUARD, readPreset } from './presets.ts';

/** The built-in rules, extended to the files that this policy came from, wherever links have put them. */
export function guardRules(inputs: string[], home: string, { platform, root, anchors }: Places): Rule[] {
  const files = realFiles(platform);
  const matchersOf = (access: PathMatcher['access'], paths: string[]): PathMatcher[] => {
    const spelled = paths.map((path) => canonicalPath(path, root, platform));
    const all = new Set([...spelled, ...spelled.map((path) => files.realPath(path))]);
    return [...all].flatMap((path): PathMatcher[] => {
      const absolute = { kind: 'path', access, anchor: 'absolute', prefix: path.slice(1), below: true } as const;
      // Each worktree has its own copy of a file in the project.
      const prefix = anchors.root.map((each) => pathBelow(each, path)).find(Boolean);
      return prefix ? [absolute, { ...absolute, anchor: 'root', prefix }] : [absolute];
    });
  };
  const extra: Record<string, PathMatcher[]> = {
    'guard.policy': matchersOf('write', [statePath(home), ...inputs]),
    'guard.kept': matchersOf('read', [statePath(home, 'kept')]),
    'guard.token': matchersOf('read', [statePath(home, 'config.json')]),
  };
  return readPreset(GUARD, 'guard').rules.map(({ rule }) => ({
    ...rule,
    matchers: [...rule.matchers, ...(extra[rule.label.id] ?? [])],
  }));
}
