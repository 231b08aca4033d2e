import { randomUUID } from 'node:crypto';
import type { Ticket } from '../../src/approval/ticket.ts';

/** What the hook of a headless session hands in for a command. */
export function ticketFor(command: string, sessionId = 'session', changes: Partial<Ticket> = {}): Ticket {
  const [key, createdAt] = [randomUUID(), Date.now()];
  return {
    key,
    draft: {
      kind: 'call',
      origin: { sessionId, root: '/shop', startDir: '/shop', cwd: '/shop' },
      createdAt,
      deadline: createdAt + 3_600_000,
      onTimeout: 'deny',
      call: { tool: 'Bash', input: { command } },
      asks: [{ part: command, reason: 'no rule covers it' }],
      canHandBack: false,
      learning: { refused: 'it is a test' },
    },
    subject: { auditId: key, toolUseId: 'toolu_1', digest: command, verdict: 'ask-remote' },
    stage: 'gate',
    terminal: 'none',
    pinned: false,
    cutoff: createdAt + 86_000_000,
    ...changes,
  };
}
