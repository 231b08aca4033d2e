import { isWrittenRestriction, type RuleLabel, type Timeout } from '../../core/verdict.ts';
import { valuedVariables } from '../../decide/match/command.ts';
import type { Policy } from '../../decide/policy.ts';
import { completeTimeout, FALLBACK_TIMEOUT, SAFEST_FIRST, safer } from '../../decide/question.ts';
import type { Clause, Rule } from '../../decide/rule.ts';
import { indexRules } from '../../decide/rule-index.ts';
import { hostPlatform, lastSegment, type Platform } from '../../effects/paths.ts';
import { configPath } from '../../state/config.ts';
import { statePath } from '../../state/files.ts';
import { placesOf } from '../project.ts';
import { type Diagnostic, summariseDiagnostic } from '../syntax/diagnostic.ts';
import type { PolicyFile } from '../syntax/policy-file.ts';
import type { Defaults } from '../syntax/schema.ts';
import { applyTrust, withoutLoosening } from '../trust/apply-trust.ts';
import type { Loosening } from '../trust/loosenings.ts';
import { guardRules } from './guard.ts';
import type { Layers, LayerTree } from './read-layers.ts';
import { lostFrom, type Restriction, restrictionsOf, withRestrictions } from './restrictions.ts';

/** A policy, with what tools that explain or check it need. */
export interface LoadedPolicy extends Policy {
  index: Map<string, Clause[]>;
  /** As they are in force, the guard's first. */
  rules: Rule[];
  /** As they were written. A preset that two layers extend is listed for each. */
  files: PolicyFile[];
  untrusted: Loosening[];
  /** What the files stop, for a session to remember. */
  restrictions: Restriction[];
  diagnostics: Diagnostic[];
}

export interface AssemblyOptions {
  /** By default, everything is trusted. */
  isTrusted?(fingerprint: string): boolean;
  platform?: Platform;
  /** What a session has had. It holds even if the files have dropped it. */
  earlier?: Restriction[];
}

/** Merges the layers into one policy. */
export function assemble(layers: Layers, options: AssemblyOptions = {}): LoadedPolicy {
  const { isTrusted = () => true, platform = hostPlatform } = options;
  const places = placesOf(layers.project, platform);
  const files = layers.trees.flatMap((tree) => tree.files);
  const diagnostics = files.flatMap((file) => file.diagnostics);
  const { trees: onDisk, waiting } = applyTrust(layers.trees, isTrusted);
  const restrictions = restrictionsOf(onDisk, statePath(layers.project.home));
  const trees = options.earlier ? withRestrictions(onDisk, lostFrom(options.earlier, restrictions)) : onDisk;
  const inForce = trees.flatMap((tree) => tree.files);
  const kept = inForce.filter((file) => file.kept);
  const defaults = inForce.map((file) => file.defaults);

  const allowlists = trees.filter(({ files }) => files.some((file) => file.defaults.unmatched === 'deny'));
  const config = inForce.find(({ file }) => file === configPath(layers.project.home));
  const guard = guardRules(layers.inputs, layers.project.home, places).map((rule) => ({
    ...rule,
    acceptedBy: namesOf(allowlists),
  }));
  const merged = mergeRules(trees, allowlists, config?.defaults ?? {});
  const rules = [...guard, ...(diagnostics.length > 0 ? merged.map(withoutLoosening) : merged)];
  const setsTimeout = defaults.some(({ timeout, on_timeout }) => timeout || on_timeout);
  const isSet = (value: Defaults['unmatched']): boolean => defaults.some(({ unmatched }) => unmatched === value);
  return {
    ...places,
    unmatched: (['deny', 'ask-remote', 'pass'] as const).find(isSet) ?? 'ask-remote',
    allowlists: namesOf(allowlists),
    timeout: setsTimeout ? sharedTimeout(defaults) : FALLBACK_TIMEOUT,
    setsTimeout,
    intercept: layers.intercept,
    // The first definition holds, so a later layer cannot hide a program's effects from an earlier one's rules.
    programs: Object.assign({}, ...[...kept, ...inForce].map((file) => file.programs).reverse()),
    kept: kept.length > 0 ? keptSettings(kept) : undefined,
    ...testedBy(rules),
    waiting: waiting.length,
    problems: diagnostics.map(summariseDiagnostic),
    index: indexRules(rules),
    rules,
    files,
    untrusted: waiting,
    restrictions,
    diagnostics,
  };
}

