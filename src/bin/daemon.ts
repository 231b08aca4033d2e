import { Daemon } from '../daemon/daemon.ts';
import { writeDebugLine } from '../daemon/debug-log.ts';
import { homeFolder } from '../state/files.ts';
import { residentHook } from './hooks/resident.ts';

// Run as `node daemon.cjs HOME` by `launchDaemon`.
const home = process.argv[2] ?? homeFolder();

// Waiting hooks start another daemon, which carries on from what is stored.
process.on('uncaughtException', (error) => {
  writeDebugLine(home, `the daemon crashed: ${error?.stack ?? error}`);
  process.exit(1);
});

void Daemon.start({
  home,
  env: process.env,
  handleHook: residentHook(home),
  onStopped: () => process.exit(0),
}).then((daemon) => {
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void daemon?.stop(true));
});
