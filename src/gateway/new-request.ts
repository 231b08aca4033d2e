import { type AgentEvent, type CallEvent, titlesOf } from '../agents/agent.ts';
import { projectRoot } from '../agents/payload.ts';
import { previewOf } from '../approval/card/preview.ts';
import { riskOf } from '../approval/card/risk.ts';
import type { Ask, Origin, Request, RequestOf } from '../approval/request.ts';
import { newRequestId } from '../approval/store.ts';
import type { Call } from '../core/action.ts';
import type { Session } from '../core/session.ts';
import type { Decision, Timeout } from '../core/verdict.ts';
import { callText } from '../decide/call-text.ts';
import { causesOf } from '../decide/causes.ts';
import { chainOf } from '../decide/explain.ts';
import { hostPlatform } from '../effects/paths.ts';
import { currentBranch, findRepository } from '../effects/repository.ts';
import type { Offer } from '../policy/learn/offer.ts';
import { commandRedactor, type Redactor, redact, redactorFor } from '../secrets/redact.ts';
import { scrub, scrubText } from '../secrets/scrub.ts';
import { withoutContents } from '../state/audit/call-line.ts';
import { configOrDefaults } from '../state/config.ts';
import { readSession } from '../state/sessions.ts';
import { callDigest, effectsDigest } from './digests.ts';
import { factsOf } from './facts/facts.ts';
import type { JudgedCall } from './judged-call.ts';

/** The hook answers this long before the agent would give up on it. */
const CUTOFF_MARGIN = 60_000;
const LONGEST_TASK = 300;
const LONGEST_SUMMARY = 1000;
const LONGEST_INPUT = 70_000;

/** How the hook asks about a call. */
export interface Asking {
  /** The id that the twins of this hook share. */
  claimId: string;
  auditId: string;
  callId?: string;
  /** At the desk: for how many milliseconds the terminal has the question alone. Infinity is for good. */
  heldFor?: number;
}

export function originOf({ shell: _shell, ...session }: Session): Origin {
  const { home, sessionId, cwd } = session;
  const checkout = findRepository(cwd);
  return {
    ...session,
    root: projectRoot(session),
    branch: checkout && currentBranch(checkout.gitDir),
    task: readSession(home, sessionId)?.task,
  };
}

/** A prompt as cards name the session's task: redacted and cut short. */
export function taskOf(prompt: string): string {
  return scrubText(prompt, LONGEST_TASK);
}

/** The call on one line, redacted. */
export function summaryOfCall(call: Call, { home, root }: Origin, hide: Redactor): string {
  return scrubText(callText(call, { platform: hostPlatform, home, root }), LONGEST_SUMMARY, hide);
}

export function agentAsks({ session, leavesSandbox }: CallEvent): string {
  const asks = `${titlesOf(session.agent).product} asks for permission`;
  return leavesSandbox ? `${asks}, and may then run this outside its sandbox` : asks;
}

/** The user has a terminal, but the agent cannot put this call to them there. */
export function hasNoPrompt({ kind, abilities }: CallEvent): boolean {
  return kind === 'call' && abilities.terminal && !abilities.ask;
}

/** When a hook that waits has to answer. */
export function cutoffOf({ transport, abilities }: AgentEvent): number {
  return transport.startedAt + abilities.longestWait - CUTOFF_MARGIN;
}

/** What every request of an event starts with. It is open, and ends at the cutoff at the latest. */
function newRequest(event: AgentEvent, key: string, timeout: Timeout, heldFor = 0) {
  const { session, turn } = event;
  const createdAt = Date.now();
  const cutoff = cutoffOf(event);
  const { milliseconds, action } = timeout;
  const fits = action !== 'wait' && createdAt + heldFor + milliseconds < cutoff;
  return {
    id: newRequestId(),
    key,
    origin: originOf(session),
    turn,
    createdAt,
    deadline: fits ? createdAt + milliseconds : cutoff,
    onTimeout: fits || action !== 'allow' ? action : 'wait',
    cutoff,
    state: { kind: 'open', since: createdAt, progress: {} },
  } satisfies Partial<Request>;
}

export function followUpRequest(
  event: AgentEvent,
  key: string,
  { patience, ...told }: Pick<RequestOf<'follow-up'>, 'after' | 'message' | 'error'> & { patience: number },
): Request {
  const common = newRequest(event, key, { milliseconds: patience, action: 'ask' });
  return { ...common, ...told, kind: 'follow-up', stage: 'idle', terminal: 'showing', pinned: false };
}

