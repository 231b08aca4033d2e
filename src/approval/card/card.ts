import { basename, isAbsolute, relative } from 'node:path';
import { titlesOf } from '../../agents/agent.ts';
import { listApprovers } from '../../core/person.ts';
import type { TimeoutAction } from '../../core/verdict.ts';
import { visible } from '../../text/visible.ts';
import { isUnconfirmedDenial, outcomeOf } from '../outcome.ts';
import type { Ask, CardProgress, Notice, Origin, Request, RequestOf } from '../request.ts';
import { dueAt } from '../transition.ts';
import { offeredRules, ruleMenu } from './rule-menu.ts';
import { canResume, describeOutcome, howToResume, safeLine } from './wording.ts';

/** Texts hold no secret, no markup and no character that could move a cursor. Backticks in prose mark code. */
export type Block =
  | { kind: 'text'; text: string; strong?: boolean }
  /** A path, a URL or a short command, on a line of its own. */
  | { kind: 'name'; lead?: string; text: string }
  | { kind: 'code'; text: string; language?: string }
  /** Each row is `name: value`. */
  | { kind: 'fields'; rows: string[] }
  /** What the agent wrote, in Markdown. */
  | { kind: 'quote'; text: string }
  /** `noun` names an item, for a channel that has to leave some out. */
  | { kind: 'list'; heading?: string; noun: string; items: ListItem[] };

export interface ListItem {
  code?: string;
  text: string;
  note?: string;
}

export interface Button {
  label: string;
  /** What to hand to `Inbox.press`. */
  action: string;
}

/** What a person sees of a request. Every channel shows the same one, each in its own markup. */
export interface Card {
  id: string;
  /** The project, its branch and the session. */
  source: string[];
  root: string;
  task?: string;
  time: number;
  title: string;
  /** What is asked. A channel that has to cut it still has to deliver the whole of it. */
  body: Block[];
  /** The terms of the question, or how it ended. */
  footer: Block[];
  /** While it waits: what happens if nobody answers, and when. A follow-up just lapses. */
  timeout?: { action?: TimeoutAction; from: number; at: number };
  buttons: Button[][];
  /** A `quiet` card makes no sound. */
  urgency: 'approval' | 'follow-up' | 'quiet';
  /** If set, only these people can approve. Unless `trusted`, they must also be allowed to answer in general. */
  approvers?: { ids: number[]; trusted: boolean };
}

export const MOST_OPTIONS = 20;

export const AT_TIMEOUT: Record<TimeoutAction, string> = {
  deny: 'Denied',
  park: 'Parked',
  wait: 'Denied',
  allow: 'Allowed',
  ask: 'Left to the terminal',
};

type Face = Pick<Card, 'title' | 'body' | 'buttons'>;

export function cardOf(request: Request): Card {
  const { id, origin, state, createdAt, deadline, onTimeout } = request;
  const isFollowUp = request.kind === 'follow-up';
  const from = 'since' in state ? state.since : createdAt;
  const progress = 'progress' in state ? state.progress : {};
  const face = faceOf(request, progress);
  const card: Card = {
    id,
    source: sourceOf(origin),
    root: origin.root,
    task: origin.task && safeLine(origin.task.trim().replace(/\s*\n\s*/g, ' '), 160),
    time: createdAt,
    ...face,
    buttons: face.buttons.filter((row) => row.length > 0),
    footer: request.kind === 'call' ? termsOf(request) : [],
    timeout: { action: isFollowUp ? undefined : onTimeout, from, at: deadline },
    urgency: !isFollowUp ? 'approval' : request.after === 'start' ? 'quiet' : 'follow-up',
    approvers:
      request.kind === 'call' && request.approvers
        ? { ids: request.approvers, trusted: request.approversTrusted === true }
        : undefined,
  };
  if (progress.reply) return { ...card, ...replyChoice(progress.reply) };
  if (request.replaces)
    card.footer.unshift({ kind: 'text', text: `What it would do has changed since request ${request.replaces}.` });
  if (state.kind === 'parked') return parkedCard(card, request);
  return state.kind === 'ended' ? { ...card, ...endingOf(request, state), timeout: undefined } : card;
}

/** The person is taken to be asleep, so it makes no sound. */
function parkedCard(card: Card, request: Request): Card {
  const text = `Parked. ${titlesOf(request.origin.agent).model} goes on without it, and is told when you answer.`;
  const buttons = card.buttons.map((row) => row.filter(({ action }) => action !== 'hand-back'));
  return {
    ...card,
    footer: [{ kind: 'text', text, strong: true }, ...card.footer],
    timeout: { action: 'deny', from: card.timeout?.from ?? card.time, at: dueAt(request) },
    buttons: buttons.filter((row) => row.length > 0),
    urgency: 'quiet',
  };
}

export function sourceOf({ root, branch, sessionId }: Origin): string[] {
  const names = [basename(root) || root, ...(branch ? [branch] : [])];
  return [...names.map((name) => safeLine(name, 40)), `session ${shortSession(sessionId)}`];
}

export function shortSession(sessionId: string): string {
  return safeLine(sessionId.slice(0, 8), 16);
}

