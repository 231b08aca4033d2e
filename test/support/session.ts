import { randomUUID } from 'node:crypto';
import type { Request } from '../../src/approval/request.ts';
import { callDaemon } from '../../src/daemon/client.ts';
import { readAudit } from '../../src/state/audit/reader.ts';
import type { AuditRecord } from '../../src/state/audit/record.ts';
import { type Run, type Sandbox, until } from './sandbox.ts';

export const TERMINAL = { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_SESSION_ATTENDED: '1' };
export const HEADLESS = { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli', CLAUDE_CODE_SESSION_ATTENDED: '0' };

export interface Call {
  tool_name: string;
  tool_input: object;
  tool_use_id: string;
  cwd?: string;
  agent_id?: string;
}

export function callTo(tool_name: string, tool_input: object, more: Partial<Call> = {}): Call {
  return { tool_name, tool_input, tool_use_id: `toolu_${randomUUID()}`, ...more };
}

export function bash(command: string, more?: Partial<Call>): Call {
  return callTo('Bash', { command }, more);
}

/** What Claude Code makes of a hook's output. `none` leaves the call to its own flow. */
export function readReply(stdout: string) {
  const output = JSON.parse(stdout || '{}');
  const { permissionDecision, permissionDecisionReason, decision } = output.hookSpecificOutput ?? {};
  return {
    output,
    verdict: (permissionDecision ?? decision?.behavior ?? 'none') as 'allow' | 'deny' | 'ask' | 'none',
    reason: (permissionDecisionReason ?? decision?.message ?? output.reason ?? '') as string,
  };
}

/** Sends the built hook the events of one Claude Code session. */
export class Session {
  readonly id = randomUUID();
  private promptId = randomUUID();

  constructor(
    private readonly box: Sandbox,
    readonly env: Record<string, string | undefined> = TERMINAL,
  ) {}

  payload(event: string, fields: object = {}): string {
    const common = { session_id: this.id, cwd: this.box.project, prompt_id: this.promptId, permission_mode: 'default' };
    return JSON.stringify({ ...common, hook_event_name: event, ...fields });
  }

  /** The promise settles when the hook exits. */
  send(event: string, fields?: object, args: string[] = []) {
    const env = { CLAUDE_PROJECT_DIR: this.box.project, ...this.env };
    const { child, done } = this.box.start(['hook', ...args], { stdin: this.payload(event, fields), env });
    return Object.assign(
      done.then((run: Run) => ({ ...run, ...readReply(run.stdout) })),
      { child },
    );
  }

  gate(call: Call, args?: string[]) {
    return this.send('PreToolUse', call, args);
  }

  dialog({ tool_use_id: _, ...call }: Call, args?: string[]) {
    return this.send('PermissionRequest', call, args);
  }

  /** As the terminal UI does it: PreToolUse, then the dialog. Returns once the request waits. */
  async raise(call: Call) {
    await this.gate(call);
    const reply = this.dialog(call);
    return { reply, request: await this.waiting() };
  }

  prompt(prompt: string) {
    this.promptId = randomUUID();
    return this.send('UserPromptSubmit', { prompt });
  }

  /** Waits for this session's oldest open request. */
  waiting(): Promise<Request> {
    return until(async () => (await pending(this.box)).find(({ origin }) => origin.sessionId === this.id));
  }
}

export async function pending({ home }: Sandbox): Promise<Request[]> {
  return (await callDaemon(home, { op: 'pending' }, { start: false }).catch(() => [])) ?? [];
}

export async function daemonPid({ home }: Sandbox): Promise<number | undefined> {
  return (await callDaemon(home, { op: 'status' }, { start: false }).catch(() => undefined))?.pid;
}

export async function audit({ home }: Pick<Sandbox, 'home'>): Promise<AuditRecord[]> {
  const records = [];
  for await (const record of readAudit(home)) records.push(record);
  return records;
}
