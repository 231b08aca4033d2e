import type { Replay } from '../../analysis/history/replay.ts';
import type { Verdict } from '../../core/verdict.ts';
import { sourceOf } from '../../decide/explain.ts';
import { STRICTEST_FIRST } from '../../decide/judge.ts';
import type { Places } from '../../decide/policy.ts';
import { redactCommand } from '../../secrets/redact.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { wouldDo } from '../decision-view.ts';
import { paint, paintVerdict, table } from '../output.ts';
import { bar } from './bars.ts';

const MOST_ROWS = 8;

const HEADINGS: Record<Verdict, string> = {
  deny: 'Denied by',
  'ask-remote': 'Asked by',
  pass: 'Left to the agent by',
  allow: 'Allowed by',
};

function ruleCountJson({ verdict, count, rule: { id, file, line } }: Replay['rules'][number]): object {
  return { id, file, line, verdict, count };
}

export function replayJson(replay: Replay): object {
  const { calls, verdicts, transcripts, fromAudit, skippedLines, rules, observed, unmatched } = replay;
  return {
    calls,
    verdicts,
    transcripts,
    from_audit_log: fromAudit,
    skipped_lines: skippedLines,
    rules: rules.map(ruleCountJson),
    observed: observed.map(ruleCountJson),
    unmatched: unmatched.map((each) => ({ ...each, subject: redactCommand(each.subject) })),
  };
}

export function replayLines(replay: Replay, places: Places): string[] {
  const { calls, verdicts, transcripts, fromAudit, skippedLines } = replay;
  const skipped = skippedLines > 0 ? [`Skipped ${plural(skippedLines, 'line')} that could not be read.`] : [];
  if (calls === 0) return ['No past calls were found. `--all` looks in every project.', ...skipped];
  const number = (count: number): string => String(count).padStart(String(calls).length);
  const section = (heading: string, rows: string[][]): string[] => {
    const rest = rows.length > MOST_ROWS ? [paint('dim', `  and ${rows.length - MOST_ROWS} more`)] : [];
    return rows.length > 0 ? ['', heading, ...table(rows.slice(0, MOST_ROWS), '  '), ...rest] : [];
  };
  const chart = Object.entries(verdicts).map(([verdict, count]) => [
    verdict,
    number(count),
    `${((100 * count) / calls).toFixed(1)}%`.padStart(6),
    paintVerdict(verdict as Verdict, bar(count / calls)),
  ]);
  const byRule = STRICTEST_FIRST.flatMap((verdict) =>
    section(
      HEADINGS[verdict],
      replay.rules
        .filter((each) => each.verdict === verdict)
        .map(({ count, rule }) => [
          number(count),
          visibleLine(rule.id, 50),
          paint('dim', visibleLine(sourceOf(rule, places))),
        ]),
    ),
  );
  const unmatched = replay.unmatched.map(({ count, subject }) => [
    number(count),
    visibleLine(redactCommand(subject), 60),
  ]);
  const sources = [transcripts > 0 && plural(transcripts, 'transcript'), fromAudit > 0 && 'the audit log'];
  return [
    `${plural(calls, 'call')} in ${sources.filter(Boolean).join(' and ')}, judged as if you were away`,
    ...skipped,
    '',
    ...table(chart, '  '),
    ...byRule,
    ...section(
      'Observed',
      replay.observed.map(({ count, rule, verdict }) => [
        number(count),
        visibleLine(rule.id, 50),
        `would ${wouldDo(verdict)}`,
      ]),
    ),
    ...section('No rule covers', unmatched),
    ...(unmatched.length > 0 ? ['', '`afk policy suggest` proposes rules for these.'] : []),
  ];
}
