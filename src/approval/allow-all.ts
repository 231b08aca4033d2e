import { callOf } from '../agents/claude/tools.ts';
import { type CallContext, decide } from '../decide/decide.ts';
import { livePolicy } from '../policy/cache/live-policy.ts';
import { pause } from '../state/lock.ts';
import { sessionRules, setSessionRules } from '../state/sessions.ts';
import { messageOf } from '../user-error.ts';
import type { Approvals } from './approvals.ts';
import type { AnswerResult } from './channel.ts';
import type { Entry } from './entry.ts';
import { recordOutcome } from './meaning.ts';
import type { CallRequest, LearningScope, Person } from './request.ts';

/** One at a time: the first rule may release the second request, which then needs no rule of its own. */
let latest: Promise<unknown> = Promise.resolve();

function inTurn(work: () => Promise<AnswerResult>): Promise<AnswerResult> {
  const result = latest.then(work).catch((error): AnswerResult => ({ status: 'refused', why: messageOf(error) }));
  latest = result;
  return result;
}

function contextOf(home: string, { origin }: CallRequest, { terms }: Entry): CallContext {
  const { permissionMode } = terms.subject ?? {};
  return { cwd: origin.cwd, permissionMode, sessionRules: sessionRules(home, origin.sessionId) };
}

/** Each is judged afresh, under its own project's policy. */
async function releaseCovered(approvals: Approvals): Promise<void> {
  const { home, ledger } = approvals;
  for (const entry of ledger.open()) {
    const { request, terms } = entry;
    // If the policy allowed it all along, it is Claude Code that asks, and no rule answers that.
    if (request.kind !== 'call' || terms.subject?.verdict === 'allow' || !approvals.isAttended(entry)) continue;
    const policy = await livePolicy({ home, ...request.origin });
    const { verdict, rules } = decide(policy, callOf(request.call), contextOf(home, request, entry));
    if (verdict === 'allow' && !request.approvers) approvals.end(entry, { kind: 'released', rule: rules.join(', ') });
  }
}

/** Saves the rule, and only then approves. If it cannot be saved, the request keeps waiting. */
export function allowAll(approvals: Approvals, entry: Entry, scope: LearningScope, by: Person): Promise<AnswerResult> {
  const { home, ledger } = approvals;
  return inTurn(async () => {
    // After a restart, only the hook has the call as it really is.
    while (!entry.outcome && !approvals.isAttended(entry)) await pause(25);
    if (entry.outcome) return { status: 'ended', outcome: entry.outcome };
    const request = entry.request as CallRequest;
    const { sessionId, startDir } = request.origin;
    const { learn } = await import('../policy/learn/learn.ts');
    const context = contextOf(home, request, entry);
    const { id, yaml, sessionRules } = await learn({ home, startDir, call: callOf(request.call), context, scope, by });
    if (sessionRules.length > 0) setSessionRules(home, sessionId, request.id, sessionRules);
    ledger.update(entry, { learned: { id, forSession: sessionRules.length > 0 } });
    approvals.end(entry, { kind: 'answered', answer: { kind: 'allow-all', scope }, by, learned: yaml });
    await releaseCovered(approvals);
    return { status: 'accepted', learned: yaml };
  });
}

export function undoAllowAll({ home, ledger }: Approvals, id: string, by: Person): Promise<AnswerResult> {
  return inTurn(async () => {
    const entry = ledger.get(id);
    if (!entry?.outcome) return { status: 'unknown' };
    const { request, terms, outcome, learned, endedAt = 0 } = entry;
    if (!learned) return { status: 'refused', why: 'this request has no rule left to remove' };
    const { sessionId, startDir } = request.origin;
    if (learned.forSession) setSessionRules(home, sessionId, id, []);
    else await (await import('../policy/learn/learn.ts')).unlearn({ home, startDir, id: learned.id });
    ledger.update(entry, { learned: undefined });
    recordOutcome(home, terms, outcome, endedAt - request.createdAt, `; ${by.name} removed the rule again`);
    return { status: 'accepted' };
  });
}
