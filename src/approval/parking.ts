import { answersIn } from '../agents/agent.ts';
import { forgetParkedCall, type LateApproval, noteParkedCall } from '../state/parked-calls.ts';
import { visibleLine } from '../text/visible.ts';
import type { Outcome, Request } from './request.ts';
import { PARKED_FOR } from './transition.ts';

/** Keeps what the session's gate knows of a request that was parked in step with the request. */
export function noteForGate(request: Request): void {
  const { id: requestId, subject, origin, state } = request;
  if (!subject) return;
  const call = { requestId, digest: subject.digest, effects: subject.effects, verdict: subject.verdict };
  const grant = grantOf(request);
  if (grant || state.kind !== 'ended') noteParkedCall(origin, { ...call, grant });
  else forgetParkedCall(origin, requestId);
}

/** The answer to a question is a message, and lets no call through. */
function grantOf({ state }: Request): LateApproval | undefined {
  if (state.kind !== 'ended' || state.outcome.kind !== 'answered') return undefined;
  const { answer, by } = state.outcome;
  if (answer.kind !== 'approve' && answer.kind !== 'allow-all') return undefined;
  return { by, acceptEdits: answer.kind === 'approve' && answer.acceptEdits, until: state.at + PARKED_FOR };
}

/** What the model is told in place of its call's result. */
export function parkedNotice({ kind }: Request, id: string): string {
  const what = kind === 'call' ? 'This call has not run. It is parked' : `This ${kind} is parked`;
  return [
    `${what} as request ${id}: the user is away, and has not answered yet.`,
    'Do not repeat it, guess the answer, or do the same another way.',
    'Go on with whatever does not depend on it. When only that is left, say what waits and end your turn.',
    'You will be told when the user answers.',
  ].join(' ');
}

/** What the session is told when its parked request ends. Undefined if it has nothing to learn. */
export function lateNews(request: Request, outcome: Outcome): string | undefined {
  const { id, origin } = request;
  const name = request.kind === 'call' ? `call \`${visibleLine(request.summary, 300)}\`` : request.kind;
  const subject = `your parked ${name} (request ${id})`;
  const where = origin.cwd === origin.startDir ? '' : `, in ${origin.cwd}`;
  const again = `If it is still needed, make exactly the same call again${where}, and then go on with what depended on it.`;
  if (outcome.kind === 'released') return `A new rule allows ${subject}. ${again}`;
  if (outcome.kind !== 'answered') return undefined;
  const { answer, by } = outcome;
  if (answer.kind === 'deny') {
    const guidance = answer.guidance ? `They say: ${answer.guidance}` : 'Do not try another way to do the same.';
    return `${by.name} denied ${subject}. ${guidance}`;
  }
  if (answer.kind !== 'choices' || request.kind !== 'question')
    return `${by.name} approved ${subject}, for one run. ${again}`;
  const answers = answersIn(request.questions, answer.chosen).map((pair) => pair.join(' '));
  return [`${by.name} answered ${subject}:`, ...answers].join('\n');
}
