import { basename } from 'node:path';
import type { InlineKeyboardButton } from 'grammy/types';
import { cardOf, shortSession } from '../../approval/card/card.ts';
import { done, type Feedback, refusal } from '../../approval/card/responses.ts';
import { safeLine } from '../../approval/card/wording.ts';
import { workRows } from '../../approval/card/work-rows.ts';
import type { Request } from '../../approval/request.ts';
import type { SessionWork } from '../../state/audit/work.ts';
import { formatDuration } from '../../text/duration.ts';
import { cut, plural, visible } from '../../text/visible.ts';
import { type Bot, mayAnswer, notPermitted, personOf, type Tap } from './answers.ts';
import { escapeHtml, withoutMarkup } from './api/html.ts';
import { type Content, placeOf } from './api/outbox.ts';
import { buttonData, buttonsOn, line, lines, paragraphs, QUEUE_ACTION, sourceLine } from './markup.ts';

// `/pending` and `/summary`: all that waits in one message, with buttons for each request and for all of them.

/** How far back a summary looks, unless told. */
export const SUMMARY_SPAN = 24 * 3_600_000;
const MOST_QUEUED = 12;
const MOST_SESSIONS = 8;
const SUMMARY_ROOM = 1700;
const QUEUE_HEADING = 'Waiting for you';
const EXPIRED = done('This request has expired.');

/** A row shows only the start of a call, so it can approve only one whose whole card is in the chat. */
function takesVerdict({ kind, delivery }: Request): boolean {
  return (kind === 'call' || kind === 'plan') && delivery !== undefined;
}

function subjectOf(request: Request): string {
  switch (request.kind) {
    case 'call':
      return `<code>${escapeHtml(cut(safeLine(request.summary), 110))}</code>`;
    case 'question':
      return `A question: ${line(request.questions[0]?.question ?? '', 90)}`;
    case 'plan':
      return `A plan: ${line(request.plan.trim().split('\n', 1)[0] ?? '', 90)}`;
    case 'follow-up':
      return 'Ready for an instruction';
  }
}

export function pendingContent({ inbox }: Bot): Content {
  // A session that only waits for more work is the least pressing.
  const waiting = inbox.waiting().sort((a, b) => Number(a.kind === 'follow-up') - Number(b.kind === 'follow-up'));
  if (waiting.length === 0) return { html: 'Nothing is waiting.' };
  const shown = waiting.slice(0, MOST_QUEUED);
  const button = (text: string, action: string, id: string): InlineKeyboardButton => ({
    text,
    callback_data: buttonData(id, QUEUE_ACTION + action),
  });
  const rows = shown.map((request, index) => {
    const { origin, createdAt, state } = request;
    const roughAge = formatDuration(Math.max(1000, Date.now() - createdAt)).split(' ', 2);
    const age = `${state.kind === 'parked' ? 'parked, ' : ''}${roughAge.join(' ')} ago`;
    return lines(
      `${index + 1}. ${line(basename(origin.root), 20)} · ${escapeHtml(shortSession(origin.sessionId))} · ${age}`,
      subjectOf(request),
    );
  });
  const buttons = shown.map((request, index) => [
    ...(takesVerdict(request)
      ? [button(`Approve ${index + 1}`, 'approve', request.id), button(`Deny ${index + 1}`, 'deny', request.id)]
      : []),
    button(`Show ${index + 1}`, 'show', request.id),
  ]);
  const count = shown.filter(takesVerdict).length;
  if (count > 1)
    buttons.push([button(`Approve all ${count}`, 'approve', 'all'), button(`Deny all ${count}`, 'deny', 'all')]);
  const more =
    waiting.length > shown.length && `And ${waiting.length - shown.length} more, which follow once these are answered.`;
  return { html: lines(`<b>${QUEUE_HEADING}</b>`, ...rows, more), buttons };
}

function workHtml(work: SessionWork, home: string): string {
  // What is parked stands in the queue below.
  const rows = workRows({ ...work, parked: [] }, home, { most: 4, width: 50 }).map(({ label, items, more }) =>
    escapeHtml(`${label}: ${items.join(', ')}${more > 0 ? `, and ${more} more` : ''}`),
  );
  return lines(
    `${sourceLine([safeLine(basename(work.project), 40), `session ${shortSession(work.session)}`])} · ${plural(work.calls, 'call')}`,
    ...rows,
    work.lastMessage && `<blockquote>${escapeHtml(cut(visible(work.lastMessage.trim()), 350))}</blockquote>`,
  );
}

/** What the sessions did since a time, and then the queue. */
export async function summaryContent(bot: Bot, since: number): Promise<Content> {
  const all = await bot.inbox.work(since);
  const shown = all.slice(0, MOST_SESSIONS).map((work) => workHtml(work, bot.home));
  while (withoutMarkup(shown.join()).length > SUMMARY_ROOM) shown.pop();
  const more =
    all.length > shown.length &&
    `And ${plural(all.length - shown.length, 'more session')}: see <code>afk log --summary</code>.`;
  const { html, buttons } = pendingContent(bot);
  const nothing = all.length === 0 && `No calls in the last ${formatDuration(Date.now() - since)}.`;
  return { html: paragraphs(...shown, more, nothing, html), buttons };
}

/** "All" means the requests that the tapped message offers to answer, and never one that has arrived since. */
function idsOffered({ message, action }: Tap): string[] {
  return buttonsOn(message).flatMap((each) => (each.action === action && each.id !== 'all' ? each.id : []));
}

export async function tapQueue(bot: Bot, tap: Tap): Promise<Feedback> {
  const { inbox, outbox, cards } = bot;
  const { id, action, from, message } = tap;
  const verb = action.slice(QUEUE_ACTION.length);
  const ids = id === 'all' ? idsOffered(tap) : [id];
  const permitted = inbox.requests().filter((request) => ids.includes(request.id) && mayAnswer(bot, from, request));
  if (permitted.length === 0 && !mayAnswer(bot, from)) return notPermitted(from);
  if (verb !== 'approve' && verb !== 'deny') {
    for (const request of permitted) cards.show(cardOf(request), AbortSignal.timeout(60_000)).catch(() => {});
    return permitted.length > 0 ? done() : EXPIRED;
  }
  const feedback = await Promise.all(permitted.map((request) => inbox.press(request, verb, personOf(from))));

  // What stood above the queue stays, as plain text.
  const before = ('text' in message && message.text) || '';
  const above = escapeHtml(before.slice(0, Math.max(0, before.lastIndexOf(`\n${QUEUE_HEADING}\n`))).trim());
  const { html, buttons } = pendingContent(bot);
  void outbox.edit(placeOf(message), { html: paragraphs(above, html), buttons }, 'approval');

  if (id !== 'all') return feedback[0] ?? EXPIRED;
  const refused = feedback.filter(({ isRefusal }) => isRefusal);
  const answered = `${verb === 'approve' ? 'Approved' : 'Denied'} ${feedback.length - refused.length} of ${ids.length}.`;
  return refused[0] ? refusal(`${answered} ${refused[0].text}`) : done(answered);
}
