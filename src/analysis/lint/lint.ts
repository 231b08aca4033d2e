import { dirname } from 'node:path';
import type { RuleLabel } from '../../core/verdict.ts';
import { hasExpired } from '../../decide/conditions.ts';
import type { Rule } from '../../decide/rule.ts';
import { assemble, type LoadedPolicy } from '../../policy/layers/assemble.ts';
import { type LayerOptions, type Layers, type LayerTree, readLayers } from '../../policy/layers/read-layers.ts';
import { readAlone } from '../../policy/load.ts';
import { folderInProject, type Project } from '../../policy/project.ts';
import type { PolicyFile } from '../../policy/syntax/policy-file.ts';
import { matcherKey, type Pattern, patternsOf } from '../patterns.ts';
import { allowsAnyCode } from './breadth.ts';
import type { LintFinding } from './lint-finding.ts';
import { mistakesIn } from './mistakes.ts';
import { badOverrides, misspeltTools } from './names.ts';
import { shadowCheck } from './shadows.ts';
import { timeoutCheck } from './timeouts.ts';

/** A file and what it extends, in the policy that it is checked in. */
export interface LintSubject {
  policy: LoadedPolicy;
  own: PolicyFile[];
}

/** A project's file among the repository's others that apply with it. */
export function withNeighbours(file: string, project: Project, options?: LayerOptions): LintSubject {
  const isLocal = /\.local\.ya?ml$/.test(file);
  const startDir = folderInProject(file, project.root) !== undefined ? dirname(file) : project.startDir;
  const layers = readLayers({ ...project, startDir }, options);
  const trees = layers.trees.filter(
    ({ files: [top] }) => top?.layer === 'project' || (isLocal && top?.layer === 'local'),
  );
  const own = trees.find(({ files: [top] }) => top?.file === file)?.files;
  return own
    ? { policy: assemble({ ...layers, trees: [...treesAbove(layers), ...trees] }), own }
    : alone(file, project, options);
}

/** A file or a preset with only the layers that stand above every project. */
export function alone(file: string, project: Project, options?: LayerOptions): LintSubject {
  const layers = readAlone(file, project);
  const own = layers.trees.flatMap(({ files }) => files);
  const above = own[0]?.preset ? [] : treesAbove(readLayers(project, options));
  const others = above.filter(({ files }) => !files.some((each) => each.file === own[0]?.file));
  return { policy: assemble({ ...layers, trees: [...others, ...layers.trees] }), own };
}

/** The managed layer, and the presets of the user's. The user's own rules say nothing about a team's file. */
function treesAbove({ trees }: Layers): LayerTree[] {
  const counts = ({ layer, preset, diagnostics }: PolicyFile): boolean =>
    diagnostics.length === 0 && (layer === 'managed' || (layer === 'user' && preset === true));
  return trees.map((tree) => ({ ...tree, files: tree.files.filter(counts) }));
}

/** What is wrong with the rules of `own`, a file and what it extends. A preset is only checked when it is that file. */
export function lint({ policy, own }: LintSubject, project: Project): LintFinding[] {
  const checked = own.filter((file, index) => index === 0 || !file.preset);
  const others = policy.files.filter(
    ({ file, preset, layer }) => !preset && layer !== 'managed' && !checked.some((each) => each.file === file),
  );

  const shadowed = shadowCheck(policy);
  const timingOut = timeoutCheck(policy, project);
  const repeated = duplicateCheck();
  others.flatMap(patternsOf).forEach(repeated);

  return checked.flatMap(patternsOf).flatMap((patterns) => {
    const rule = patterns[0]?.rule;
    if (!rule) return [];
    return [
      ...shadowed(patterns),
      ...mistakesIn(patterns, project.root),
      ...repeated(patterns),
      ...patterns.flatMap((pattern) => tooBroad(pattern, policy)),
      ...expired(rule),
      ...timingOut(rule),
      ...misspeltTools(rule),
      ...badOverrides(rule, policy.rules),
    ];
  });
}

function duplicateCheck(): (patterns: Pattern[]) => LintFinding[] {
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

function expired(rule: Rule): LintFinding[] {
  if (!hasExpired(rule, Date.now())) return [];
  const message = `the rule ended on ${new Date(rule.expires ?? 0).toISOString().slice(0, 10)}`;
  return [{ code: 'expired', rule: rule.label, message, help: 'remove it, or give it a later `expires`' }];
}

function tooBroad({ rule, text, matchers }: Pattern, { programs }: LoadedPolicy): LintFinding[] {
  if (rule.label.action !== 'allow' || !matchers.some((matcher) => allowsAnyCode(matcher, programs))) return [];
  const message = `allowing \`${text}\` amounts to running anything`;
  return [{ code: 'runs-anything', rule: rule.label, message, help: 'name the script or the tool that it may run' }];
}
