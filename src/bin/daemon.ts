import { Daemon } from '../daemon/daemon.ts';
import { writeDebugLine } from '../daemon/debug-log.ts';
import { handleHook } from '../gateway/handle.ts';
import { homeFolder } from '../state/files.ts';
import { adapterFor } from './hooks/adapter-for.ts';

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
  handleHook: async (payload, env, hangUp) =>
    handleHook(await adapterFor(payload), payload, {
      home,
      env,
      via: 'http',
      waits: false,
      startedAt: Date.now(),
      hangUp,
    }),
  onStopped: () => process.exit(0),
}).then((daemon) => {
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void daemon?.stop(true));
});
