import { join } from 'node:path';
import type { Program } from '../../effects/programs/program.ts';
import { addToGroup } from '../../text/add-to-group.ts';
import { MATCHER_KEYS } from '../syntax/compile-matchers.ts';
import { approverIds, compileRule, type Placement } from '../syntax/compile-rule.ts';
import { describeRule } from '../syntax/describe-rule.ts';
import { emptyPolicyFile, type PolicyFile } from '../syntax/policy-file.ts';
import type { RuleSpec } from '../syntax/schema.ts';
import { withoutLoosening } from '../trust/apply-trust.ts';
import { POLICY_NAMES } from './discovery.ts';
import { keptFile } from './kept-file.ts';
import { extendedFile } from './policy-tree.ts';
import { readPreset, unknownPreset } from './presets.ts';
import type { LayerTree } from './read-layers.ts';

/** A part of a policy that stops calls. It is stored as it was written, which outlasts any compiled form. */
export type Restriction = {
  placement: Placement;
  /** The first file of its tree, and whether that came with the repository. */
  top: string;
  foreign: boolean;
  /** The files whose edit can drop it: its own, and those that extend that one. */
  sources: string[];
  /** It comes from the last good version of a file that is now empty. */
  emptied?: boolean;
} & (
  | { kind: 'rule'; spec: RuleSpec; line: number }
  | { kind: 'preset' }
  | { kind: 'unmatched'; value: 'deny' | 'ask-remote' }
  | { kind: 'program'; name: string; definition: Program }
);

type RuleRestriction = Restriction & { kind: 'rule' };

/** All that stops calls in these trees. The baseline has no file, so its source is where a user's policy would replace it. */
export function restrictionsOf(trees: LayerTree[], userPolicyFolder: string): Restriction[] {
  const found: Restriction[] = [];
  const described = new Set<string>();
  for (const { files, foreign } of trees) {
    const top = files[0]?.file ?? '';
    const written = files.filter(({ preset }) => !preset);
    const sourcesOf = sourceFinder(files);
    for (const source of files) {
      const { file, layer, folder, preset, slash, defaults, rules, programs, kept } = source;
      const sources = written.length > 0 ? sourcesOf(file) : POLICY_NAMES.map((name) => join(userPolicyFolder, name));
      const common = { placement: { file, layer, folder, preset, slash }, top, foreign, sources, emptied: kept };
      if (preset) {
        found.push({ ...common, kind: 'preset' });
        continue;
      }
      const { unmatched } = defaults;
      if (unmatched && unmatched !== 'pass') found.push({ ...common, kind: 'unmatched', value: unmatched });
      for (const { spec, rule } of rules) {
        if (spec.action !== 'allow' && spec.observe !== true)
          found.push({ ...common, kind: 'rule', spec, line: rule.label.line });
      }
      for (const [name, definition] of Object.entries(programs)) {
        if (!described.has(name)) found.push({ ...common, kind: 'program', name, definition });
        described.add(name);
      }
    }
  }
  return found;
}

/** Gives the written files among a file and all that lead to it by `extends`. */
function sourceFinder(tree: PolicyFile[]): (file: string) => string[] {
  const extenders = new Map<string, string[]>();
  for (const each of tree) {
    for (const { name } of each.extends) {
      const extended = extendedFile(name, each);
      addToGroup(extenders, extended, each.file);
    }
  }
  const written = tree.flatMap(({ file, preset }) => (preset ? [] : file));
  return (file) => {
    const sources = new Set([file]);
    // A set also visits what is added to it on the way.
    for (const extended of sources) for (const each of extenders.get(extended) ?? []) sources.add(each);
    return written.filter((each) => sources.has(each));
  };
}

/** What `earlier` stopped and `current` may not. A rule is cut down to the patterns that are gone. */
export function lostFrom<T extends Restriction>(earlier: T[], current: Restriction[]): T[] {
  const held = new Set(current.flatMap(settingKeys));
  const rulesByPattern = new Map<string, RuleSpec[]>();
  for (const each of current.filter((restriction) => restriction.kind === 'rule')) {
    const keys = MATCHER_KEYS.flatMap((kind) => each.spec[kind]?.map((text) => patternKey(each, kind, text)) ?? []);
    for (const key of keys) addToGroup(rulesByPattern, key, each.spec);
  }
  return earlier.flatMap((each) => {
    if (each.kind !== 'rule') return held.has(settingKeys(each)[0] ?? '') ? [] : each;
    if (each.spec.expires && Date.parse(each.spec.expires) <= Date.now()) return [];
    const spec = { ...each.spec };
    for (const kind of MATCHER_KEYS) {
      const gone = spec[kind]?.filter(
        (text) => !rulesByPattern.get(patternKey(each, kind, text))?.some((now) => isAsStrict(now, each.spec)),
      );
      spec[kind] = gone?.length ? gone : undefined;
    }
    return MATCHER_KEYS.some((kind) => spec[kind]) ? { ...each, spec } : [];
  });
}

