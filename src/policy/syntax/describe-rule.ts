import { hideSecrets } from '../../agents/claude/permissions/hide-secrets.ts';
import { formatDuration } from '../../text/duration.ts';
import { isObject } from '../../text/json.ts';
import type { RuleSpec } from './schema.ts';

/** A value of a policy file, on one line. */
export function describeValue(value: unknown): string {
  if (Array.isArray(value))
    return value.length === 1 ? describeValue(value[0]) : `[${value.map(describeValue).join(', ')}]`;
  return isObject(value) ? `{ ${describeKeys(value)} }` : String(value);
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
  risk: _risk,
  learned: _learned,
  timeout,
  ...rest
}: RuleSpec): string {
  return describeKeys({ ...rest, match: rest.match?.map(hideSecrets), timeout: timeout && formatDuration(timeout) });
}