/** What these rules need looked up for a call, so that a policy without such rules does not pay for it. */
function testedBy(
  rules: Rule[],
): Pick<Policy, 'variables' | 'kubeClients' | 'watchesDependencies' | 'protectsTargets'> {
  const variables = rules.flatMap(({ when = [] }) => when.flatMap(({ env = {} }) => Object.keys(env)));
  const written = rules.filter(({ label }) => isWrittenRestriction(label));
  for (const { matchers } of written) variables.push(...valuedVariables(matchers));
  const programs = rules
    .flatMap(({ when, matchers }) => (when?.some(({ kubeContext }) => kubeContext) ? matchers : []))
    .flatMap((each) => (each.kind === 'command' && typeof each.program === 'string' ? lastSegment(each.program) : []));
  const watchesDependencies = rules.some(({ matchers }) =>
    matchers.some((each) => each.kind === 'command' && each.program === 'add-dependency'),
  );
  const protectsTargets = written.some(({ matchers }) =>
    matchers.some(({ kind }) => kind === 'path' || kind === 'domain'),
  );
  return {
    variables: [...new Set(variables)],
    kubeClients: [...new Set(programs)],
    watchesDependencies,
    protectsTargets,
  };
}

function namesOf(trees: LayerTree[]): string[] {
  return trees.map(({ files }) => files[0]?.file ?? '');
}

/** Of the trees that set `unmatched: deny`, those that let an effect through on the word of a rule in `tree`. */
function acceptersOf({ action, layer }: RuleLabel, tree: LayerTree, allowlists: LayerTree[]): string[] {
  if (action === 'allow') return namesOf(allowlists.filter((each) => each === tree || layer === 'managed'));
  // A repository's ask must not turn the user's `unmatched: deny` into a question.
  return namesOf(allowlists.filter((each) => each.foreign || !tree.foreign));
}

function mergeRules(trees: LayerTree[], allowlists: LayerTree[], configDefaults: Defaults): Rule[] {
  const rules: Rule[] = [];
  const presetRules = new Map<string, Rule>();
  for (const tree of trees) {
    for (const { rule } of tree.files.flatMap((file) => file.rules)) {
      const { layer, preset, file, line } = rule.label;
      const acceptedBy = acceptersOf(rule.label, tree, allowlists);
      const twin = preset && presetRules.get(`${file}:${line}`);
      if (twin) {
        if (acceptedBy.length > 0) twin.acceptedBy = [...(twin.acceptedBy ?? []), ...acceptedBy];
        continue;
      }
      const merged: Rule = { ...rule, ...(acceptedBy.length > 0 && { acceptedBy }) };
      if (preset && layer === 'managed') merged.binding = true;
      if (!preset && layer === 'user' && rule.timeout) {
        const { milliseconds = configDefaults.timeout, action = configDefaults.on_timeout } = rule.timeout;
        merged.timeout = { ...(milliseconds && { milliseconds }), ...(action && { action }) };
      }
      if (preset) presetRules.set(`${file}:${line}`, merged);
      rules.push(merged);
    }
  }
  return rules;
}

function keptSettings(kept: PolicyFile[]): Policy['kept'] {
  return {
    unmatched: kept.some(({ defaults }) => defaults.unmatched === 'deny'),
    programs: kept.flatMap(({ programs }) => Object.keys(programs)),
  };
}

/** The safest `on_timeout` that any file sets, with that file's `timeout`. */
function sharedTimeout(defaults: Defaults[]): Timeout {
  const action = SAFEST_FIRST.find((each) => defaults.some(({ on_timeout }) => on_timeout === each)) ?? 'deny';
  const timeoutsOf = (files: Defaults[]): Timeout[] =>
    files.flatMap(({ timeout }) => (timeout ? { milliseconds: timeout, action } : []));
  const own = timeoutsOf(defaults.filter(({ on_timeout }) => on_timeout === action));
  // Another file's short timeout must not hurry an allow.
  const candidates = own.length > 0 || action === 'allow' ? own : timeoutsOf(defaults);
  return candidates.length > 0 ? candidates.reduce(safer) : completeTimeout({ action });
}