/** The request for a call, or for the question or plan that the call carries. */
export async function callRequest(judged: JudgedCall, { claimId, auditId, callId, heldFor }: Asking): Promise<Request> {
  const { event, decision } = judged;
  const { call, form } = event;
  const { approvers, approverNames, approversTrusted } = decision.question ?? {};
  const digest = callDigest(event);
  const facts = factsOf(judged);
  const terminal = terminalOf(judged);
  const isForGood = heldFor === Number.POSITIVE_INFINITY;
  const base = newRequest(event, `${claimId}:${digest}`, timeoutOf(judged), isForGood ? 0 : heldFor);
  const common = {
    ...base,
    subject: {
      auditId,
      callId,
      digest,
      effects: effectsDigest(judged, facts),
      verdict: decision.verdict,
      guarded: guardedPaths(decision),
    },
    stage: event.kind === 'call' ? 'gate' : 'dialog',
    terminal,
    pinned: event.isRun || hasNoPrompt(event) || approvers !== undefined,
    state: heldFor
      ? { kind: 'held', until: isForGood ? undefined : Math.min(base.cutoff, base.createdAt + heldFor) }
      : base.state,
  } satisfies Partial<Request>;
  // Where there is no terminal to leave the question to, that timeout denies.
  const onTimeout = base.onTimeout === 'ask' && terminal === 'none' ? 'deny' : base.onTimeout;

  if (form && !approvers) {
    // No timeout answers for the user here. It parks, unless the policy says to wait or to leave it to the terminal.
    const parks = base.onTimeout !== 'wait' && base.onTimeout !== 'ask';
    const texts = form.kind === 'plan' ? { ...form, plan: redact(form.plan) } : scrub(form, LONGEST_INPUT).value;
    return { ...common, ...texts, onTimeout: parks ? 'park' : onTimeout };
  }
  const hide = redactorFor(call);
  return {
    ...common,
    kind: 'call',
    onTimeout,
    call: { tool: call.tool, input: scrub(withoutContents(call), LONGEST_INPUT, hide).value },
    summary: summaryOfCall(call, base.origin, hide),
    preview: previewOf(call, hide),
    facts: facts.map(hide),
    asks: asksOf(judged, hide),
    approvers,
    approverNames,
    approversTrusted,
    learning: isForGood ? { refused: 'it was asked at the desk' } : await offerOf(judged, hide),
  };
}

/** The digest that a request for this call would have now. */
export function shownEffects(judged: JudgedCall): string {
  return effectsDigest(judged, factsOf(judged));
}

function terminalOf({ event, decision }: JudgedCall): Request['terminal'] {
  if (!event.abilities.terminal || hasNoPrompt(event) || decision.question?.approvers) return 'none';
  // A subagent's dialog opens only after the hook has returned.
  return event.kind === 'dialog' && event.abilities.racesDialog && !event.subagentId ? 'showing' : 'later';
}

/**
 * The policy's timeout, changed to a deny where it would bypass the approvers, allow a call while a policy does not
 * load, or let a call out of the sandbox.
 */
function timeoutOf({ event, policy, decision }: JudgedCall): Timeout {
  const { milliseconds, action } = decision.question?.timeout ?? policy.timeout;
  const mustDeny = decision.question?.approvers
    ? action === 'allow' || action === 'ask'
    : action === 'allow' && (policy.problems.length > 0 || event.leavesSandbox);
  return { milliseconds, action: mustDeny ? 'deny' : action };
}

export function guardedPaths({ findings }: Decision): string[] {
  return findings.flatMap(({ effect, rules }) =>
    'realPath' in effect && effect.kind !== 'read' && rules.some(({ layer }) => layer === 'guard')
      ? effect.realPath
      : [],
  );
}

function asksOf({ event, decision }: JudgedCall, hide: Redactor): Ask[] {
  if (decision.verdict !== 'ask-remote') return [{ part: '', reason: agentAsks(event) }];
  const { tool, action } = event.call;
  const asks = new Map<string, Ask>(event.leavesSandbox ? [['', { part: '', reason: agentAsks(event) }]] : []);
  for (const finding of causesOf(decision.findings.filter(({ verdict }) => verdict === 'ask-remote'))) {
    const {
      effect,
      rules: [rule],
    } = finding;
    const chain = chainOf(effect);
    const reason = chain ? `${riskOf(finding).replace(/\.?\s*$/, '.')} From ${chain}` : riskOf(finding);
    const key = `${rule?.id} ${reason} ${effect.part}`;
    if (asks.has(key)) continue;
    const isWhole = effect.part === tool || (action.kind === 'shell' && effect.part === action.text.trim());
    asks.set(key, {
      part: isWhole ? '' : hide(chain ? commandRedactor(effect.part)(effect.part) : effect.part),
      reason: hide(reason),
      rule: rule && { id: hide(rule.id), file: rule.file, line: rule.line, preset: rule.preset },
    });
  }
  return [...asks.values()];
}

async function offerOf({ event, policy, context, decision }: JudgedCall, hide: Redactor): Promise<Offer> {
  const { session, call } = event;
  if (event.leavesSandbox) return { refused: 'no rule can take a call out of the sandbox' };
  if (decision.verdict === 'allow') {
    return { refused: `the policy allows this already, and ${titlesOf(session.agent).product} asks anyway` };
  }
  const tools = configOrDefaults(session.home).config.allow_all_tools;
  if (tools && !tools.includes(call.tool)) return { refused: `\`allow_all_tools\` does not list ${call.tool}` };
  const offer = (await import('../policy/learn/offer.ts')).offerLearning(policy, call, context);
  return 'refused' in offer ? { refused: hide(offer.refused) } : offer;
}
