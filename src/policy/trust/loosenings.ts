import { isObject } from '../../text/json.ts';
import { sha256 } from '../../text/sha256.ts';
import type { PolicyTree } from '../layers/policy-tree.ts';
import type { SourceRule } from '../syntax/compile-rule.ts';
import { describeRule, describeValue } from '../syntax/describe-rule.ts';
import type { PolicyFile } from '../syntax/policy-file.ts';

/** Something in a repository's policy that waits for `afk trust`. A preset's `files` include all that it extends. */
export type Loosening = { fingerprint: string; file: string; line: number } & (
  | { kind: 'rule'; source: SourceRule }
  | { kind: 'preset'; name: string; files: PolicyFile[] }
  | { kind: 'default'; key: 'unmatched' | 'on_timeout'; value: string }
  | { kind: 'program'; name: string; definition: unknown }
);

function sortedKeys(_: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function fingerprintOf(meaning: unknown[]): string {
  return sha256(JSON.stringify(meaning, sortedKeys), 32);
}

/**
 * Stored in trust.json, so it is taken from what was written, which outlasts any compiled form. A rule keeps its
 * trust when it moves or its id or reason changes.
 */
export function ruleFingerprint({ rule, spec }: SourceRule, folder: string): string {
  const {
    id: _id,
    reason: _reason,
    risk: _risk,
    learned: _learned,
    timeout: _timeout,
    on_timeout: _onTimeout,
    ...meaning
  } = spec;
  const allowsAfter = rule.timeout?.action === 'allow' ? (rule.timeout.milliseconds ?? 0) : null;
  return fingerprintOf(['rule', folder, meaning, allowsAfter, rule.leavesToAgent ?? false]);
}

function loosens({ rule }: SourceRule): boolean {
  // Enforcing it changes its fingerprint, and that is when it waits.
  if (rule.observe === true) return false;
  return rule.label.action === 'allow' || rule.timeout?.action === 'allow' || Boolean(rule.overrides ?? rule.approvers);
}

function withExtended(name: string, tree: PolicyTree): PolicyFile[] {
  const file = tree.find((each) => each.preset && each.file === name);
  return file ? [file, ...file.extends.flatMap((inner) => withExtended(inner.name, tree))] : [];
}

export function looseningsOf(tree: PolicyTree): Loosening[] {
  return tree.flatMap(({ preset, file, folder, defaults, rules, programs, extends: extended }) => {
    if (preset) return [];
    const at = (line: number, ...meaning: unknown[]) => ({ file, line, fingerprint: fingerprintOf(meaning) });
    const found: Loosening[] = [];
    for (const { name, span } of extended) {
      const files = withExtended(name, tree);
      if (files.length > 0) found.push({ kind: 'preset', name, files, ...at(span?.line ?? 0, 'preset', name) });
    }
    if (defaults.unmatched === 'pass') {
      found.push({ kind: 'default', key: 'unmatched', value: 'pass', ...at(0, 'unmatched', 'pass') });
    }
    if (defaults.on_timeout === 'allow') {
      found.push({ kind: 'default', key: 'on_timeout', value: 'allow', ...at(0, 'on_timeout', defaults.timeout ?? 0) });
    }
    for (const source of rules.filter(loosens)) {
      found.push({
        kind: 'rule',
        source,
        file,
        line: source.rule.label.line,
        fingerprint: ruleFingerprint(source, folder),
      });
    }
    for (const [name, definition] of Object.entries(programs)) {
      found.push({ kind: 'program', name, definition, ...at(0, 'program', name, definition) });
    }
    return found;
  });
}

export function describeLoosening(loosening: Loosening): string {
  switch (loosening.kind) {
    case 'rule': {
      const { spec, rule } = loosening.source;
      if (rule.leavesToAgent) return `leave ${spec.id} to Claude Code`;
      const inherited =
        rule.timeout?.action === 'allow' ? { on_timeout: 'allow' as const, timeout: rule.timeout.milliseconds } : {};
      return `${spec.action} ${describeRule({ ...spec, ...inherited })}`;
    }
    case 'preset':
      return `allow what ${loosening.name} allows`;
    case 'default':
      return `default ${loosening.key}: ${loosening.value}`;
    case 'program':
      return `read the arguments of ${loosening.name} as ${describeValue(loosening.definition)}`;
  }
}