/** The setting's own key, and then the keys of weaker settings, which are not lost while this one holds. */
function settingKeys(restriction: Restriction): string[] {
  const { file, layer } = restriction.placement;
  switch (restriction.kind) {
    case 'preset':
      return layer === 'managed' ? [`managed ${file}`, file] : [file];
    case 'unmatched':
      // Under `deny` it matters which file sets it, since only that file's allows count.
      return restriction.value === 'deny' ? [`deny ${restriction.top}`, 'ask'] : ['ask'];
    case 'program':
      return [JSON.stringify([restriction.name, restriction.definition])];
    case 'rule':
      return [];
  }
}

function patternKey({ placement }: RuleRestriction, kind: string, text: string): string {
  return JSON.stringify([placement.folder, placement.slash, kind, text]);
}

/** Keys that never decide whether a call is stopped. */
const DESCRIPTIVE = ['id', 'reason', 'risk', 'learned', 'notify', 'timeout', 'on_timeout', 'overrides'];

/** For two rules that share a pattern. Any difference that is not known to tighten counts as a loosening. */
function isAsStrict(now: RuleSpec, before: RuleSpec): boolean {
  const within = (part: unknown[], whole: unknown[] = []): boolean =>
    part.every((item) => whole.some((other) => JSON.stringify(item) === JSON.stringify(other)));
  const keys = Object.keys({ ...now, ...before }) as (keyof RuleSpec)[];
  return keys.every((key) => {
    if (key === 'action') return now.action === 'deny' || before.action !== 'deny';
    if (key === 'except') return within(now.except ?? [], before.except);
    if (key === 'flags') return !now.flags || (before.flags !== undefined && within(before.flags, now.flags));
    if (key === 'content' || key === 'git')
      return !now[key] || (before[key] !== undefined && within(before[key], now[key]));
    if (key === 'approvers') {
      if (now.action === 'deny' || !before.approvers) return true;
      return now.approvers !== undefined && within(approverIds(now.approvers), approverIds(before.approvers));
    }
    if (key === 'observe') return enforcedFrom(now) <= Math.max(enforcedFrom(before), Date.now());
    if (key === 'expires') return !now.expires || Date.parse(now.expires) >= Date.parse(before.expires ?? '');
    if (key === 'when') return !now.when || within([before.when].flat(), [now.when].flat());
    return [...DESCRIPTIVE, ...MATCHER_KEYS].includes(key) || within([now[key]], [before[key]]);
  });
}

function enforcedFrom({ observe }: RuleSpec): number {
  return typeof observe === 'object' ? Date.parse(observe.until) : observe ? Number.POSITIVE_INFINITY : 0;
}

/** Puts lost restrictions back, each into the tree that it came from. */
export function withRestrictions(trees: LayerTree[], lost: Restriction[]): LayerTree[] {
  const byTop = new Map<string, PolicyFile[]>();
  const restored = trees.map((tree) => {
    const files = [...tree.files];
    byTop.set(files[0]?.file ?? '', files);
    return { ...tree, files };
  });
  for (const restriction of lost) {
    const { top, foreign, sources } = restriction;
    const files = byTop.get(top) ?? [];
    if (!byTop.has(top)) restored.push({ files, foreign });
    byTop.set(top, files);
    files.push(keptFile(fileOf(restriction), sources[0] ?? top));
  }
  return restored;
}

function fileOf(restriction: Restriction): PolicyFile {
  const { placement } = restriction;
  const file = emptyPolicyFile(placement);
  switch (restriction.kind) {
    case 'preset':
      return unknownPreset(placement.file) ? file : readPreset(placement.file, placement.layer);
    case 'unmatched':
      return { ...file, defaults: { unmatched: restriction.value } };
    case 'program':
      return { ...file, programs: { [restriction.name]: restriction.definition } };
    case 'rule': {
      const { spec, line } = restriction;
      // Its `approvers` may never have been trusted.
      const rule = withoutLoosening(compileRule(spec, { ...placement, line, report() {} }));
      return { ...file, rules: [{ spec, rule }] };
    }
  }
}

export function describeRestriction(restriction: Restriction): string {
  switch (restriction.kind) {
    case 'preset':
      return `the denies and asks of ${restriction.placement.file}`;
    case 'unmatched':
      return `default unmatched: ${restriction.value}`;
    case 'program':
      return `the earlier description of ${restriction.name}`;
    case 'rule':
      return `${restriction.spec.action} ${describeRule(restriction.spec)}`;
  }
}
