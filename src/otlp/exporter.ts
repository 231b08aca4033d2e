import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { bundlePath, executable } from '../installation.ts';
import { readCursors, START_OF_LOG, writeCursors } from '../state/audit/cursors.ts';
import { readState, statePath } from '../state/files.ts';
import { isRunning, type ProcessId } from '../state/process.ts';
import { endpointsOf } from './endpoints.ts';

/** An exporter renews its mark more often than this. An older mark is stale, even if its pid is in use again. */
const MARK_LIFE = 3 * 60_000;

/** Holds the id of the exporter that runs. */
export function exporterMark(home: string): string {
  return statePath(home, 'otlp', 'exporter.json');
}

/**
 * The exporter gets no variables at all. A repository can set them for hooks, and the SDK and Node would take headers,
 * certificates and code from them.
 */
export function spawnExporter(home: string, mode: 'follow' | 'once'): ChildProcess {
  return spawn(process.execPath, ['--max-semi-space-size=2', bundlePath('otlp'), home, mode], {
    cwd: dirname(executable),
    env: {},
    detached: mode === 'follow',
    windowsHide: true,
    stdio: mode === 'follow' ? 'ignore' : ['ignore', 'pipe', 'inherit'],
  });
}

/** Starts an exporter in the background, if there is an endpoint and none runs. It never throws. */
export function ensureExporter(home: string): void {
  try {
    const { endpoints, problems } = endpointsOf(home);
    const cursors = readCursors(home);
    const sources = endpoints.map(({ source }) => source);
    // Rotation keeps the files that a cursor has not passed, so there is one for each endpoint and no other.
    if (problems.length === 0 && Object.keys(cursors).sort().join() !== sources.join()) {
      writeCursors(home, Object.fromEntries(sources.map((each) => [each, cursors[each] ?? START_OF_LOG])));
    }
    if (endpoints.length === 0 || isExporting(home)) return;
    rmSync(exporterMark(home), { force: true });
    spawnExporter(home, 'follow')
      .on('error', () => {})
      .unref();
  } catch {
    // The lines stay behind the cursor, for the next event.
  }
}

function isExporting(home: string): boolean {
  const mark = exporterMark(home);
  const exporter = existsSync(mark) && Date.now() - statSync(mark).mtimeMs < MARK_LIFE && readState<ProcessId>(mark);
  return Boolean(exporter && isRunning(exporter) !== false);
}
