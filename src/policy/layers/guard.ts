import type { Places } from '../../decide/policy.ts';
import type { PathMatcher, Rule } from '../../decide/rule.ts';
import { canonicalPath } from '../../effects/paths.ts';
import { realFiles } from '../../effects/world.ts';
import { statePath } from '../../state/files.ts';
import { GUARD, readPreset } from './presets.ts';

/** The built-in rules, extended to the files that this policy came from, wherever links have put them. */
export function guardRules(inputs: string[], home: string, { platform, root }: Places): Rule[] {
  const files = realFiles(platform);
  const matchersOf = (access: PathMatcher['access'], paths: string[]): PathMatcher[] => {
    const spelled = paths.map((path) => canonicalPath(path, root, platform));
    const all = new Set([...spelled, ...spelled.map((path) => files.realPath(path))]);
    return [...all].map((path) => ({ kind: 'path', access, anchor: 'absolute', prefix: path.slice(1), below: true }));
  };
  const extra: Record<string, PathMatcher[]> = {
    'guard.policy': matchersOf('write', [statePath(home), ...inputs]),
    'guard.token': matchersOf('read', [statePath(home, 'config.json')]),
  };
  return readPreset(GUARD, 'guard').rules.map(({ rule }) => ({
    ...rule,
    matchers: [...rule.matchers, ...(extra[rule.label.id] ?? [])],
  }));
}
