import type { Rule } from '../../decide/rule.ts';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { PRESET_PREFIX } from '../../policy/layers/presets.ts';
import type { SourceRule } from '../../policy/syntax/compile-rule.ts';
import { describeRule } from '../../policy/syntax/describe-rule.ts';
import { formatDuration } from '../../text/duration.ts';
import { termsKey } from '../patterns.ts';
import type { Pair } from './sides.ts';

/** A rule or a setting that was added, removed or changed. */
export interface Change {
  /** A rule's id, or a setting's key. */
  name: string;
  before?: string;
  after?: string;
}

export interface RuleChange extends Change {
  rules: { before?: Rule; after?: Rule };
}

function rulesByMeaning({ files }: LoadedPolicy): Map<string, SourceRule> {
  const meaningOf = ({ rule }: SourceRule): string =>
    termsKey(rule) + rule.matchers.map((each) => JSON.stringify(each)).sort();
  return new Map(files.flatMap(({ rules }) => rules.map((source) => [meaningOf(source), source] as const)));
}

/** By what rules mean: one that only moved, or got another id or reason, has not changed. */
export function ruleChanges(pair: Pair): RuleChange[] {
  const [before, after] = [rulesByMeaning(pair.before), rulesByMeaning(pair.after)];
  const only = (these: typeof before, those: typeof before): SourceRule[] =>
    [...these].flatMap(([meaning, source]) => (those.has(meaning) ? [] : source));
  const text = ({ spec, rule: { timeout } }: SourceRule): string =>
    `${spec.action} ${describeRule({ ...spec, timeout: timeout?.milliseconds, on_timeout: timeout?.action })}`;

  const changes = only(before, after).map(
    (source): RuleChange => ({ name: source.rule.label.id, before: text(source), rules: { before: source.rule } }),
  );
  const removed = new Map(changes.map((change) => [change.name, change]));
  for (const source of only(after, before)) {
    const name = source.rule.label.id;
    const earlier = source.spec.id === undefined ? undefined : removed.get(name);
    if (!earlier) changes.push({ name, after: text(source), rules: { after: source.rule } });
    else Object.assign(earlier, { after: text(source), rules: { ...earlier.rules, after: source.rule } });
    removed.delete(name);
  }
  return changes;
}

function settingsOf({ files, unmatched, timeout, programs }: LoadedPolicy): Map<string, string> {
  const written = files.filter(({ preset }) => !preset);
  const extended = written.flatMap((file) => file.extends.map(({ name }) => name));
  const presets = [...new Set([...extended, files[0]?.file ?? ''])].filter((name) => name.startsWith(PRESET_PREFIX));
  return new Map([
    ['extends', presets.sort().join(', ')],
    ['defaults.unmatched', unmatched],
    ['defaults.timeout', formatDuration(timeout.milliseconds)],
    ['defaults.on_timeout', timeout.action],
    ...Object.entries(programs).map(([name, program]) => [`programs.${name}`, JSON.stringify(program)] as const),
  ]);
}

export function settingChanges(pair: Pair): Change[] {
  const [before, after] = [settingsOf(pair.before), settingsOf(pair.after)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .map((name) => ({ name, before: before.get(name) || undefined, after: after.get(name) || undefined }));
}
