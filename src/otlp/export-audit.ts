import { auditLinesIn } from '../state/audit/audit-files.ts';
import { type Cursor, readCursors, START_OF_LOG, writeCursors } from '../state/audit/cursors.ts';
import { redactedAgain } from '../state/audit/redacted-again.ts';
import { configOrDefaults } from '../state/config.ts';
import { statePath } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import { machineName } from '../state/machine.ts';
import { messageOf } from '../user-error.ts';
import { type Endpoint, endpointName, endpointsOf } from './endpoints.ts';
import { sendLines } from './send.ts';
import { unsent } from './unsent.ts';

export interface ExportResult {
  endpoint: string;
  sent: number;
  failure?: string;
}

/** Sends each endpoint what it has not had yet. A cursor moves only once its lines have been accepted. */
export async function exportAudit(home: string, managedDir?: string): Promise<ExportResult[]> {
  const machine = machineName(home, configOrDefaults(home).config);
  const results: ExportResult[] = [];
  for (const endpoint of endpointsOf(home, managedDir).endpoints) {
    const result: ExportResult = { endpoint: endpointName(endpoint), sent: 0 };
    const step = (): Promise<boolean> => sendBatch(home, endpoint, machine, result);
    // The lock is taken for each batch, since one that is held for long counts as abandoned.
    while (await withLock(statePath(home, 'otlp', 'lock'), step));
    results.push(result);
  }
  return results;
}

/** Returns whether there may be more to send. */
async function sendBatch(home: string, endpoint: Endpoint, machine: string, result: ExportResult): Promise<boolean> {
  const cursors = readCursors(home);
  const cursor = cursors[endpoint.source] ?? START_OF_LOG;
  const save = (next: Cursor): void => writeCursors(home, { ...cursors, [endpoint.source]: next });
  try {
    const batch = await unsent(home, cursor);
    if (!batch) return false;
    const lines = batch.lines.flatMap(auditLinesIn).map((line) => (line.type === 'call' ? redactedAgain(line) : line));
    if (lines.length > 0) await sendLines(lines, endpoint, machine);
    save(batch.next);
    result.sent += lines.length;
    return true;
  } catch (error) {
    const { code } = Object(error);
    result.failure = typeof code === 'number' ? `HTTP ${code} ${messageOf(error)}` : messageOf(error) || String(code);
    save({ ...cursor, failure: result.failure });
    return false;
  }
}
