import { rmSync } from 'node:fs';
import { exportAudit } from '../otlp/export-audit.ts';
import { exporterMark } from '../otlp/exporter.ts';
import { readState, writeState } from '../state/files.ts';
import { pause } from '../state/pause.ts';
import { type ProcessId, processId } from '../state/process.ts';
import { liveSessions } from '../state/sessions.ts';

// Run as `node otlp.cjs HOME follow|once` by `spawnExporter`.
const [home = '', mode] = process.argv.slice(2);

const LOOK_EVERY = 2000;
const LONGEST_PAUSE = 60_000;
/** With nothing sent for this long it ends, and a session's next event starts another. */
const IDLE_AFTER = 30 * 60_000;

/** Exports for as long as a session lives or an endpoint is down. */
async function follow(): Promise<void> {
  const mark = exporterMark(home);
  let wait = LOOK_EVERY;
  for (let sentAt = Date.now(); ; ) {
    writeState(mark, processId(process.pid));
    const results = await exportAudit(home);
    if (results.some(({ sent }) => sent > 0)) sentAt = Date.now();
    const isDown = results.some(({ failure }) => failure);
    if (results.length === 0 || Date.now() - sentAt > IDLE_AFTER || (!isDown && liveSessions(home).length === 0)) break;
    wait = isDown ? Math.min(wait * 2, LONGEST_PAUSE) : LOOK_EVERY;
    await pause(wait);
    // Another exporter has taken over, or `~/.afk` is gone.
    if (readState<ProcessId>(mark)?.pid !== process.pid) return;
  }
  // An event that saw the mark left its lines to this process.
  rmSync(mark, { force: true });
  await exportAudit(home);
}

if (mode === 'once') void exportAudit(home).then((results) => process.stdout.write(JSON.stringify(results)));
else void follow();
