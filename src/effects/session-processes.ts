import { spawnSync } from 'node:child_process';

const DEEPEST_ANCESTRY = 64;
const AFKS_OWN = /\/(?:daemon|watchdog|hook|afk)\.cjs\b/;

function ps(...args: string[]): string {
  const { status, stdout } = spawnSync('/bin/ps', args, { encoding: 'utf8', timeout: 2000 });
  return status === 0 ? stdout : '';
}

/**
 * Whether a session started a process. It did if the process descends from the agent's, or has the session's id in its
 * environment, as a job has that outlived its shell. Without `ps`, the answer is no.
 */
export function isSessionProcess(pid: number, session: { sessionId: string; pid?: number }): boolean {
  if (pid === session.pid) return false;
  const withEnvironment = ps('eww', '-o', 'command=', '-p', String(pid));
  // The hook and the daemon are not the agent's to stop.
  if (withEnvironment === '' || AFKS_OWN.test(ps('ww', '-o', 'command=', '-p', String(pid)))) return false;
  const isMarked = withEnvironment
    .split(/\s/)
    .some((word) => /^\w*SESSION_ID=/.test(word) && word.endsWith(`=${session.sessionId}`));
  if (isMarked) return true;
  const rows = ps('-A', '-o', 'pid=', '-o', 'ppid=').trim().split('\n');
  const parents = new Map(rows.map((row) => row.trim().split(/\s+/).map(Number) as [number, number]));
  let ancestor = parents.get(pid);
  for (let depth = 0; ancestor && ancestor > 1 && depth < DEEPEST_ANCESTRY; depth++) {
    if (ancestor === session.pid) return true;
    ancestor = parents.get(ancestor);
  }
  return false;
}
