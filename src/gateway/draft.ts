import type { Ask, Choice, LearningOffer } from '../approval/request.ts';
import type { Draft, Ticket } from '../approval/ticket.ts';
import type { Timeout } from '../core/verdict.ts';
import { objectsIn, optionalText } from '../text/json.ts';
import type { Host } from './host.ts';
import { decidingFindings, type JudgedCall } from './judged-call.ts';
import { originOf } from './origin.ts';

export const CLAUDE_ASKS = 'Claude Code asks for permission';

type Terms = Pick<Ticket, 'stage' | 'terminal' | 'holdFor' | 'cutoff'>;

function choicesIn(input: Record<string, unknown>): Choice[] {
  return objectsIn(input.questions).map(({ question, header, options, multiSelect }) => ({
    question: String(question),
    header: optionalText(header),
    options: objectsIn(options).map((option) => ({
      label: String(option.label),
      description: optionalText(option.description),
    })),
    multiSelect: multiSelect === true,
  }));
}

function asksOf({ event, decision }: JudgedCall): Ask[] {
  if (decision.verdict !== 'ask-remote') return [{ part: event.call.tool, reason: CLAUDE_ASKS }];
  const asks = decidingFindings(decision).map(({ effect, reason, rules }) => ({
    part: effect.part,
    reason,
    rule: rules[0],
  }));
  return [...new Map(asks.map((ask) => [`${ask.rule?.id} ${ask.reason} ${ask.part}`, ask])).values()];
}

async function offerOf({ event, policy, context, decision }: JudgedCall): Promise<LearningOffer> {
  if (decision.verdict === 'allow') return { refused: 'the policy allows this already, and Claude Code asks anyway' };
  const { offerLearning } = await import('../policy/learn/candidate.ts');
  return offerLearning(policy, event.call, context);
}

function timeoutOf({ policy, decision }: JudgedCall): Timeout {
  const { milliseconds, action } = decision.question?.timeout ?? policy.timeout;
  // Time does not stand in for an approver, nor for a policy that did not load.
  const mustDeny = decision.question?.approvers ? action !== 'wait' : action === 'allow' && policy.problems.length > 0;
  return { milliseconds, action: mustDeny ? 'deny' : action };
}

/** The request for a call, or for the question or plan that the call carries. */
export async function draftOf(
  judged: JudgedCall,
  { stage, terminal, holdFor = 0, cutoff }: Terms,
  host: Host,
): Promise<Draft> {
  const { call } = judged.event;
  const { approvers, approversTrusted } = judged.decision.question ?? {};
  const { milliseconds, action } = timeoutOf(judged);
  const createdAt = Date.now();
  const fits = action !== 'wait' && createdAt + holdFor + milliseconds < cutoff;
  const base = {
    origin: originOf(judged.event, host),
    createdAt,
    deadline: fits ? createdAt + milliseconds : cutoff,
    onTimeout: fits || action !== 'allow' ? action : 'wait',
  } as const;

  if (stage === 'dialog' && !approvers) {
    // Nothing is decided for the user here: an unanswered one stays in the terminal.
    const unanswered = { ...base, onTimeout: terminal === 'none' ? 'deny' : 'ask' } as const;
    const questions = call.tool === 'AskUserQuestion' ? choicesIn(call.input) : [];
    if (questions.length > 0) return { ...unanswered, kind: 'question', questions };
    if (call.tool === 'ExitPlanMode') return { ...unanswered, kind: 'plan', plan: optionalText(call.input.plan) ?? '' };
  }
  const canHandBack = terminal !== 'none';
  return {
    ...base,
    onTimeout: base.onTimeout === 'ask' && !canHandBack ? 'deny' : base.onTimeout,
    kind: 'call',
    call,
    asks: asksOf(judged),
    approvers,
    approversTrusted,
    canHandBack,
    learning: await offerOf(judged),
  };
}
