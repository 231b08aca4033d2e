import { callDaemon, endDaemonIfStuck } from '../daemon/client.ts';
import { pause } from '../state/pause.ts';

// Under the resident hook no process of afk's waits beside the daemon, so a daemon that froze would hold a call for
// a day. This one watches it, replaces it if need be, and ends with it.

const LOOK_EVERY = 5000;
const [home = ''] = process.argv.slice(2);
let isReplacing = false;

async function watch(): Promise<void> {
  do {
    await pause(LOOK_EVERY);
  } while (!(await endDaemonIfStuck(home, () => (isReplacing = true))));
  await callDaemon(home, { op: 'status' }, { start: true });
}

process.stdin.on('close', () => isReplacing || process.exit(0)).resume();
void watch().finally(() => process.exit(0));
