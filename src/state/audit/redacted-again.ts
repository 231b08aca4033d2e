import type { Action } from '../../core/action.ts';
import { redactCommand, redactorFor } from '../../secrets/redact.ts';
import { scrub } from '../../secrets/scrub.ts';
import type { AuditAnswer, AuditRecord } from './record.ts';

/** A record that is fit to show or send. Release 0.1.0, whose lines name no `client`, recognised fewer secrets. */
export function redactedAgain(record: AuditRecord): AuditRecord {
  if (record.client !== undefined) return record;
  const { tool, input, reason = '', rules, answer, earlierAnswers } = record;
  const action: Action =
    typeof input.command === 'string' ? { kind: 'shell', dialect: 'bash', text: input.command } : { kind: 'unknown' };
  const hide = redactorFor({ tool, input, details: {}, action });
  const hideIn = (each: AuditAnswer): AuditAnswer => ({
    ...each,
    summary: hide(each.summary),
    learned: each.learned && hide(each.learned),
  });
  return {
    ...record,
    input: scrub(input, Number.POSITIVE_INFINITY, hide).value,
    reason: hide(reason),
    // The id of one of the agent's own permissions is the whole entry: `Tool(command)`.
    rules: rules.map((rule) => ({ ...rule, id: hide(rule.id.replace(/(?<=\().*?(?=(?::\*)?\)$)/s, redactCommand)) })),
    answer: answer && hideIn(answer),
    earlierAnswers: earlierAnswers?.map(hideIn),
  };
}
