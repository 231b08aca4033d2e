import { readAudit } from '../../state/audit-reader.ts';
import { type AuditRecord, resultOf } from '../../state/audit-record.ts';
import { homeFolder } from '../../state/locations.ts';
import { print, printJson } from '../output.ts';
import { entryLine } from './entry-view.ts';
import { type LogFilter, logFilter } from './filter.ts';
import { followAudit } from './follow.ts';
import { summarise, summaryLines } from './summary.ts';

const USUAL_COUNT = 50;
const SUMMARY_SPAN = 24 * 3_600_000;

/** How many calls are kept for the answers that may still come. */
const MOST_REMEMBERED = 2000;

export interface LogOptions extends LogFilter {
  limit?: number;
  follow?: boolean;
  summary?: boolean;
  json?: boolean;
}

async function* matching(filter: LogFilter): AsyncIterable<AuditRecord> {
  const matches = logFilter(filter);
  for await (const record of readAudit(homeFolder())) if (matches(record)) yield record;
}

export async function showSummary(options: LogOptions): Promise<void> {
  const { until = Date.now(), since = until - SUMMARY_SPAN } = options;
  const summary = await summarise(matching({ ...options, since }), since);
  if (options.json) printJson(summary);
  else print(...summaryLines(summary));
}

export async function showLog(options: LogOptions): Promise<void> {
  const { json, follow, limit = options.since === undefined ? USUAL_COUNT : undefined } = options;
  const shown = new Map<string, AuditRecord>();
  const show = (record: AuditRecord): void => {
    print(json ? JSON.stringify({ ...record, result: resultOf(record) }) : entryLine(record));
    shown.set(record.id, record);
    if (shown.size > MOST_REMEMBERED) shown.delete(shown.keys().next().value ?? '');
  };
  // Following starts first, so that no line falls between the two.
  const added = follow ? followAudit(homeFolder()) : [];

  let latest: AuditRecord[] = [];
  for await (const record of matching(options)) {
    if (limit === undefined) show(record);
    else if (latest.push(record) >= 2 * limit) latest = latest.slice(-limit);
  }
  latest.slice(-(limit ?? 0)).forEach(show);
  if (shown.size === 0 && !json && !follow) print('No calls were found in the log.');

  const matches = logFilter(options);
  for await (const line of added) {
    const call = shown.get(line.id);
    if (line.type === 'call') {
      if (!call && matches(line)) show(line);
    } else if (call && (call.answer?.time !== line.time || call.answer.how !== line.how)) {
      const { type: _, id: _id, ...answer } = line;
      show({ ...call, answer });
    }
  }
}
