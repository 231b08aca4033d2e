import { appendAudit } from '../../src/state/audit/log.ts';

let lines = 0;

/** Logs a shell command, and its answer if there is one. Returns its id. */
export function logCall(box, command: string, fields = {}, answer = undefined): string {
  const [id, time, { project }] = [`call-${++lines}`, new Date().toISOString(), box];
  const place = { session: 'logged', project, startDir: project, cwd: project };
  const verdict = { verdict: 'ask-remote', handling: 'wait', reason: '', rules: [] } as const;
  appendAudit(box.home, {
    type: 'call',
    id,
    time,
    ...place,
    tool: 'Bash',
    input: { command },
    ...verdict,
    rules: [],
    ...fields,
  });
  if (answer) logAnswer(box, id, answer);
  return id;
}

export function logAnswer(box, id: string, answer): void {
  const by = { via: 'telegram', name: 'Ann' };
  appendAudit(box.home, { type: 'answer', id, time: new Date().toISOString(), by, waitedMs: 42_000, ...answer });
}

export const APPROVED = { result: 'allowed', how: 'approve', summary: 'approved by Ann' };
export const DENIED = { result: 'denied', how: 'deny', summary: 'denied by Ann' };
