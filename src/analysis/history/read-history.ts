import { setFlagsFromString } from 'node:v8';
import { AGENT_NAMES, type AgentName } from '../../agents/agent.ts';
import { callOf } from '../../agents/claude/tools.ts';
import { headOf } from '../../agents/history/head.ts';
import { type TranscriptCall, type TranscriptVisitor, transcriptsAt } from '../../agents/history/transcript.ts';
import { INTEGRATIONS } from '../../agents/registry.ts';
import type { Environment } from '../../core/session.ts';
import type { CallContext } from '../../decide/decide.ts';
import { folderInProject, type Project } from '../../policy/project.ts';
import { readAuditFiles, startsAsAudit } from '../../state/audit/audit-files.ts';
import { readAudit } from '../../state/audit/reader.ts';
import type { AuditRecord } from '../../state/audit/record.ts';
import { remembered } from '../../text/remembered.ts';
import { movedTo } from './moved-record.ts';

/** A resumed session repeats calls of an earlier transcript. This many are remembered, twice over. */
const CALLS_REMEMBERED = 20_000;

export interface PastCall
  extends Omit<TranscriptCall, 'id'>,
    Pick<CallContext, 'env' | 'kubeContext' | 'agent' | 'subagent'> {
  startDir: string;
  cwd: string;
}

export interface HistorySource {
  project: Project;
  /** Says where the agents keep their files. */
  env?: Environment;
  /** Transcripts and audit files of any machine, or folders of them, in place of the project's own. */
  paths?: string[];
  /** Every project, not just this one. */
  all?: boolean;
  /** Epoch milliseconds. */
  since?: number;
  /** Called often, with the share that has been read. */
  progress?(share: number): void;
}

export interface HistoryVisitor {
  call(past: PastCall): void;
  /** A person denied this call, at any time. */
  denied?(past: PastCall): void;
  /** Sees a call of this machine's audit log before `call` does, and returns true if that need not. */
  logged?(record: AuditRecord): boolean;
}

export interface HistoryTotals {
  transcripts: number;
  /** Calls from the audit log, of sessions that have no transcript any more. */
  fromAudit: number;
  skippedLines: number;
}

/** Tells whether a call has already been seen in another file. */
function repeatFilter(): (call: TranscriptCall, file: number) => boolean {
  let [older, newer] = [new Map<string, number>(), new Map<string, number>()];
  return ({ id, time }, file) => {
    const key = `${id} ${time}`;
    const firstIn = newer.get(key) ?? older.get(key) ?? file;
    if (newer.size >= CALLS_REMEMBERED) [older, newer] = [newer, new Map()];
    newer.set(key, firstIn);
    return id !== '' && firstIn !== file;
  };
}

function agentOf(transcript: string): AgentName {
  const head = headOf(transcript).trimStart();
  return AGENT_NAMES.find((agent) => INTEGRATIONS[agent].history.mark?.test(head)) ?? 'claude';
}

function isDeniedByPerson({ answer }: AuditRecord): boolean {
  return answer?.result === 'denied' && (answer.how === 'deny' || answer.how === 'keyboard');
}

function pastCallOf(record: AuditRecord): PastCall {
  const { tool, input, session, startDir, cwd, permissionMode, branch, kubeContext, env } = record;
  const [call, time] = [callOf({ tool, input }), Date.parse(record.time)];
  // The log says `client` for the agent, and `agent` for a subagent.
  const { client: agent, agent: subagent } = record;
  return { call, session, time, startDir, cwd, permissionMode, branch, kubeContext, env, agent, subagent };
}

/** Streams past calls, each once: from the agents' transcripts, oldest first, and then from the audit log. */
export async function readHistory(source: HistorySource, visitor: HistoryVisitor): Promise<HistoryTotals> {
  // Left alone, V8 lets the heap reach four times what is in use.
  setFlagsFromString('--heap-growing-percent=50');
  try {
    return await visitHistory(source, visitor);
  } finally {
    // Compiled code is saved at exit, and the next run would reject what was saved under another setting.
    setFlagsFromString('--heap-growing-percent=0');
  }
}

async function visitHistory(source: HistorySource, visitor: HistoryVisitor): Promise<HistoryTotals> {
  const { project, env = {}, paths = [], all = false, since = 0, progress } = source;
  const isNamed = paths.length > 0;
  const place = { ...project, env };
  const named = paths.flatMap(transcriptsAt);
  const audits = named.filter(({ path }) => startsAsAudit(headOf(path)));
  const found = isNamed
    ? named.filter((file) => !audits.includes(file)).map((file) => ({ ...file, agent: agentOf(file.path) }))
    : AGENT_NAMES.flatMap((agent) =>
        INTEGRATIONS[agent].history.transcripts(place, all ? '' : project.root).map((file) => ({ ...file, agent })),
      );
  const files = found.filter(({ modified }) => modified >= since || visitor.denied);
  const isHere = remembered((dir: string) => isNamed || all || folderInProject(dir, project.root) !== undefined);
  const totals: HistoryTotals = { transcripts: 0, fromAudit: 0, skippedLines: 0 };
  const sessions = new Set<string>();
  const isRepeat = repeatFilter();
  const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
  let bytes = 0;

  for (const [index, { path, size, agent }] of files.sort((a, b) => a.modified - b.modified).entries()) {
    // OpenCode keeps the sessions of every project in one file.
    let hasOwnCalls = false;
    const deliver = (call: TranscriptCall, visit?: (past: PastCall) => void): void => {
      const { startDir = project.startDir, cwd = startDir } = call;
      if (!isHere(startDir)) return;
      hasOwnCalls = true;
      visit?.(Object.assign(call, { startDir, cwd, agent }));
    };
    const reader: TranscriptVisitor = {
      call(call) {
        sessions.add(call.session);
        if ((call.time ?? since) >= since && !isRepeat(call, index)) deliver(call, visitor.call);
      },
      rejected: (call) => deliver(call, visitor.denied),
      skipped: () => totals.skippedLines++,
      reached: (position) => progress?.((bytes + position) / totalBytes),
    };
    INTEGRATIONS[agent].history.read(path, reader, place);
    bytes += size;
    if (hasOwnCalls) totals.transcripts++;
  }

  const visitRecord = (record: AuditRecord, isOwn: boolean): void => {
    if (isDeniedByPerson(record)) visitor.denied?.(pastCallOf(record));
    // Beside named files, this machine's log only tells what was denied.
    if ((isOwn && isNamed) || sessions.has(record.session) || (since > 0 && Date.parse(record.time) < since)) return;
    if (record.cut) totals.skippedLines++;
    else {
      totals.fromAudit++;
      if (!isOwn || !visitor.logged?.(record)) visitor.call(pastCallOf(record));
    }
  };
  if (!isNamed || visitor.denied) {
    for await (const record of readAudit(project.home)) if (isHere(record.startDir)) visitRecord(record, true);
  }
  const auditPaths = audits.map(({ path }) => path);
  for await (const record of readAuditFiles(auditPaths, () => totals.skippedLines++))
    visitRecord(movedTo(project.root, record), false);
  return totals;
}
