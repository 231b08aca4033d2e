import type { Call } from '../../core/action.ts';
import type { Decision } from '../../core/verdict.ts';
import { redactorFor } from '../../secrets/redact.ts';
import { scrub, scrubText } from '../../secrets/scrub.ts';
import type { CallLine } from './record.ts';

const LONGEST_REASON = 2000;
const LONGEST_INPUT = 70_000;

/** What is written into a file stays out of the log: it is large, and may be all secret. */
export function withoutContents({ input, action, details, parts }: Call): Call['input'] {
  if (parts) return { calls: parts.map((part) => ({ tool: part.tool, input: withoutContents(part) })) };
  if (action.kind !== 'change') return input;
  const isPath = (value: unknown): boolean => action.changes.some(({ path }) => path === value);
  return Object.fromEntries(Object.entries(input).filter(([field, value]) => field in details || isPath(value)));
}

/** The part of an audit line that says what was called and why the verdict fell, redacted. */
export function verdictFields(
  call: Call,
  { verdict, reason, observed, findings }: Decision,
): Pick<CallLine, 'tool' | 'input' | 'cut' | 'verdict' | 'reason' | 'rules' | 'observed'> {
  const labels = findings.flatMap((finding) => (finding.verdict === verdict ? finding.rules : []));
  const rules = new Map(labels.map(({ id, file, line }) => [`${id} ${file}`, { id, file, line }]));
  const logged = withoutContents(call);
  const hide = redactorFor({ ...call, input: logged });
  const input = scrub(logged, LONGEST_INPUT, hide);
  return {
    tool: call.tool,
    input: input.value,
    cut: input.cut || undefined,
    verdict,
    reason: scrubText(reason, LONGEST_REASON, hide),
    rules: [...rules.values()],
    observed: observed?.map((each) => ({ id: each.rule.id, verdict: each.verdict })),
  };
}
