import { type Counted, Tally } from '../../analysis/history/tally.ts';
import { type AuditRecord, resultOf } from '../../state/audit/record.ts';
import { formatDuration } from '../../text/duration.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { bar } from '../analysis/bars.ts';
import { localTime } from '../analysis/options.ts';
import { table } from '../output.ts';
import { entryLine } from './entry-view.ts';

const MOST_LISTED = 10;

const RESULTS: Record<ReturnType<typeof resultOf>, string> = {
  allowed: 'allowed',
  passed: 'left to Claude Code',
  terminal: 'left to the terminal',
  denied: 'denied',
  waiting: 'without an answer',
};

export interface Summary {
  since: string;
  calls: number;
  sessions: number;
  results: Partial<Record<keyof typeof RESULTS, number>>;
  questions: number;
  waited_ms: number;
  answers: Counted<{ summary: string }>[];
  /** The latest calls that were denied, timed out, still wait or taught a rule. */
  notable: AuditRecord[];
}

export async function summarise(records: AsyncIterable<AuditRecord>, since: number): Promise<Summary> {
  const totals = { calls: 0, questions: 0, waited_ms: 0 };
  const results: Summary['results'] = {};
  const sessions = new Set<string>();
  const answers = new Tally<{ summary: string }>();
  const notable: AuditRecord[] = [];
  for await (const record of records) {
    const [result, { answer }] = [resultOf(record), record];
    totals.calls++;
    results[result] = (results[result] ?? 0) + 1;
    sessions.add(record.session);
    if (answer) {
      totals.questions++;
      totals.waited_ms += answer.waitedMs;
      answers.add(answer.summary, () => ({ summary: answer.summary }));
    }
    const isNotable = result === 'denied' || result === 'waiting' || answer?.how === 'timed-out' || answer?.learned;
    if (isNotable && notable.push(record) > MOST_LISTED) notable.shift();
  }
  const start = new Date(since).toISOString();
  return { since: start, ...totals, sessions: sessions.size, results, answers: answers.ranked(), notable };
}

export function summaryLines({
  since,
  calls,
  sessions,
  results,
  questions,
  waited_ms,
  answers,
  notable,
}: Summary): string[] {
  if (calls === 0) return [`No calls since ${localTime(since)}.`];
  const chart = Object.entries(RESULTS).flatMap(([result, words]) => {
    const count = results[result as keyof typeof RESULTS];
    return count ? [[words, String(count), bar(count / calls)]] : [];
  });
  const answered = answers
    .slice(0, MOST_LISTED)
    .map(({ count, summary }) => [String(count), visibleLine(summary, 100)]);
  const waits = `${plural(questions, 'question')} waited ${formatDuration(waited_ms)} in all`;
  return [
    `Since ${localTime(since)}: ${plural(calls, 'call')} in ${plural(sessions, 'session')}`,
    ...table(chart, '  '),
    ...(questions > 0 ? ['', waits, ...table(answered, '  ')] : []),
    ...(notable.length > 0 ? ['', 'Worth a look', ...notable.map((record) => `  ${entryLine(record)}`)] : []),
  ];
}
