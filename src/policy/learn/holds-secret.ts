import { hideSecrets } from '../../agents/claude/permissions/hide-secrets.ts';
import { readFields, secretFieldsIn } from '../../secrets/fields.ts';
import { HIDDEN, type Redactor, redactCommand } from '../../secrets/redact.ts';
import type { MatcherSpec } from '../syntax/schema.ts';

/** Whether a rule's patterns hold a secret of their own, or one of the call that `hide` was made for. */
export function holdsSecret(
  { command, read, write, delete: removed, domain, match, input = {}, exact_input: exact = {} }: MatcherSpec,
  hide: Redactor,
): boolean {
  // A field's patterns are a list, which would keep a name and its value apart.
  const fields = Object.fromEntries(Object.entries(input).map(([field, patterns]) => [field, patterns.join(' ')]));
  const patterns = [command, read, write, removed, domain, ...Object.values(input), JSON.stringify(exact)].flatMap(
    (list) => list ?? [],
  );
  return (
    readFields({ ...fields, ...exact }).secrets.length > 0 ||
    (match ?? []).some((permission) => hideSecrets(permission) !== permission) ||
    patterns.some(
      (text) =>
        text.includes(HIDDEN) || hide(text) !== text || redactCommand(text) !== text || secretFieldsIn(text).length > 0,
    )
  );
}
