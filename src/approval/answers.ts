import { allowAll } from './allow-all.ts';
import type { Approvals } from './approvals.ts';
import type { AnswerResult } from './channel.ts';
import type { Answer, Person, Request } from './request.ts';

const TAKES: Record<Request['kind'], Answer['kind'][]> = {
  call: ['approve', 'deny', 'hand-back', 'allow-all'],
  plan: ['approve', 'deny', 'hand-back'],
  question: ['choices', 'deny', 'hand-back'],
  'follow-up': ['instruction', 'hand-back'],
};

/** Anyone who may answer at all may deny. */
function objectionTo(request: Request, answer: Answer, by: Person): string | undefined {
  if (!TAKES[request.kind].includes(answer.kind)) return `a ${request.kind} does not take this kind of answer`;
  if (request.kind === 'question' && answer.kind === 'choices') {
    const open = request.questions.find(({ question }) => !answer.answers[question]);
    return open && `\`${open.question}\` has no answer`;
  }
  if (request.kind !== 'call' || answer.kind === 'deny') return undefined;
  if (request.approvers && !(by.via === 'telegram' && request.approvers.includes(by.id ?? Number.NaN))) {
    return `only its approvers can allow this, in Telegram: ${request.approvers.join(', ')}`;
  }
  if (answer.kind === 'hand-back' && !request.canHandBack) return 'this request has no terminal to go back to';
  if (answer.kind !== 'allow-all') return undefined;
  if ('refused' in request.learning) return request.learning.refused;
  return request.learning.rules[answer.scope] ? undefined : `no ${answer.scope} rule is on offer for this call`;
}

export async function answerRequest(
  approvals: Approvals,
  id: string,
  answer: Answer,
  by: Person,
): Promise<AnswerResult> {
  const entry = approvals.ledger.get(id);
  if (!entry) return { status: 'unknown' };
  if (entry.outcome) return { status: 'ended', outcome: entry.outcome };
  const why = objectionTo(entry.request, answer, by);
  if (why) return { status: 'refused', why };
  if (answer.kind === 'allow-all') return allowAll(approvals, entry, answer.scope, by);
  approvals.end(entry, { kind: 'answered', answer, by });
  return { status: 'accepted' };
}
