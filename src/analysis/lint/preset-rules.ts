import type { Rule } from '../../decide/rule.ts';
import { presetNames, readPreset } from '../../policy/presets.ts';

let rules: Rule[] | undefined;

/** Of every shipped preset, extended or not. */
export function presetRules(): Rule[] {
  rules ??= presetNames().flatMap((name) => readPreset(name, 'project').rules.map(({ rule }) => rule));
  return rules;
}
