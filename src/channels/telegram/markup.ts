import type { MaybeInaccessibleMessage, Message } from 'grammy/types';
import type { Block, ListItem } from '../../approval/card/blocks.ts';
import { AT_TIMEOUT, type Card } from '../../approval/card/card.ts';
import { safeLine } from '../../approval/card/wording.ts';
import { clock, formatDuration } from '../../text/duration.ts';
import { cut, flowed, plural } from '../../text/visible.ts';
import { escapeHtml } from './api/html.ts';
import { markdownHtml } from './api/markdown.ts';
import type { Attachment, Content } from './api/outbox.ts';

// A message holds 4,096 characters. What the body and the footer leave is for the heading and the fixed words.
const BODY_ROOM = 2500;
const FOOTER_ROOM = 700;
/** Telegram drops the formatting past a hundred entities. */
const MOST_ITEMS = { plain: 20, marked: 12 };
const MOST_FIELDS = 15;
const MOST_CODE_SPANS = 3;

const BUTTON_STYLES: Record<string, 'success' | 'danger'> = { approve: 'success', deny: 'danger' };

export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Untrusted text as one line of HTML, redacted. */
export function line(text: string, width: number): string {
  return escapeHtml(safeLine(text, width));
}

/** Text as HTML. Its first few spans in backticks become code, in which Telegram makes no links or commands. */
export function prose(text: string): string {
  let spans = 0;
  return escapeHtml(flowed(text)).replace(/`([^`]+)`/g, (span, inner) =>
    spans++ < MOST_CODE_SPANS ? `<code>${inner}</code>` : span,
  );
}

export function codeBlock(text: string, language = ''): string {
  const escaped = escapeHtml(text);
  return language ? `<pre><code class="language-${language}">${escaped}</code></pre>` : `<pre>${escaped}</pre>`;
}

/** `shop · main · session 1a2b3c4d`: the first line of every message about a session. */
export function sourceLine([project = '', ...others]: string[]): string {
  return [`<b>${escapeHtml(project)}</b>`, ...others.map(escapeHtml)].join(' · ');
}

/** The short session id in a message that starts with a `sourceLine`. */
export function sessionNamedIn(message: Message | undefined): string | undefined {
  return /^.* · session (\S+?)\.?(?!\S)/.exec(message?.text ?? message?.caption ?? '')?.[1];
}

/** A button's data names its request, so that a tap needs nothing else to be understood. */
export function buttonData(id: string, action: string): string {
  const [verb, ...rest] = action.split(' ');
  return [verb, id, ...rest].join(' ');
}

export function readButtonData(data: string): { id: string; action: string } {
  const [verb = '', id = '', ...rest] = data.split(' ');
  return { id, action: [verb, ...rest].join(' ') };
}

/** The data of each button under one of the bot's messages. */
export function buttonsOn(message: MaybeInaccessibleMessage): { id: string; action: string }[] {
  const buttons = ('reply_markup' in message && message.reply_markup?.inline_keyboard.flat()) || [];
  return buttons.flatMap((button) => ('callback_data' in button ? readButtonData(button.callback_data) : []));
}

/** The actions of a queue's buttons start with this. */
export const QUEUE_ACTION = 'queue-';

export function isQueueAction(action: string): boolean {
  return action.startsWith(QUEUE_ACTION);
}

/** The width to which the longest texts have to be cut so that all fit together. A long one cannot crowd out a short one. */
function widthToFit(texts: string[], room: number): number {
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  let left = room;
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Number.POSITIVE_INFINITY;
}

function shownItems({ items }: Extract<Block, { kind: 'list' }>): ListItem[] {
  return items.slice(0, MOST_ITEMS[items.some(({ code, note }) => code || note) ? 'marked' : 'plain']);
}

/** The texts of a block that a message shows, and how many rows it leaves out. */
function shownOf(block: Block): { texts: string[]; leftOut: number } {
  if (block.kind === 'fields') {
    return { texts: block.rows.slice(0, MOST_FIELDS), leftOut: Math.max(0, block.rows.length - MOST_FIELDS) };
  }
  if (block.kind !== 'list') return { texts: [block.text], leftOut: 0 };
  const items = shownItems(block);
  return {
    texts: items.flatMap(({ code = '', text, note = '' }) => [code, text, note]),
    leftOut: block.items.length - items.length,
  };
}

function blockHtml(block: Block, width: number): string {
  const code = (text: string): string => `<code>${escapeHtml(cut(text, width))}</code>`;
  const { texts, leftOut } = shownOf(block);
  switch (block.kind) {
    case 'text':
      return block.strong && block.text ? `<b>${prose(cut(block.text, width))}</b>` : prose(cut(block.text, width));
    case 'name':
      return (block.lead ? `${escapeHtml(block.lead)} ` : '') + code(block.text);
    case 'code':
      return codeBlock(cut(block.text, width), block.language);
    case 'quote':
      return `<blockquote>${markdownHtml(cut(block.text, width))}</blockquote>`;
    case 'fields':
      return lines(
        codeBlock(texts.map((row) => cut(row, width)).join('\n')),
        leftOut > 0 && `<b>And ${plural(leftOut, 'more field')}.</b>`,
      );
    case 'list': {
      const items = shownItems(block).map(({ code: part, text, note }) =>
        lines(part && code(part), prose(cut(text, width)) + (note ? ` <i>(${escapeHtml(cut(note, width))})</i>` : '')),
      );
      const more = leftOut > 0 && `<b>And ${plural(leftOut, `more ${block.noun}`)}.</b>`;
      return lines(block.heading && `\n<b>${escapeHtml(block.heading)}</b>`, ...items, more);
    }
  }
}

export function blocksHtml(blocks: Block[], room: number): { html: string; isCut: boolean } {
  const shown = blocks.map(shownOf);
  const width = widthToFit(
    shown.flatMap(({ texts }) => texts),
    room,
  );
  return {
    html: lines(...blocks.map((block) => blockHtml(block, width))),
    isCut: Number.isFinite(width) || shown.some(({ leftOut }) => leftOut > 0),
  };
}

function wholeText(block: Block): string {
  if (block.kind === 'fields') return block.rows.join('\n');
  if (block.kind === 'name') return [block.lead, block.text].filter(Boolean).join(' ');
  if (block.kind !== 'list') return block.text;
  return lines(
    block.heading && `${block.heading}:`,
    ...block.items.map(({ code, text, note }) => lines(code, text, note)),
  );
}

function attachmentName({ id, body }: Card): string {
  const isDiff = body.some((block) => block.kind === 'code' && block.language === 'diff');
  return `${id}.${isDiff ? 'diff' : body.some(({ kind }) => kind === 'quote') ? 'md' : 'txt'}`;
}

/** The whole of what a card asks, if its message cannot hold it. */
export function attachmentOf(card: Card): Attachment | undefined {
  if (!blocksHtml(card.body, BODY_ROOM).isCut) return undefined;
  return { name: attachmentName(card), paragraphs: card.body.map(wholeText).filter(Boolean) };
}

function timeoutLine({ id, time, timeout }: Card): string | undefined {
  if (!timeout) return undefined;
  const { action, from, at } = timeout;
  const countdown = `<tg-time unix="${Math.floor(at / 1000)}" format="r">in ${formatDuration(at - from)}</tg-time>`;
  const when = `${clock(at, time)} (${countdown})`;
  if (!action) return `Reply with an instruction by ${when}.`;
  const result = action === 'allow' ? `<b>${AT_TIMEOUT[action]}</b>` : AT_TIMEOUT[action];
  return `${result} at ${when} if nobody answers. Request <code>${escapeHtml(id)}</code>`;
}

export function cardContent(card: Card): Content {
  const body = blocksHtml(card.body, BODY_ROOM);
  const html = paragraphs(
    lines(`${sourceLine(card.source)} · ${clock(card.time)}`, card.task && `<i>Task:</i> ${prose(card.task)}`),
    lines(`<b>${escapeHtml(card.title)}</b>`, body.html),
    body.isCut && `<b>Cut to fit.</b> The whole text is in <code>${attachmentName(card)}</code>, above.`,
    lines(blocksHtml(card.footer, FOOTER_ROOM).html, timeoutLine(card)),
  );
  const buttons = card.buttons.map((row) =>
    row.map(({ label, action }) => ({
      text: label,
      callback_data: buttonData(card.id, action),
      style: BUTTON_STYLES[action],
    })),
  );
  return { html, buttons };
}
