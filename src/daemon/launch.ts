import { dirname, join } from 'node:path';
import { executable } from '../installation.ts';
import { statePath } from '../state/files.ts';

/** The daemon serves every session, so it keeps nothing of the one that started it, nor what a repository could set. */
const NOT_INHERITED =
  /^(ANTHROPIC_|CLAUDE_(CODE_|PID|PROJECT_DIR|PLUGIN_)|AFK_|TMUX|NODE_(OPTIONS|DEBUG|TLS_REJECT_UNAUTHORIZED)$|DEBUG$)/;

/** Starts a daemon that outlives this process. `failure` gives the cause once it has exited with an error. */
export async function launchDaemon(home: string): Promise<{ failure(): string | undefined }> {
  const { spawn } = await import('node:child_process');
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const script = join(dirname(executable), 'daemon.cjs');
  // A small young generation keeps an idle daemon small.
  const child = spawn(process.execPath, ['--max-semi-space-size=2', script, home], {
    cwd: statePath(home),
    env: {
      ...Object.fromEntries(inherited),
      NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? process.env.AFK_EXTRA_CA_CERTS,
    },
    detached: true,
    windowsHide: true,
    stdio: 'ignore',
  });
  let failure: string | undefined;
  child.on('error', (error) => {
    failure = error.message;
  });
  child.on('exit', (code, signal) => {
    if (code !== 0) failure = `it exited with ${signal ?? `code ${code}`}`;
  });
  child.unref();
  return { failure: () => failure };
}
