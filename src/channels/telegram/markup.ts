import { basename } from 'node:path';
import type { Origin } from '../../approval/request.ts';
import { redact } from '../../secrets/redact.ts';
import { visible, visibleLine } from '../../text/visible.ts';

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export function escapeHtml(text: string): string {
  return text.replace(/[&<>]/g, (character) => ESCAPES[character] ?? character);
}

export function withoutMarkup(html: string): string {
  return html
    .replace(/<[^>]*>/g, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}

/** Users' text as it may leave the machine: no secrets, and nothing that Telegram would drop or reorder. */
export function safe(text: string): string {
  return visible(redact(text));
}

/** Users' text on one line, for where there is no markup. */
export function plainLine(text: string, width: number): string {
  // Redacted before it is cut to width, so that a cut cannot leave half of a secret unrecognised.
  return visibleLine(redact(text.slice(0, width + 2000)), width);
}

export function line(text: string, width: number): string {
  return escapeHtml(plainLine(text, width));
}

/** A sentence or paragraph on one line. Its first few quoted spans become code, where nothing is tappable. */
export function prose(text: string, width: number): string {
  let spans = 0;
  const flowed = text
    .slice(0, width + 2000)
    .trim()
    .replace(/\s*\n\s*/g, ' ');
  return line(flowed, width).replace(/`([^`]+)`/g, (span, inner) => (spans++ < 3 ? `<code>${inner}</code>` : span));
}

/** `text` must be `safe` already. */
export function block(text: string, language = ''): string {
  const escaped = escapeHtml(text);
  return language ? `<pre><code class="language-${language}">${escaped}</code></pre>` : `<pre>${escaped}</pre>`;
}

export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Keeps both ends, since the last words of a command matter as much as the first. */
export function cut(text: string, width: number): string {
  if (text.length <= width) return text;
  const room = Math.max(0, width - 32);
  const head = text.slice(0, Math.ceil(room * 0.6)).replace(/[\ud800-\udbff]$/, '');
  const tail = text.slice(text.length - Math.floor(room * 0.4)).replace(/^[\udc00-\udfff]/, '');
  return `${head} [… ${text.length - head.length - tail.length} characters cut …] ${tail}`;
}

/** Cuts the longest texts until all fit in `room` together, so that a long one cannot crowd out a short one. */
export function fit(texts: string[], room: number): string[] {
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  let left = room;
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return texts.map((text) => cut(text, share));
    left -= length;
  }
  return texts;
}

/** `14:02` by this machine's clock, with the date if that is not the day of `today`. */
export function clock(time: number, today: number = time): string {
  const date = new Date(time);
  const hour = date.toTimeString().slice(0, 5);
  return date.toDateString() === new Date(today).toDateString() ? hour : `${date.toDateString().slice(4, 10)} ${hour}`;
}

export function shortSession(sessionId: string): string {
  return plainLine(sessionId.slice(0, 8), 16);
}

/** `shop · main · session 1a2b3c4d`: the first line of every message about a session. */
export function originLine({ root, branch, sessionId }: Origin): string {
  const names = [`<b>${line(basename(root) || root, 40)}</b>`, branch && line(branch, 40)];
  return [...names.filter(Boolean), `session ${escapeHtml(shortSession(sessionId))}`].join(' · ');
}

/** The short session id in a message that starts with an `originLine`. */
export function sessionNamedIn(text: string): string | undefined {
  return /^.* · session (\S+)/.exec(text)?.[1];
}
