import { TOOL_NAMES, toolNamed } from '../../agents/claude/tools.ts';
import { isLiteralName } from '../../decide/match/name.ts';
import type { Rule } from '../../decide/rule.ts';
import { presetNames, readPreset } from '../../policy/layers/presets.ts';
import { didYouMean } from '../../text/did-you-mean.ts';
import type { LintFinding } from './lint-finding.ts';

let rules: Rule[] | undefined;

/** Of every shipped preset, extended or not. */
export function presetRules(): Rule[] {
  rules ??= presetNames().flatMap((name) => readPreset(name, 'project').rules.map(({ rule }) => rule));
  return rules;
}

/** A name that is far from every known one may be a newer tool, so it passes. */
export function misspeltTools({ label, matchers, except = [] }: Rule): LintFinding[] {
  return [...matchers, ...except].flatMap((matcher) => {
    if (matcher.kind !== 'tool' || toolNamed(matcher.name) || /^mcp(?:__|_?\*)/.test(matcher.name)) return [];
    const { name } = matcher;
    const close = isLiteralName(name) ? didYouMean(name, TOOL_NAMES) : undefined;
    if (!close && !name.startsWith('mcp')) return [];
    const help = close ? `did you mean \`${close}\`?` : 'an MCP tool is named `mcp__server__tool`';
    return { code: 'unknown-tool', rule: label, message: `there is no tool \`${name}\``, help };
  });
}

export function badOverrides({ label, overrides = [] }: Rule, inPolicy: Rule[]): LintFinding[] {
  if (overrides.length === 0) return [];
  // A user's layer may bring a preset that this file does not extend.
  const rules = [...inPolicy, ...presetRules()];
  const known = rules.map((rule) => rule.label);
  const bound = rules.find((rule) => rule.binding && rule.label.action !== 'deny' && overrides.includes(rule.label.id));
  if (bound) {
    const message = `\`overrides\` cannot lift \`${bound.label.id}\`, since the managed policy extends its preset`;
    const help = `remove \`${bound.label.id}\` from \`overrides\`, or have the managed policy changed`;
    return [{ code: 'bad-override', rule: label, message, other: bound.label, help }];
  }
  const asks = known.flatMap(({ id, preset, action }) => (preset && action === 'ask-remote' ? id : []));
  return overrides
    .filter((id) => !asks.includes(id))
    .map((id) => {
      const other = known.find((each) => each.id === id);
      const close = !other && didYouMean(id, asks);
      return {
        code: 'bad-override',
        rule: label,
        message: `\`overrides\` names \`${id}\`, which is ${other ? "not a preset's ask" : 'no rule'}`,
        other,
        help: close
          ? `did you mean \`${close}\`?`
          : "only a preset's ask can be overridden; `afk policy show` lists them",
      };
    });
}
