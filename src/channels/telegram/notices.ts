import type { Notice } from '../../approval/request.ts';
import { plural } from '../../text/visible.ts';
import type { Outbox } from './api/outbox.ts';
import { summaryOf } from './call-preview.ts';
import { clock, cut, escapeHtml, line, lines, originLine, paragraphs, prose, safe } from './markup.ts';
import type { Topics } from './topics.ts';

const MOST_WAITING = 100;
/** Calls of one session that wait together share a message. */
const MOST_TOGETHER = 8;
const VERDICTS = { allow: 'Allowed', deny: 'Denied', 'ask-remote': 'Asked', pass: 'Left to Claude Code' };

function quote(message: string | undefined): string | undefined {
  return message?.trim() && `<blockquote>${escapeHtml(cut(safe(message.trim()), 3400))}</blockquote>`;
}

function render(notice: Notice): string {
  switch (notice.kind) {
    case 'call': {
      const call = `<code>${escapeHtml(summaryOf(notice.call, 280))}</code>`;
      return lines(`<b>${VERDICTS[notice.verdict]}</b> ${call}`, prose(notice.reason, 160));
    }
    case 'start':
      return '<b>Claude has started</b>';
    case 'stop':
      return lines('<b>Claude has finished</b>', quote(notice.message));
    case 'failure':
      return lines(`<b>Claude stopped on an error:</b> <code>${line(notice.error, 100)}</code>`, quote(notice.message));
  }
}

type Waiting = Pick<Notice, 'kind' | 'origin'> & { html: string; at: number };

/** Sends notices one message at a time. A backlog is merged, and past a limit its oldest calls are dropped. */
export function noticeSender(outbox: Outbox, topics: Topics): (notice: Notice) => void {
  let waiting: Waiting[] = [];
  let dropped = 0;
  let isSending = false;

  async function sendAll(): Promise<void> {
    isSending = true;
    for (let first = waiting[0]; first; first = waiting[0]) {
      const { kind, origin, at } = first;
      const isAlike = (other: Waiting): boolean => other.kind === 'call' && other.origin.sessionId === origin.sessionId;
      const batch = kind === 'call' ? waiting.filter(isAlike).slice(0, MOST_TOGETHER) : [first];
      waiting = waiting.filter((other) => !batch.includes(other));
      const skipped = dropped > 0 && `<i>${plural(dropped, 'earlier notice')} not sent; see /log.</i>`;
      dropped = 0;
      const html = paragraphs(`${originLine(origin)} · ${clock(at)}`, ...batch.map((one) => one.html), skipped);
      const delivery = { silent: kind === 'start', patience: 600_000, ...(await topics.of(origin.root)) };
      await outbox.send({ html }, { priority: 'notice', ...delivery }).catch(() => {});
    }
    isSending = false;
  }

  return (notice) => {
    waiting.push({ kind: notice.kind, origin: notice.origin, html: render(notice), at: Date.now() });
    if (waiting.length > MOST_WAITING) {
      waiting.splice(
        Math.max(
          0,
          waiting.findIndex(({ kind }) => kind === 'call'),
        ),
        1,
      );
      dropped++;
    }
    if (!isSending) void sendAll();
  };
}