export function noticeBlocks(notice: Notice): Block[] {
  const { model, product } = titlesOf(notice.origin.agent);
  const heading = (text: string): Block => ({ kind: 'text', text, strong: true });
  switch (notice.kind) {
    case 'call': {
      const lead = { allow: 'Allowed', deny: 'Denied', 'ask-remote': 'Asked', pass: `Left to ${product}` }[
        notice.verdict
      ];
      return [
        { kind: 'name', lead, text: safeLine(notice.summary, 280) },
        { kind: 'text', text: safeLine(notice.reason.trim().replace(/\s*\n\s*/g, ' '), 160) },
      ];
    }
    case 'summary':
      return [];
    case 'start':
      return [heading(`${model} has started`)];
    case 'died':
      return [
        heading(`${product} has gone`),
        { kind: 'text', text: 'It crashed, was killed or lost its terminal. Resume the session at the machine.' },
      ];
    case 'stuck':
      return [
        heading(`${model} waits at a dialog that afk cannot answer`),
        { kind: 'text', text: 'Nothing goes on until someone answers it at the terminal.' },
      ];
    case 'stop':
      return [heading(`${model} has finished`), ...quoted(notice.message)];
    case 'failure':
      return [heading(`${model} stopped on an error: \`${safeLine(notice.error, 100)}\``), ...quoted(notice.message)];
  }
}

function quoted(message = ''): Block[] {
  const text = visible(message.replaceAll('\r\n', '\n')).trim();
  return text ? [{ kind: 'quote', text }] : [];
}

function faceOf(request: Request, progress: CardProgress): Face {
  const { subagent, agent } = request.origin;
  const { model } = titlesOf(agent);
  const who = subagent ? `Subagent ${safeLine(subagent, 30)}` : model;
  const verdicts = [
    { label: 'Approve', action: 'approve' },
    { label: 'Deny', action: 'deny' },
  ];
  // A dialog that is on screen has the question already.
  const handBack = request.terminal === 'later' ? [{ label: `Ask ${model} UI`, action: 'hand-back' }] : [];
  switch (request.kind) {
    case 'call': {
      const title = `${who} wants to ${safeLine(request.preview.verb, 90)}`;
      if (progress.choosingRule) return { title, ...ruleChoice(request) };
      const further = [
        ...(offeredRules(request).length > 0 ? [{ label: 'Allow All', action: 'rules' }] : []),
        ...handBack,
      ];
      return { title, body: callBlocks(request), buttons: [verdicts, further] };
    }
    case 'plan': {
      const withEdits = { label: 'Approve and accept edits', action: 'approve-edits' };
      return { title: `${who} has a plan`, body: quoted(request.plan), buttons: [verdicts, [withEdits], handBack] };
    }
    case 'question': {
      const { body, buttons } = currentQuestion(request, progress);
      const asked = request.state.kind === 'ended' ? questionsAndAnswers(request) : body;
      return { title: `${who} has a question`, body: asked, buttons: [...buttons, handBack] };
    }
    case 'follow-up': {
      const isNew = request.after === 'start';
      const buttons = [
        { label: 'Continue', action: isNew ? 'hand-back' : 'continue' },
        ...(isNew ? [] : [{ label: 'Finish', action: 'hand-back' }]),
      ];
      return {
        title: request.error
          ? `${who} stopped on an error: ${safeLine(request.error, 60)}`
          : `${who} has ${isNew ? 'started' : 'finished'}`,
        body: quoted(request.message),
        buttons: [buttons],
      };
    }
  }
}

function callBlocks({ preview, facts = [], asks, origin: { cwd, root } }: RequestOf<'call'>): Block[] {
  const { targets, body, fields } = preview;
  const blocks: (Block | false | undefined)[] = [
    ...facts.map((fact): Block => ({ kind: 'text', text: visible(fact) })),
    targets.length > 0 && { kind: 'name', text: visible(targets.join('\n')) },
    body && { kind: 'code', text: visible(body.text), language: body.language },
    fields.length > 0 && { kind: 'fields', rows: fields.map(visible) },
    cwd !== root && { kind: 'name', lead: 'in', text: safeLine(within(root, cwd)) },
    asks.length > 0 && {
      kind: 'list',
      heading: 'Why it asks',
      noun: 'part',
      items: weightiest(asks).map((ask) => askItem(ask, root)),
    },
  ];
  return blocks.filter((block) => block !== false && block !== undefined);
}

function within(root: string, path: string): string {
  const inner = isAbsolute(path) ? relative(root, path) : path;
  return inner.startsWith('..') || isAbsolute(inner) ? path : inner;
}

/** One ask for each part. Those that a rule raised come first, so a crowd of unmatched parts cannot bury them. */
function weightiest(asks: Ask[]): Ask[] {
  const weight = ({ rule }: Ask): number => (rule ? (rule.preset ? 1 : 2) : 0);
  const byPart = new Map<string, Ask>();
  for (const ask of asks.toSorted((a, b) => weight(b) - weight(a)))
    if (!byPart.has(ask.part)) byPart.set(ask.part, ask);
  return [...byPart.values()];
}

