import { basename } from 'node:path';
import type { Verdict } from '../../core/verdict.ts';
import { matchesWildcard } from '../../decide/match/wildcard.ts';
import { folderInProject, projectOf } from '../../policy/project.ts';
import { readAuditFiles } from '../../state/audit/audit-files.ts';
import { latestInAudit, readAudit } from '../../state/audit/reader.ts';
import { type AuditRecord, type CallLine, loggedResult } from '../../state/audit/record.ts';
import { redactedAgain } from '../../state/audit/redacted-again.ts';
import { homeFolder } from '../../state/files.ts';
import { plural } from '../../text/visible.ts';
import { print, printJson } from '../output.ts';
import { workspaceHere } from '../workspace.ts';
import { entryLine } from './entry-view.ts';
import { followAudit } from './follow.ts';
import { Observations } from './observed.ts';
import { summarise, summaryLines } from './summary.ts';

export interface LogFilter {
  since?: number;
  until?: number;
  /** A folder, or `true` for the current one. */
  project?: string | true;
  session?: string;
  verdict?: Verdict;
  rule?: string;
  observed?: boolean;
  /** Audit files in place of this machine's log. */
  files?: string[];
}

function logFilter(filter: LogFilter): (call: CallLine) => boolean {
  const { since, until, project, session, verdict, rule, observed } = filter;
  const root = project && projectOf(workspaceHere(project === true ? undefined : project)).root;
  const pattern = rule?.includes('*') ? rule.split('*') : rule;
  return (call) =>
    (since === undefined || Date.parse(call.time) >= since) &&
    (until === undefined || Date.parse(call.time) < until) &&
    (!verdict || call.verdict === verdict) &&
    (!session || call.session.startsWith(session)) &&
    (!pattern || [...call.rules, ...(call.observed ?? [])].some(({ id }) => matchesWildcard(pattern, id))) &&
    (!observed || call.observed !== undefined) &&
    // On another machine, a project is known by its folder's name.
    (!root ||
      (call.machine
        ? call.project.split(/[/\\]/).at(-1) === basename(root)
        : folderInProject(call.project, root) !== undefined));
}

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
  if (!filter.files?.length) {
    for await (const record of readAudit(homeFolder(), filter.since)) if (matches(record)) yield record;
    return;
  }
  const records: AuditRecord[] = [];
  let skipped = 0;
  for await (const record of readAuditFiles(filter.files, () => skipped++)) if (matches(record)) records.push(record);
  if (skipped > 0) process.stderr.write(`Skipped ${plural(skipped, 'line')} that could not be read.\n`);
  yield* records.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

async function latest(count: number, filter: LogFilter): Promise<AuditRecord[]> {
  const { files, since } = filter;
  if (!files?.length) return latestInAudit(homeFolder(), { count, since, matches: logFilter(filter) });
  const records: AuditRecord[] = [];
  for await (const record of matching(filter)) records.push(record);
  return records.slice(-count);
}

export async function showSummary(options: LogOptions): Promise<void> {
  const { until = Date.now(), since = until - SUMMARY_SPAN } = options;
  const summary = await summarise(matching({ ...options, since }), since, homeFolder());
  if (options.json) printJson(summary);
  else print(...summaryLines(summary, homeFolder()));
}

export async function showLog(options: LogOptions): Promise<void> {
  const { json, follow, limit = options.since === undefined ? USUAL_COUNT : undefined } = options;
  const shown = new Map<string, AuditRecord>();
  const observations = new Observations();
  const show = (stored: AuditRecord): void => {
    const record = redactedAgain(stored);
    observations.add(record);
    print(json ? JSON.stringify({ ...record, result: loggedResult(record) }) : entryLine(record));
    shown.set(record.id, record);
    if (shown.size > MOST_REMEMBERED) shown.delete(shown.keys().next().value ?? '');
  };
  // Following starts first, so that no line falls between the two.
  const added = follow ? followAudit(homeFolder()) : [];

  for await (const record of limit === undefined ? matching(options) : await latest(limit, options)) show(record);
  if (!json && !follow) print(...observations.lines());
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
