import { createHash } from 'node:crypto';
import { allow, deny, prompt, type Reply } from '../agents/claude/answer.ts';
import type { CallEvent } from '../agents/claude/payload.ts';
import { recordOutcome, resultOf, summaryOf } from '../approval/meaning.ts';
import type { Outcome } from '../approval/request.ts';
import type { Ticket } from '../approval/ticket.ts';
import { settingsOf } from '../daemon/settings.ts';
import { type Claim, callFingerprint, claim, findCall } from './claims.ts';
import { notePrompt } from './desk-prompts.ts';
import { CLAUDE_ASKS, draftOf } from './draft.ts';
import { type Host, hasTerminal, isRunner, modeFor } from './host.ts';
import { type JudgedCall, judgeCall, recordCall } from './judged-call.ts';
import { originOf } from './origin.ts';
import { awaitOutcome, cutoffOf, notify } from './reach-daemon.ts';

interface Asking {
  claimed: Claim;
  auditId: string;
  toolUseId?: string;
  holdFor?: number;
}

function terminalOf({ event, decision }: JudgedCall, host: Host): Ticket['terminal'] {
  if (!hasTerminal(host) || decision.question?.approvers) return 'none';
  // A subagent's dialog opens only after the hook has returned.
  return event.agentId ? 'later' : 'showing';
}

async function ticketOf(
  judged: JudgedCall,
  { claimed, auditId, toolUseId, holdFor }: Asking,
  host: Host,
): Promise<Ticket> {
  const { event, decision } = judged;
  const digest = createHash('sha256')
    .update(JSON.stringify([event.cwd, event.call]))
    .digest('hex');
  const stage = event.name === 'PreToolUse' ? 'gate' : 'dialog';
  const terms = { stage, terminal: terminalOf(judged, host), holdFor, cutoff: cutoffOf(host) } as const;
  return {
    ...terms,
    key: `${claimed.id}:${digest}`,
    draft: await draftOf(judged, terms, host),
    subject: { auditId, toolUseId, digest, verdict: decision.verdict, permissionMode: event.permissionMode },
    promptId: event.promptId,
    pinned: isRunner(host) || decision.question?.approvers !== undefined,
  };
}

function replyTo({ event, decision }: JudgedCall, ticket: Ticket, outcome: Outcome): Reply {
  const { name, call } = event;
  if (outcome.kind === 'keyboard' && name === 'PermissionRequest') return {};
  const summary = summaryOf(outcome);
  const result = resultOf(outcome, ticket);
  const answer = outcome.kind === 'answered' ? outcome.answer : undefined;
  if (result === 'terminal') return prompt(name, summary);
  if (result === 'allowed') {
    const answered = answer?.kind === 'choices' ? { ...call.input, answers: answer.answers } : undefined;
    const updatedInput = call.tool === 'ExitPlanMode' ? call.input : answered;
    return allow(name, summary, { updatedInput, acceptEdits: answer?.kind === 'approve' && answer.acceptEdits });
  }
  if (answer?.kind === 'deny' && answer.guidance) return deny(name, summary);
  const cause = !answer && decision.verdict === 'ask-remote' ? `\nIt needs approval: ${decision.reason}` : '';
  return deny(name, `${summary}. Do not try another way to do the same; say what you need.${cause}`);
}

async function ask(judged: JudgedCall, asking: Asking, host: Host): Promise<Reply> {
  const ticket = await ticketOf(judged, asking, host);
  const { outcome, failed } = await awaitOutcome(ticket, host);
  if (failed && asking.claimed.first && !host.hangUp?.().aborted) {
    recordOutcome(host.home, ticket, outcome, Date.now() - ticket.draft.createdAt);
  }
  return replyTo(judged, ticket, outcome);
}

/** Waits in PreToolUse, where there is no dialog to fall back on. */
export function askAtGate(judged: JudgedCall, claimed: Claim, host: Host): Promise<Reply> {
  return ask(judged, { claimed, auditId: claimed.id, toolUseId: judged.event.toolUseId }, host);
}

export function notifyCall({ event, decision }: JudgedCall, host: Host, told = decision): Promise<void> {
  const { verdict, reason } = told;
  return notify(host, { kind: 'call', origin: originOf(event, host), call: event.call, verdict, reason });
}

/** PermissionRequest: Claude Code is about to prompt, on afk's word or on its own. A rule's allow never answers it. */
export async function askAtDialog(event: CallEvent, host: Host): Promise<Reply> {
  const judged = await judgeCall(event, host);
  const { decision } = judged;
  const mode = modeFor(host, event.sessionId, judged.startDir);
  const earlier = findCall(host, event);
  const claimed = claim(host, event.sessionId, [event.name, callFingerprint(event), earlier?.toolUseId ?? '']);
  if (!earlier && claimed.first) {
    recordCall(host, judged, { id: claimed.id, handling: decision.verdict === 'deny' ? 'deny' : 'prompt', mode });
  }
  if (decision.verdict === 'deny') return deny(event.name, decision.reason);

  const asking = { claimed, auditId: claimed.id, ...earlier };
  if (mode === 'on' || decision.question?.approvers) return ask(judged, asking, host);
  if (!hasTerminal(host)) return {};
  if (mode === 'readonly' && claimed.first && !decision.notify) {
    const reason = decision.verdict === 'ask-remote' ? decision.reason : CLAUDE_ASKS;
    await notifyCall(judged, host, { ...decision, verdict: 'ask-remote', reason });
  }
  const holdFor = settingsOf(host.home).config.away_after;
  if (holdFor && !event.agentId) return ask(judged, { ...asking, holdFor }, host);
  const { auditId, toolUseId } = asking;
  if (toolUseId) notePrompt(host.home, { sessionId: event.sessionId, auditId, toolUseId, createdAt: host.startedAt });
  return {};
}
