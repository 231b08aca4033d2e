import { createReadStream, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { isObject } from '../../text/json.ts';
import { UserError } from '../../user-error.ts';
import { AUDIT_VERSION } from './log.ts';
import { type AuditAnswer, type AuditLine, type AuditRecord, withAnswers } from './record.ts';

/** Whether a file that starts so holds audit lines, as afk or an OpenTelemetry collector writes them. */
export function startsAsAudit(head: string): boolean {
  return /^\s*\{\s*"(?:version":\s*1,\s*"type":\s*"(?:call|answer)"|resourceLogs")/m.test(head);
}

/** The part of an OTLP request, as a collector's file exporter writes it, that holds the records' bodies. */
interface OtlpLogs {
  resourceLogs: { scopeLogs?: { logRecords?: { body?: { stringValue?: string } }[] }[] }[];
}

function isWhole(line: AuditLine): boolean {
  if (typeof line.id !== 'string' || Number.isNaN(Date.parse(line.time))) return false;
  if (line.type !== 'call') return line.type === 'answer';
  const { session, project, startDir, cwd, tool, verdict, input, rules } = line;
  const texts = [session, project, startDir, cwd, tool, verdict];
  return texts.every((each) => typeof each === 'string') && isObject(input) && Array.isArray(rules);
}

/** What one line of text holds: an audit line, many that were exported, or none if it is torn or something else. */
export function auditLinesIn(text: string): AuditLine[] {
  try {
    const { version, ...line } = JSON.parse(text.trim());
    if (!line.resourceLogs) return version === AUDIT_VERSION && isWhole(line) ? [line] : [];
    const records = (line as OtlpLogs).resourceLogs
      .flatMap(({ scopeLogs = [] }) => scopeLogs)
      .flatMap(({ logRecords = [] }) => logRecords);
    return records.flatMap(({ body }) => auditLinesIn(body?.stringValue ?? ''));
  } catch {
    return [];
  }
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true }).flatMap((each) =>
    each.isDirectory() || each.name.endsWith('.jsonl') ? filesAt(join(path, each.name)) : [],
  );
}

/** For lines that name no machine: `ann.jsonl`, `ann/audit.jsonl` and `ann/.afk/audit.jsonl` are all Ann's. */
function machineOf(file: string): string {
  const name = basename(file).replace(/\.\w+$/, '');
  return /^audit(?:\.\d|$)/.test(name) ? basename(dirname(resolve(file)).replace(/[/\\]\.afk$/, '')) : name;
}

async function* linesAt(paths: string[], skipped?: () => void): AsyncIterable<[line: AuditLine, file: string]> {
  for (const path of paths) {
    let [isEmpty, isAudit] = [true, false];
    for (const file of filesAt(path)) {
      for await (const text of createInterface({
        input: createReadStream(file),
        crlfDelay: Number.POSITIVE_INFINITY,
      })) {
        isEmpty &&= text.trim() === '';
        const lines = auditLinesIn(text);
        // A collector's file may also hold other services' records.
        if (lines.length === 0 && text.trim() && !text.includes('"resourceLogs"')) skipped?.();
        for (const line of lines) {
          isAudit = true;
          yield [line, file];
        }
      }
    }
    if (!isEmpty && !isAudit) {
      throw new UserError(
        `${path} holds no audit lines`,
        "give a copy of ~/.afk/audit.jsonl, or a collector's JSON, in UTF-8",
      );
    }
  }
}

/** One record a call, with its answers, from files and folders of any machines. They come in the order of the files. */
export async function* readAuditFiles(paths: string[], skipped: () => void): AsyncIterable<AuditRecord> {
  // An export may repeat lines, and files may overlap.
  const answers = new Map<string, Map<string, AuditAnswer>>();
  for await (const [line] of linesAt(paths, skipped)) {
    if (line.type !== 'answer') continue;
    const { type: _, id, ...answer } = line;
    answers.set(id, (answers.get(id) ?? new Map()).set(`${answer.time} ${answer.how}`, answer));
  }
  const seen = new Set<string>();
  for await (const [line, file] of linesAt(paths)) {
    const key = `${line.id} ${line.time}`;
    if (line.type !== 'call' || seen.has(key)) continue;
    seen.add(key);
    const all = [...(answers.get(line.id)?.values() ?? [])].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
    yield withAnswers({ ...line, machine: line.machine ?? machineOf(file) }, all);
  }
}
