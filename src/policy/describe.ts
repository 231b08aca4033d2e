import { formatDuration } from '../text/duration.ts';
import type { Loosening } from './loosenings.ts';
import type { RuleSpec } from './schema.ts';

function describeValue(value: unknown): string {
  if (Array.isArray(value))
    return value.length === 1 ? describeValue(value[0]) : `[${value.map(describeValue).join(', ')}]`;
  return typeof value === 'object' && value !== null ? `{ ${describeKeys(value)} }` : String(value);
}

function describeKeys(keys: object): string {
  const set = Object.entries(keys).filter(([, value]) => value !== undefined);
  return set.map(([key, value]) => `${key}: ${describeValue(value)}`).join('; ');
}

/** What a rule matches and its modifiers, on one line. */
export function describeRule({
  id: _id,
  action: _action,
  reason: _reason,
  learned: _learned,
  timeout,
  ...rest
}: RuleSpec): string {
  return describeKeys({ ...rest, timeout: timeout && formatDuration(timeout) });
}

export function describeLoosening(loosening: Loosening): string {
  switch (loosening.kind) {
    case 'rule': {
      const { spec, rule } = loosening.source;
      if (rule.yields) return `leave ${spec.id} to Claude Code`;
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
