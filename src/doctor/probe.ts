import { spawnSync } from 'node:child_process';
import type { Handler } from '../claude/wiring.ts';
import { callDaemon } from '../daemon/client.ts';
import { configPath } from '../state/config.ts';
import { messageOf } from '../user-error.ts';
import type { Patient } from './finding.ts';

const PATIENCE = 20_000;

/** Sends a call that the guard always denies. `AFK_PROBE` keeps it out of the audit log. */
function probeCommand({ command = '', args }: Handler, { home, dir }: Patient): string | undefined {
  const call = { tool_name: 'Read', tool_input: { file_path: configPath(home) } };
  const { status, stdout, stderr, error } = spawnSync(args ? command : 'sh', args ?? ['-c', command], {
    input: JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'doctor', cwd: dir, ...call }),
    env: { ...process.env, CLAUDE_PROJECT_DIR: dir, AFK_PROBE: '1' },
    encoding: 'utf8',
    timeout: PATIENCE,
  });
  if (status === null) return `it does not run (${error?.message ?? 'it was killed'})`;
  if (status !== 0) return `it exits with code ${status} (${/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr.trim()})`;
  if (stdout === '' || stdout.includes('not on PATH')) return 'it cannot find afk';
  const isDenial = /^\{.*"permissionDecision":"deny".*\}\s*$/.test(stdout);
  return isDenial ? undefined : `it does not deny a read of afk's token, and prints \`${stdout.trim()}\``;
}

/** Starts the daemon as a session would, and posts an event that it ignores. */
async function probeResident({ url = '', headers }: Handler, { home }: Patient): Promise<string | undefined> {
  try {
    await callDaemon(home, { op: 'status' }, { start: true });
    const body = JSON.stringify({ hook_event_name: 'Doctor' });
    const { status } = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body,
      signal: AbortSignal.timeout(PATIENCE),
    });
    return status === 200 ? undefined : `the daemon refuses it with status ${status}`;
  } catch (error) {
    return `the daemon does not answer (${messageOf(error)})`;
  }
}

/** Uses a PreToolUse handler as Claude Code would, and says what is wrong with it. */
export async function probe(handler: Handler, patient: Patient): Promise<string | undefined> {
  return handler.type === 'http' ? probeResident(handler, patient) : probeCommand(handler, patient);
}
