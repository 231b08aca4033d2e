import { readFileSync, readlinkSync } from 'node:fs';

/** What no payload says: how the agent was started. */
export interface ClientProcess {
  args: string[];
  hasTerminal: boolean;
}

/** Undefined if it cannot be seen. */
export function clientProcess(pid: number | undefined): ClientProcess | undefined {
  if (!pid) return undefined;
  try {
    if (process.platform === 'linux') {
      const args = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
      return { args, hasTerminal: /^\/dev\/(pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/0`)) };
    }
    const { execFileSync } = process.getBuiltinModule('node:child_process');
    const listed = execFileSync('ps', ['-ww', '-o', 'tty=', '-o', 'args=', '-p', `${pid}`], { encoding: 'utf8' });
    const [terminal = '?', ...args] = listed.trim().split(/\s+/);
    return { args, hasTerminal: terminal[0] !== '?' };
  } catch {
    return undefined;
  }
}

/** Whether it shows its terminal UI. Gemini CLI and Copilot CLI spell their headless modes alike. */
export function isInteractive(client: ClientProcess | undefined): boolean {
  return (
    client?.hasTerminal === true &&
    !client.args.some((arg) => /^(-[a-z]*p|--prompt|--(experimental-)?acp)(=|$)/.test(arg))
  );
}
