import { dirname } from 'node:path';
import type { RuleLabel } from '../../core/verdict.ts';
import { assemble, type LoadedPolicy } from '../../policy/layers/assemble.ts';
import { folderInProject } from '../../policy/layers/policy-tree.ts';
import { readLayers } from '../../policy/layers/read-layers.ts';
import { loadFile } from '../../policy/load.ts';
import type { Project } from '../../policy/project.ts';
import type { PolicyFile } from '../../policy/syntax/policy-file.ts';
import { matcherKey, type Pattern, patternsOf } from '../patterns.ts';
import { allowsAnyCode } from './breadth.ts';
import { badOverrides, misspeltTools, presetRules } from './names.ts';
import type { Problem } from './problem.ts';
import { shadowCheck } from './shadows.ts';
import { timeoutCheck } from './timeouts.ts';

/** A project's file among the repository's others that apply with it. Nothing of this machine's layers has a say. */
export function withNeighbours(file: string, project: Project): { policy: LoadedPolicy; own: PolicyFile[] } {
  const isLocal = /\.local\.ya?ml$/.test(file);
  const layers = readLayers(
    folderInProject(file, project.root) !== undefined ? { ...project, startDir: dirname(file) } : project,
  );
  const trees = layers.trees.filter(
    ({ files: [top] }) => top?.layer === 'project' || (isLocal && top?.layer === 'local'),
  );
  const own = trees.find(({ files: [top] }) => top?.file === file)?.files;
  return own ? { policy: assemble({ ...layers, trees }), own } : alone(file, project);
}

export function alone(file: string, project: Project): { policy: LoadedPolicy; own: PolicyFile[] } {
  const policy = loadFile(file, project);
  return { policy, own: policy.files };
}

/** What is wrong with the rules of `own`, a file and what it extends. A preset is only checked when it is that file. */
export function lint({ policy, own }: { policy: LoadedPolicy; own: PolicyFile[] }, project: Project): Problem[] {
  const checked = own.filter((file, index) => index === 0 || !file.preset);
  const others = policy.files.filter(({ file, preset }) => !preset && !checked.some((each) => each.file === file));

  const known = [...policy.rules, ...presetRules()].map(({ label }) => label);
  const shadowed = shadowCheck(policy);
  const timingOut = timeoutCheck(policy, loadFile('afk:strict', project));
  const repeated = duplicateCheck();
  others.flatMap(patternsOf).forEach(repeated);

  return checked.flatMap(patternsOf).flatMap((patterns) => {
    const rule = patterns[0]?.rule;
    if (!rule) return [];
    return [
      ...shadowed(patterns),
      ...repeated(patterns),
      ...patterns.flatMap((pattern) => tooBroad(pattern, policy)),
      ...timingOut(rule),
      ...misspeltTools(rule),
      ...badOverrides(rule, known),
    ];
  });
}

function duplicateCheck(): (patterns: Pattern[]) => Problem[] {
  const firstIn = new Map<string, RuleLabel>();
  return (patterns) =>
    patterns.flatMap(({ rule, text, matchers }) => {
      const keys = matchers.map((matcher) => matcherKey(rule, matcher));
      const other = keys.every((key) => firstIn.has(key)) ? firstIn.get(keys[0] ?? '') : undefined;
      for (const key of keys) if (!firstIn.has(key)) firstIn.set(key, rule.label);
      if (!other) return [];
      const message = `\`${text}\` is already in ${other === rule.label ? 'this rule' : `\`${other.id}\``}`;
      return { code: 'duplicate', rule: rule.label, message, other, help: 'remove one of them' };
    });
}

function tooBroad({ rule, text, matchers }: Pattern, { programs }: LoadedPolicy): Problem[] {
  if (rule.label.action !== 'allow' || !matchers.some((matcher) => allowsAnyCode(matcher, programs))) return [];
  const message = `allowing \`${text}\` amounts to running anything`;
  return [{ code: 'runs-anything', rule: rule.label, message, help: 'name the script or the tool that it may run' }];
}
