import { type ChildProcess, spawn } from 'node:child_process';
import type { Environment } from '../core/session.ts';

/** Each holds off sleep while `cat` runs, and `cat` ends when its pipe closes: with the daemon, however that dies. */
const INHIBITORS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['caffeinate', '-i', 'cat'],
  linux: ['systemd-inhibit', '--what=idle:sleep', '--who=afk', '--why=An agent works while you are away', 'cat'],
};

/** Keeps the machine from sleeping when it is left alone. */
export class StayAwake {
  private inhibitor?: ChildProcess;

  constructor(
    private readonly env: Environment,
    private readonly log: (line: string) => void,
    private readonly platform: NodeJS.Platform = process.platform,
  ) {}

  get isHolding(): boolean {
    return this.inhibitor?.exitCode === null;
  }

  /** An inhibitor that is missing or refused is not tried again until it is next wanted. */
  set(isWanted: boolean): void {
    const [program, ...args] = INHIBITORS[this.platform] ?? [];
    if (!isWanted) {
      this.inhibitor?.stdin?.destroy();
      this.inhibitor = undefined;
    } else if (program && !this.inhibitor) {
      this.inhibitor = spawn(program, args, { env: this.env, stdio: ['pipe', 'ignore', 'ignore'] })
        .on('error', (error) => this.log(`cannot keep the machine awake: ${error.message}`))
        .on('exit', (code) => code && this.log(`cannot keep the machine awake: ${program} exited with ${code}`));
    }
  }
}
