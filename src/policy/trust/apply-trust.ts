import type { Rule } from '../../decide/rule.ts';
import type { LayerTree } from '../layers/read-layers.ts';
import type { PolicyFile } from '../syntax/policy-file.ts';
import { type Loosening, looseningsOf } from './loosenings.ts';

export interface TrustedTrees {
  /** The same trees, with whatever is not trusted taken out or made dormant. */
  trees: LayerTree[];
  waiting: Loosening[];
}

export function applyTrust(trees: LayerTree[], isTrusted: (fingerprint: string) => boolean): TrustedTrees {
  const loosenings = trees.flatMap(({ files, foreign }) => (foreign ? looseningsOf(files) : []));
  const trustedPresets = new Set(
    [
      ...trees.flatMap(({ files, foreign }) => (foreign ? [] : files)),
      ...loosenings.flatMap((each) => (each.kind === 'preset' && isTrusted(each.fingerprint) ? each.files : [])),
    ].map(({ file }) => file),
  );
  const addsAllows = ({ file, rules }: PolicyFile): boolean =>
    !trustedPresets.has(file) && rules.some(({ rule }) => rule.label.action === 'allow');
  const waiting = loosenings.filter((each) =>
    each.kind === 'preset' ? each.files.some(addsAllows) : !isTrusted(each.fingerprint),
  );

  const waitingRules = new Set(waiting.flatMap((each) => (each.kind === 'rule' ? each.source : [])));
  const restrain = (file: PolicyFile): PolicyFile => {
    const isWaitingPreset = file.preset && !trustedPresets.has(file.file);
    const [defaults, programs] = [{ ...file.defaults }, { ...file.programs }];
    for (const each of waiting) {
      if (each.file !== file.file) continue;
      if (each.kind === 'default') delete defaults[each.key];
      if (each.kind === 'program') delete programs[each.name];
    }
    const rules = file.rules.map((source) =>
      isWaitingPreset || waitingRules.has(source) ? { ...source, rule: withoutLoosening(source.rule) } : source,
    );
    return { ...file, defaults, programs, rules };
  };
  const restrained = trees.map((tree) => (tree.foreign ? { ...tree, files: tree.files.map(restrain) } : tree));
  return { trees: restrained, waiting };
}

/** What is left of a rule that may only tighten. */
export function withoutLoosening({ overrides: _overrides, ...rule }: Rule): Rule {
  if (rule.label.action === 'allow' || rule.approvers) rule.dormant = true;
  return rule.timeout?.action === 'allow' ? { ...rule, timeout: { ...rule.timeout, action: 'deny' } } : rule;
}
