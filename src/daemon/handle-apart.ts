import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import type { Reply } from '../agents/agent.ts';
import { executable } from '../installation.ts';

/** Judging and redacting a payload takes about 100 ms a megabyte, in which the daemon would answer nobody. */
export const LARGEST_HANDLED_IN_DAEMON = 512 * 1024;

/** Has a process of its own handle one payload of the resident hook. It rejects if that process gives no reply. */
export function handleApart(
  home: string,
  payload: Buffer[],
  env: Record<string, string>,
  hangUp: AbortSignal,
): Promise<Reply> {
  const script = join(dirname(executable), 'large-payload.cjs');
  const child = spawn(process.execPath, [script, home], {
    stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  });
  const reply = new Promise<Reply>((resolve, reject) => {
    child.on('message', resolve).on('error', reject);
    child.on('close', (code, signal) => reject(new Error(`its process exited with ${signal ?? `code ${code}`}`)));
  });
  // Closing the channel is how it hears of a hang-up, and so it hears of the daemon's end in the same way.
  const disconnect = (): void => void (child.connected && child.disconnect());
  child.send(env, () => (hangUp.aborted ? disconnect() : hangUp.addEventListener('abort', disconnect)));
  child.stdin?.on('error', () => {});
  for (const chunk of payload) child.stdin?.write(chunk);
  child.stdin?.end();
  return reply;
}
