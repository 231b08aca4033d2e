import type { Origin } from '../approval/request.ts';
import type { Environment } from '../core/session.ts';
import { bundlePath, executable } from '../installation.ts';
import { TOKEN_VARIABLES } from '../state/config-keys.ts';
import { statePath } from '../state/files.ts';

/** The daemon serves every session, so it keeps nothing of the one that started it, nor what a repository could set. */
const NOT_INHERITED =
  /^(ANTHROPIC_|CLAUDE_(CODE_|CONFIG_DIR|PID|PROJECT_DIR|PLUGIN_)|AFK_|TMUX(_PANE)?$|NODE_(OPTIONS|DEBUG|TLS_REJECT_UNAUTHORIZED)$|DEBUG$)/;

/** A small young generation keeps an idle daemon small. */
export const DAEMON_FLAGS = ['--max-semi-space-size=2'];

interface Launch {
  /** Set once it has exited with an error. */
  failure?: string;
  /** A signal ended it, so another may well start. */
  wasKilled?: boolean;
}

/** Starts a daemon that outlives this process. */
export function launchDaemon(home: string): Launch {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const child = spawn(process.execPath, [...DAEMON_FLAGS, bundlePath('daemon'), home], {
    cwd: statePath(home),
    env: {
      ...Object.fromEntries(inherited),
      NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? process.env.AFK_EXTRA_CA_CERTS,
    },
    detached: true,
    windowsHide: true,
    stdio: 'ignore',
  });
  const launched: Launch = {};
  child.on('error', (error) => (launched.failure = error.message));
  child.on('exit', (code, signal) => {
    if (code !== 0) launched.failure = `it exited with ${signal ?? `code ${code}`}`;
    launched.wasKilled = signal !== null;
  });
  child.unref();
  return launched;
}

/** The channel's credentials in this process's environment, which go along with every message. */
export function channelVariables(): Environment {
  return Object.fromEntries(TOKEN_VARIABLES.map((name) => [name, process.env[name]]));
}

/** Runs `afk run` on an ended session, in the mode that it had. The runner tells the phone how that went. */
export function resumeSession(
  { sessionId, startDir, configDir, permissionMode = 'default' }: Origin,
  prompt: string,
): void {
  const flags = ['--resume', sessionId, '--permission-mode', permissionMode];
  const child = process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, [executable, 'run', '--timeout', '12h', '--', ...flags], {
      cwd: startDir,
      env: { ...process.env, CLAUDE_CONFIG_DIR: configDir },
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
  child.on('error', () => {}).unref();
  child.stdin.on('error', () => {}).end(prompt);
}
