import type { CallRequest, LearningScope, Outcome, Request } from '../../approval/request.ts';
import type { TimeoutAction } from '../../core/verdict.ts';
import { formatDuration } from '../../text/duration.ts';
import type { Content } from './api/outbox.ts';
import { button, buttonsOf, SCOPE_LABELS } from './buttons.ts';
import { BODY_ROOM, type Body, callBody } from './call-card.ts';
import { summaryOf } from './call-preview.ts';
import { block, clock, cut, escapeHtml, line, lines, originLine, paragraphs, prose, safe } from './markup.ts';
import { describeOutcome } from './outcome.ts';
import { currentQuestion, type Progress, questionsAndAnswers } from './questions.ts';

/** What a card shows beyond its request. */
export interface View {
  title: string;
  html: string;
  /** The name of the file that holds what was cut. */
  attached?: string;
  progress: Progress;
  choosingScope: boolean;
  outcome?: Outcome;
  undoneBy?: string;
}

type Offer = { rules: [LearningScope, string][] } | { refused: string };

const RULE_ROOM = 1000;
const AT_TIMEOUT: Record<TimeoutAction, string> = {
  deny: 'Denied',
  wait: 'Denied',
  allow: '<b>Allowed</b>',
  ask: 'Left to the terminal',
};
const SCOPE_MEANINGS: Record<LearningScope, string> = {
  exact: 'this call, from now on',
  pattern: 'calls like it, from now on',
  session: 'until this session ends',
};

function textBody(title: string, name: string, whole = ''): Body {
  const text = safe(whole.replaceAll('\r\n', '\n')).trim();
  const html = text && `<blockquote>${escapeHtml(cut(text, BODY_ROOM))}</blockquote>`;
  return text.length > BODY_ROOM ? { title, html, attachment: { name, text } } : { title, html };
}

export function bodyOf(request: Request): Body {
  switch (request.kind) {
    case 'call':
      return callBody(request);
    case 'plan':
      return textBody('has a plan', `${request.id}.md`, request.plan);
    case 'question':
      return { title: 'has a question', html: '' };
    case 'follow-up':
      return textBody(request.after === 'start' ? 'has started' : 'has finished', `${request.id}.md`, request.message);
  }
}

/** The rules that Allow All can save for this call. One that the card could not show whole is not offered. */
export function offerOf({ call, learning }: CallRequest, allowedTools: string[] | undefined): Offer {
  if ('refused' in learning) return learning;
  if (allowedTools && !allowedTools.includes(call.tool))
    return { refused: `\`allow_all_tools\` does not list ${call.tool}` };
  const rules = (Object.keys(SCOPE_LABELS) as LearningScope[])
    .map((scope): [LearningScope, string] => [scope, safe(learning.rules[scope] ?? '').trimEnd()])
    .filter(([, rule]) => rule && rule.length <= RULE_ROOM);
  return rules.length > 0 ? { rules } : { refused: 'the rule would be too long to show' };
}

function heading({ origin, createdAt }: Request, title: string): string {
  const who = origin.agentType ? `Subagent ${line(origin.agentType, 30)}` : 'Claude';
  return lines(
    `${originLine(origin)} · ${clock(createdAt)}`,
    origin.task && `<i>Task:</i> ${prose(origin.task, 160)}`,
    `\n<b>${who} ${escapeHtml(title)}</b>`,
  );
}

function terms(request: Request, offer: Offer | undefined): string {
  const { id, createdAt, deadline, onTimeout } = request;
  const countdown = `<tg-time unix="${Math.floor(deadline / 1000)}" format="r">in ${formatDuration(deadline - createdAt)}</tg-time>`;
  const when = `${clock(deadline, createdAt)} (${countdown})`;
  if (request.kind === 'follow-up') return `Reply with an instruction by ${when}.`;
  const approvers = request.kind === 'call' ? request.approvers : undefined;
  return lines(
    approvers &&
      (approvers.length > 0
        ? `Only these users can approve: ${line(approvers.join(', '), 120)}`
        : 'Nobody can approve: the rules have no approver in common.'),
    offer && 'refused' in offer && `No Allow All: ${prose(offer.refused, 200)}`,
    `${AT_TIMEOUT[onTimeout]} at ${when} if nobody answers. Request <code>${escapeHtml(id)}</code>`,
  );
}

function scopeChoice(request: CallRequest, rules: [LearningScope, string][]): Content {
  const explained = rules.map(([scope, rule], index) =>
    lines(
      `<b>${SCOPE_LABELS[scope]}</b>: ${SCOPE_MEANINGS[scope]}`,
      rule === rules[index - 1]?.[1] ? 'The same rule.' : block(rule, 'yaml'),
    ),
  );
  const call = `<code>${escapeHtml(summaryOf(request.call, 200))}</code>`;
  return {
    html: paragraphs(lines(originLine(request.origin), call), '<b>Which rule should allow it?</b>', ...explained),
    buttons: [
      rules.map(([scope]) => button(SCOPE_LABELS[scope], scope, request.id)),
      [button('Back', 'back', request.id)],
    ],
  };
}

function ending(request: Request, outcome: Outcome, undoneBy: string | undefined): Content {
  const learned = outcome.kind === 'answered' ? outcome.learned : undefined;
  return {
    html: lines(
      `<b>${escapeHtml(describeOutcome(request, outcome))}</b>`,
      learned && block(cut(safe(learned).trimEnd(), 600), 'yaml'),
      undoneBy && `<b>Rule removed by ${line(undoneBy, 40)}</b>`,
    ),
    buttons: learned && !undoneBy ? [[button('Undo', 'undo', request.id)]] : [],
  };
}

function questionText(request: Request, { outcome, progress }: View): string {
  if (request.kind !== 'question') return '';
  if (!outcome) return currentQuestion(request, progress);
  const answer = outcome.kind === 'answered' ? outcome.answer : undefined;
  return questionsAndAnswers(request, answer?.kind === 'choices' ? answer.answers : undefined);
}

export function renderCard(request: Request, view: View, allowAllTools?: string[]): Content {
  const offer = request.kind === 'call' ? offerOf(request, allowAllTools) : undefined;
  const rules = offer && 'rules' in offer ? offer.rules : undefined;
  if (request.kind === 'call' && rules && view.choosingScope && !view.outcome) return scopeChoice(request, rules);
  const { html, buttons } = view.outcome
    ? ending(request, view.outcome, view.undoneBy)
    : { html: terms(request, offer), buttons: buttonsOf(request, view.progress, Boolean(rules)) };
  const cutNote =
    view.attached && `<b>Cut to fit.</b> The whole text is in <code>${escapeHtml(view.attached)}</code>, above.`;
  return {
    html: paragraphs(lines(heading(request, view.title), view.html || questionText(request, view)), cutNote, html),
    buttons,
  };
}