function askItem({ part, reason, rule }: Ask, root: string): ListItem {
  const file = rule && (isAbsolute(rule.file) ? `${within(root, rule.file)}:${rule.line}` : rule.file);
  return { code: visible(part), text: visible(reason), note: rule && safeLine(`rule ${rule.id}, ${file}`) };
}

function termsOf({ approvers, approverNames, learning }: RequestOf<'call'>): Block[] {
  const whoMay = approvers?.length
    ? `Only these users can approve: ${safeLine(listApprovers(approvers, approverNames), 200)}`
    : approvers && 'Nobody can approve: the rules have no approver in common.';
  const noRule = 'refused' in learning && `No Allow All: ${safeLine(learning.refused.trim(), 200)}`;
  return [whoMay, noRule].flatMap((text) => (text ? { kind: 'text', text } : []));
}

function ruleChoice(request: RequestOf<'call'>): Omit<Face, 'title'> {
  const { rules, question, choices } = ruleMenu(request);
  return {
    body: [
      { kind: 'name', text: safeLine(request.summary, 150) },
      ...rules.flatMap(({ heading, yaml }): Block[] => [
        { kind: 'text', text: safeLine(heading, 120), strong: true },
        { kind: 'code', text: yaml, language: 'yaml' },
      ]),
      { kind: 'text', text: question },
    ],
    buttons: [...choices, [{ label: 'Back', action: 'back' }]],
  };
}

function replyChoice(reply: string): Pick<Card, 'footer' | 'buttons'> {
  return {
    footer: [{ kind: 'text', text: `You wrote: ${safeLine(reply, 400)}`, strong: true }],
    buttons: [
      [{ label: 'Approve, and pass that on', action: 'approve-reply' }],
      [{ label: 'Deny, and pass that on', action: 'deny-reply' }],
    ],
  };
}

function currentQuestion(
  { questions }: RequestOf<'question'>,
  { chosen = [], ticked = [] }: CardProgress,
): Omit<Face, 'title'> {
  const at = chosen.length;
  const { question = '', header, options = [], multiSelect } = questions[at] ?? {};
  const shown = options.slice(0, MOST_OPTIONS);
  const heading = [questions.length > 1 && `Question ${at + 1} of ${questions.length}`, header && safeLine(header, 40)];
  const buttons = shown.map(({ label }, index) => {
    const name = safeLine(label, 60).trim() || `Option ${index + 1}`;
    const isTicked = ticked.includes(index);
    return [{ label: isTicked ? `✓ ${name}` : name, action: `${isTicked ? 'drop' : 'pick'} ${at} ${index}` }];
  });
  const items = shown.map(({ label, description }) => ({
    text: `• ${safeLine([label, description].filter(Boolean).join(': '))}`,
  }));
  return {
    body: [
      { kind: 'text', text: heading.filter(Boolean).join(' · '), strong: true },
      { kind: 'text', text: visible(question) },
      { kind: 'list', noun: 'option', items },
      { kind: 'text', text: `${multiSelect ? 'Tick any and tap Done' : 'Tap one'}, or reply with your own answer.` },
    ],
    buttons: multiSelect ? [...buttons, [{ label: 'Done', action: `done ${at}` }]] : buttons,
  };
}

/** Every question, with its answer if it got one. */
function questionsAndAnswers(request: RequestOf<'question'>): Block[] {
  const outcome = outcomeOf(request);
  const chosen = outcome?.kind === 'answered' && outcome.answer.kind === 'choices' ? outcome.answer.chosen : [];
  const items = request.questions.flatMap(({ question, options }, index) => {
    const { picked = [], text } = chosen[index] ?? {};
    const answer = [...picked.map((place) => options[place]?.label), text].filter(Boolean).join(', ');
    return [{ text: safeLine(question, 220) }, ...(answer ? [{ text: `→ ${safeLine(answer, 200)}` }] : [])];
  });
  return [{ kind: 'list', noun: 'line', items }];
}

function endingOf(
  request: Request,
  state: Extract<Request['state'], { kind: 'ended' }>,
): Pick<Card, 'footer' | 'buttons'> {
  const { outcome, ruleId, undoneBy } = state;
  const footer: Block[] = [{ kind: 'text', text: describeOutcome(request, outcome), strong: true }];
  if (isUnconfirmedDenial(request)) {
    footer.push({ kind: 'text', text: 'Unless the keyboard said yes first. The card will show which.' });
  }
  if (outcome.kind === 'answered' && outcome.learned) {
    footer.push({ kind: 'code', text: visible(outcome.learned).trimEnd(), language: 'yaml' });
  }
  if (undoneBy) footer.push({ kind: 'text', text: `Rule removed by ${safeLine(undoneBy, 40)}`, strong: true });
  const buttons = ruleId ? [[{ label: 'Undo', action: 'undo' }]] : [];
  if (state.session === 'resumed') footer.push({ kind: 'text', text: 'The session was resumed.' });
  if (state.session === 'ended') {
    footer.push({ kind: 'text', text: howToResume(request.origin) });
    if (canResume(request.origin)) buttons.push([{ label: 'Resume the session', action: 'resume' }]);
  }
  return { footer, buttons };
}
