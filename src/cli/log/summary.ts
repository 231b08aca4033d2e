import { basename } from 'node:path';
import { type Counted, Tally } from '../../analysis/history/tally.ts';
import { workRows } from '../../approval/card/work-rows.ts';
import { type AuditRecord, loggedResult } from '../../state/audit/record.ts';
import { redactedAgain } from '../../state/audit/redacted-again.ts';
import { type SessionWork, WorkTally } from '../../state/audit/work.ts';
import { formatDuration } from '../../text/duration.ts';
import { plural, visible, visibleLine } from '../../text/visible.ts';
import { bar } from '../analysis/bars.ts';
import { localTime, table } from '../output.ts';
import { entryLine } from './entry-view.ts';

const MOST_LISTED = 10;

const RESULTS: Record<ReturnType<typeof loggedResult>, string> = {
  allowed: 'allowed',
  passed: 'left to the agent',
  terminal: 'left to the terminal',
  denied: 'denied',
  parked: 'parked',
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
  /** What each session did, the most recently active first. */
  work: SessionWork[];
}

export async function summarise(records: AsyncIterable<AuditRecord>, since: number, home: string): Promise<Summary> {
  const work = new WorkTally(home);
  const totals = { calls: 0, questions: 0, waited_ms: 0 };
  const results: Summary['results'] = {};
  const answers = new Tally<{ summary: string }>();
  const notable: AuditRecord[] = [];
  for await (const record of records) {
    const [result, { answer }] = [loggedResult(record), record];
    totals.calls++;
    work.add(record);
    results[result] = (results[result] ?? 0) + 1;
    if (answer) {
      totals.questions++;
      totals.waited_ms += answer.waitedMs;
      const { summary } = redactedAgain(record).answer ?? answer;
      answers.add(summary, () => ({ summary }));
    }
    const isNotable = result === 'denied' || result === 'waiting' || answer?.how === 'timed-out' || answer?.learned;
    if (isNotable && notable.push(record) > MOST_LISTED) notable.shift();
  }
  const sessions = work.all();
  return {
    since: new Date(since).toISOString(),
    ...totals,
    sessions: sessions.length,
    results,
    answers: answers.ranked(),
    notable: notable.map(redactedAgain),
    work: sessions,
  };
}

function andMore(count: number, indent: string): string[] {
  return count > 0 ? [`${indent}and ${count} more`] : [];
}

function workLines(work: SessionWork, home: string): string[] {
  const rows = workRows(work, home, { most: MOST_LISTED, width: 110 });
  const message = work.lastMessage
    ? [
        '  Last message',
        ...visible(work.lastMessage.trim())
          .split('\n')
          .map((row) => `    ${row}`),
      ]
    : [];
  return [
    '',
    `${visibleLine(basename(work.project))} · session ${visibleLine(work.session.slice(0, 8))} · ${plural(work.calls, 'call')}`,
    ...rows.flatMap(({ label, items, more }) => [
      `  ${label}`,
      ...items.map((item) => `    ${item}`),
      ...andMore(more, '    '),
    ]),
    ...message,
  ];
}

export function summaryLines(
  { since, calls, sessions, results, questions, waited_ms, answers, notable, work }: Summary,
  home: string,
): string[] {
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
    ...(questions > 0 ? ['', waits, ...table(answered, '  '), ...andMore(answers.length - answered.length, '  ')] : []),
    ...work.flatMap((each) => workLines(each, home)),
    ...(notable.length > 0
      ? [
          '',
          notable.length < MOST_LISTED ? 'Worth a look' : `Worth a look (the latest ${MOST_LISTED})`,
          ...notable.map((record) => `  ${entryLine(record)}`),
        ]
      : []),
  ];
}
