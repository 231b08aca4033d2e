import { basename } from 'node:path';
import { callOf } from '../../agents/claude/tools.ts';
import type { RuleLabel } from '../../core/verdict.ts';
import { callText } from '../../decide/call-text.ts';
import { cite } from '../../decide/explain.ts';
import { canonicalPath, hostPlatform as platform } from '../../effects/paths.ts';
import { type AuditRecord, loggedResult } from '../../state/audit/record.ts';
import { homeFolder } from '../../state/files.ts';
import { formatDuration } from '../../text/duration.ts';
import { visibleLine } from '../../text/visible.ts';
import { wouldDo } from '../decision-view.ts';
import { localTime, paint, paintVerdict } from '../output.ts';

const UNANSWERED: Record<ReturnType<typeof loggedResult>, string> = {
  allowed: 'allowed',
  denied: 'denied, with nobody to ask',
  passed: 'left to the agent',
  terminal: 'left to the terminal',
  parked: 'parked',
  waiting: 'no answer yet',
};

function outcomeOf(record: AuditRecord): string | undefined {
  const { answer, verdict } = record;
  // Neither the policy nor the mode refused it: the session was stopped or paused.
  if (record.handling === 'deny' && verdict !== 'deny' && !record.mode) return `denied: ${record.reason}`;
  if (!answer)
    return verdict === 'ask-remote' || record.handling === 'wait' ? UNANSWERED[loggedResult(record)] : undefined;
  const via = answer.by ? ` via ${answer.by.via}` : '';
  const saysResult = /^(?:allowed|approved|denied|left to the terminal) /.test(answer.summary);
  return `${saysResult ? '' : `${answer.result}: `}${answer.summary}${via}, waited ${formatDuration(answer.waitedMs)}`;
}

/** One line: when, where, which agent, the verdict, the call, the rules that decided, and how a question ended. */
export function entryLine(record: AuditRecord): string {
  const { time, project, verdict, rules } = record;
  const [home, root] = [canonicalPath(homeFolder(), '/', platform), canonicalPath(project, '/', platform)];
  const places = { platform, home, root };
  const named = rules.map((rule) => cite(rule as RuleLabel, places));
  const outcome = outcomeOf(record);
  return [
    paint('dim', localTime(time)),
    ...(record.machine ? [visibleLine(record.machine, 40)] : []),
    visibleLine(basename(project), 20),
    visibleLine(record.client ?? 'claude', 20),
    paintVerdict(verdict, verdict.padEnd(10)),
    visibleLine(callText(callOf(record), places), 120),
    paint('dim', `(${visibleLine([...new Set(named)].join(', ') || 'no rule', 160)})`),
    ...(record.observed ?? []).map((each) => visibleLine(`observed: ${each.id} would ${wouldDo(each.verdict)}`, 100)),
    ...(outcome ? [visibleLine(outcome, 200)] : []),
  ].join('  ');
}
