import { randomUUID } from 'node:crypto';
import { callOf } from '../../src/agents/claude/tools.ts';
import { previewOf } from '../../src/approval/card/preview.ts';
import type { Request } from '../../src/approval/request.ts';
import { newRequestId } from '../../src/approval/store.ts';
import { redact, redactorFor } from '../../src/secrets/redact.ts';

export const origin = (sessionId = '1a2b3c4d-0000', root = '/home/ann/shop') => ({
  agent: 'claude',
  sessionId,
  home: '/home/ann',
  root,
  startDir: root,
  cwd: root,
  branch: 'main',
});

export const DIALOG = { stage: 'dialog', terminal: 'showing' } as const;
export const HEADLESS_GATE = { stage: 'gate', terminal: 'none' } as const;

/** An offer of Allow All with these command patterns, by scope. */
export function offerOf(patterns: Record<string, string>) {
  const each = (make) => Object.fromEntries(Object.entries(patterns).map(([scope, text]) => [scope, make(text)]));
  return { rules: each((text) => `- action: allow\n  command: ${text}\n`), covers: each(() => 'this command') };
}

/** An open request of a terminal session. */
function request(fields: object): Request {
  const createdAt = (fields as Request).createdAt ?? Date.now();
  return {
    id: newRequestId(),
    key: randomUUID(),
    origin: origin(),
    ...DIALOG,
    pinned: false,
    createdAt,
    deadline: createdAt + 3_600_000,
    onTimeout: 'deny',
    cutoff: createdAt + 86_000_000,
    state: { kind: 'open', since: createdAt, progress: {} },
    ...fields,
  } as Request;
}

export function call(tool: string, input: Record<string, unknown>, fields = {}): Request {
  const typed = callOf({ tool, input });
  const hide = redactorFor(typed);
  const summary = hide(String(input.command ?? tool));
  return request({
    kind: 'call',
    subject: {
      auditId: randomUUID(),
      callId: 'toolu_1',
      digest: summary,
      effects: '',
      verdict: 'ask-remote',
      guarded: [],
    },
    call: { tool, input: {} },
    summary,
    preview: previewOf(typed, hide),
    asks: [{ part: '', reason: 'No rule covers it.' }],
    learning: offerOf({ exact: 'exact', pattern: 'pattern *', session: 'pattern *' }),
    ...fields,
  });
}

export const bash = (command: string, fields = {}) => call('Bash', { command }, fields);
export const plan = (text: string) => request({ kind: 'plan', plan: redact(text) });
export const questions = (...list: object[]) =>
  request({ kind: 'question', questions: list.map((each) => ({ multiSelect: false, ...each })) });
export const followUp = (message: string, session?: string, fields = {}) =>
  request({
    kind: 'follow-up',
    stage: 'idle',
    after: 'stop',
    message: redact(message),
    origin: origin(session),
    ...fields,
  });
