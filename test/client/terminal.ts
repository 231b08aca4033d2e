import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/sandbox.ts';

/** A program in a private tmux server, and the person at its keyboard. */
export class Terminal {
  constructor(
    private readonly socket: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  tmux(...args: string[]): string {
    return (
      spawnSync('tmux', ['-S', this.socket, '-f', '/dev/null', ...args], { env: this.env, encoding: 'utf8' }).stdout ??
      ''
    );
  }

  get screen(): string {
    return this.tmux('capture-pane', '-p', '-J');
  }

  async shows(wanted: string | RegExp): Promise<void> {
    const holds = (screen: string) => (typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen));
    await until(() => sleep(75).then(() => holds(this.screen))).catch(() => {
      throw new Error(`the screen never showed ${wanted}:\n${this.screen.trimEnd()}`);
    });
  }

  /** Presses a key until `gone` has left the screen: a dialog ignores keys for a moment after it opens. */
  async press(key: string, gone: string): Promise<void> {
    await this.shows(gone);
    await until(async () => {
      this.tmux('send-keys', key);
      await sleep(500);
      return !this.screen.includes(gone);
    });
  }

  /** Types a prompt and submits it. An Enter that follows too closely would count as part of a paste. */
  async type(text: string): Promise<void> {
    this.tmux('send-keys', '-l', text);
    await this.shows(text);
    await sleep(500);
    this.tmux('send-keys', 'Enter');
  }

  /** Closes the window, and waits for the program to go. */
  async close(): Promise<void> {
    const pid = Number(this.tmux('display-message', '-p', '#{pane_pid}'));
    this.tmux('kill-server');
    if (pid) await until(() => !isRunning(pid));
  }
}

/** A process that has ended but has not been reaped, as happens in containers, does not count. */
export function isRunning(pid: number): boolean {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}
