import type { Call } from '../../core/action.ts';
import { UNKNOWN } from '../../core/effect.ts';
import type { Decision, Finding } from '../../core/verdict.ts';
import { pathBelow } from '../../effects/paths.ts';
import { type Redactor, redactorFor } from '../../secrets/redact.ts';
import { scrub, scrubText } from '../../secrets/scrub.ts';
import type { CallLine } from './record.ts';

const LONGEST_REASON = 2000;
const LONGEST_INPUT = 70_000;
const [MOST_LISTED, LONGEST_LISTED] = [20, 200];

/** What is written into a file stays out of the log: it is large, and may be all secret. */
export function withoutContents({ input, action, details, parts }: Call): Call['input'] {
  if (parts) return { calls: parts.map((part) => ({ tool: part.tool, input: withoutContents(part) })) };
  if (action.kind !== 'change') return input;
  const isPath = (value: unknown): boolean => action.changes.some(({ path }) => path === value);
  return Object.fromEntries(Object.entries(input).filter(([field, value]) => field in details || isPath(value)));
}

/** Undefined for a call that changes no file of the project, commits nothing and pushes nothing. */
function workOf(findings: Finding[], root: string, hide: Redactor): CallLine['does'] {
  const files = new Set<string>();
  const [commits, pushes]: [string[], string[]] = [[], []];
  for (const { effect } of findings) {
    const file = (effect.kind === 'write' || effect.kind === 'delete') && pathBelow(root, effect.path);
    if (file && !file.includes(UNKNOWN)) files.add(file);
    if (effect.kind !== 'run' || effect.program !== 'git') continue;
    const message = effect.flags.find((flag) => flag.startsWith('-m='))?.slice('-m='.length) ?? effect.part;
    if (effect.operands[0] === 'commit') commits.push(message.trim().split('\n', 1)[0] ?? '');
    if (effect.operands[0] === 'push') pushes.push(effect.part);
  }
  if (files.size + commits.length + pushes.length === 0) return undefined;
  const short = (texts: string[]): string[] | undefined =>
    texts.length > 0 ? texts.slice(0, MOST_LISTED).map((text) => scrubText(text, LONGEST_LISTED, hide)) : undefined;
  const moreFiles = Math.max(0, files.size - MOST_LISTED) || undefined;
  return { files: short([...files]), moreFiles, commits: short(commits), pushes: short(pushes) };
}

/** The part of an audit line that says what was called and why the verdict fell, redacted. */
export function verdictFields(
  call: Call,
  { verdict, reason, observed, findings }: Decision,
  root: string,
): Pick<
  CallLine,
  'tool' | 'input' | 'cut' | 'verdict' | 'reason' | 'rules' | 'observed' | 'branch' | 'kubeContext' | 'does'
> {
  // The files of a glob share their rules.
  const lists = new Set<Finding['rules']>();
  const contexts = new Set<string>();
  for (const { verdict: own, rules: list, effect } of findings) {
    if (own === verdict) lists.add(list);
    if (effect.kind === 'run' && effect.kubeContext) contexts.add(effect.kubeContext);
  }
  const rules = new Map([...lists].flat().map(({ id, file, line }) => [`${id} ${file}`, { id, file, line }]));
  const logged = withoutContents(call);
  const hide = redactorFor({ ...call, input: logged });
  const input = scrub(logged, LONGEST_INPUT, hide);
  return {
    branch: findings[0]?.effect.branch,
    kubeContext: contexts.size === 1 ? scrubText([...contexts].join(), LONGEST_REASON, hide) : undefined,
    tool: call.tool,
    input: input.value,
    cut: input.cut || undefined,
    verdict,
    reason: scrubText(reason, LONGEST_REASON, hide),
    rules: [...rules.values()],
    observed: observed?.map((each) => ({ id: each.rule.id, verdict: each.verdict })),
    does: workOf(findings, root, hide),
  };
}
