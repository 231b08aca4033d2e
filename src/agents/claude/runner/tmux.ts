import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { pause } from '../../../state/pause.ts';
import { RunFailure } from './result.ts';

interface Pane {
  isDead: boolean;
  /** Absent while it runs, or if a signal ended it. */
  exitCode?: number;
  isWatched: boolean;
}

/** How long the client gets to run its SessionEnd hooks and end its own children. */
const GRACE = 5000;

/** The server's first pane. The agent, or someone who attaches, may open others. */
const PANE = '%0';

const CLEAN_UP = 'read -r _; tmux -S "$1" kill-server; rm -rf -- "$1" "$2"';

/**
 * One program in a tmux server of its own. A new server takes the caller's environment and folder as they are, where a
 * shared one would need every variable on a command line, and would apply the user's plugins and options.
 */
export class TmuxSession {
  readonly pid: number;
  /** Ends the server and removes `scratch` once its input closes, which happens even if this process is killed. */
  private readonly sweeper: ChildProcess;
  private isTerminated = false;

  constructor(
    private readonly name: string,
    script: string,
    scratch: string,
    env: NodeJS.ProcessEnv,
  ) {
    const options = ['remain-on-exit', 'mouse'].flatMap((option) => ['set-option', '-g', option, 'on', ';']);
    const size = ['-x', '160', '-y', '50'];
    const session = ['new-session', '-d', '-s', name, ...size, '-P', '-F', '#{pane_pid} #{socket_path}'];
    const args = ['-L', name, '-f', '/dev/null', ...options, ...session, '/bin/sh', script];
    const { error, stdout, stderr } = spawnSync('tmux', args, { env, encoding: 'utf8' });
    if (error) throw new RunFailure('tmux_failed', '`tmux` was not found on PATH; install it and run again');
    const [, pid, socket] = /^(\d+) (.+)/.exec(stdout) ?? [];
    if (!pid || !socket) throw new RunFailure('tmux_failed', `tmux could not start a session: ${stderr.trim()}`);
    this.pid = Number(pid);
    this.sweeper = spawn('/bin/sh', ['-c', CLEAN_UP, 'sh', socket, scratch], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
  }

  get attachCommand(): string {
    return `tmux -L ${this.name} attach -t ${this.name}`;
  }

  pane(): Pane {
    const format = '#{pane_dead}:#{pane_dead_status}:#{session_attached}';
    const [dead, status, attached] = this.tmux('display-message', '-p', '-t', PANE, format).trim().split(':');
    // tmux 3.3 now and then misses the end of a program, and learns its exit code only when another child of its ends.
    if (dead === '1' && !status) this.tmux('run-shell', 'true');
    return { isDead: dead !== '0', exitCode: status ? Number(status) : undefined, isWatched: Number(attached) > 0 };
  }

  /** The last lines of text in the pane. */
  screen(): string[] {
    const lines = this.tmux('capture-pane', '-p', '-t', PANE, '-J', '-S', '-50').split('\n');
    return lines.map((line) => line.trim()).filter((line) => /\w/.test(line) && !line.startsWith('Pane is dead'));
  }

  /** Asks the program to end. */
  terminate(): void {
    if (!this.isTerminated) this.signal('SIGTERM');
    this.isTerminated = true;
  }

  /** Ends the program, by force if need be, and leaves nothing behind. */
  async close(): Promise<void> {
    this.terminate();
    const deadline = Date.now() + GRACE;
    while (!this.pane().isDead && Date.now() < deadline) await pause(20);
    if (!this.pane().isDead) this.signal('SIGKILL');
    this.sweeper.stdin?.end();
    if (this.sweeper.exitCode === null && !this.sweeper.signalCode) await once(this.sweeper, 'exit');
  }

  /** Leaves the session open, to end when its program does. */
  release(): void {
    this.sweeper.kill('SIGKILL');
    this.tmux('set-option', '-g', 'remain-on-exit', 'off');
  }

  private signal(signal: NodeJS.Signals): void {
    try {
      process.kill(this.pid, signal);
    } catch {
      // It has ended by itself.
    }
  }

  private tmux(...args: string[]): string {
    return spawnSync('tmux', ['-L', this.name, ...args], { encoding: 'utf8' }).stdout ?? '';
  }
}
