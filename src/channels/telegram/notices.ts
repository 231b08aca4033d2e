import { sourceOf } from '../../approval/card/card.ts';
import { noticeBlocks } from '../../approval/card/notice.ts';
import type { Notice } from '../../approval/request.ts';
import { clock } from '../../text/duration.ts';
import { plural } from '../../text/visible.ts';
import type { Outbox } from './api/outbox.ts';
import { blocksHtml, paragraphs, sourceLine } from './markup.ts';
import type { BotSettings } from './settings.ts';
import type { Topics } from './topics.ts';

const MOST_WAITING = 100;
/** Calls of one session that wait together share a message. */
const MOST_TOGETHER = 8;
const NOTICE_ROOM = 3400;

type Waiting = Pick<Notice, 'kind' | 'origin'> & { html: string; at: number };

/** Sends notices one message at a time. A backlog is merged, and past a limit its oldest calls are dropped. */
export function noticeSender(outbox: Outbox, topics: Topics, settings: BotSettings): (notice: Notice) => void {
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
      const html = paragraphs(
        `${sourceLine(settings.source(sourceOf(origin)))} · ${clock(at)}`,
        ...batch.map((one) => one.html),
        skipped,
      );
      const delivery = { silent: kind === 'start', patience: 600_000, ...(await topics.of(origin.root)) };
      await outbox.send({ html }, { priority: 'notice', ...delivery }).catch(() => {});
    }
    isSending = false;
  }

  return (notice) => {
    const html = blocksHtml(noticeBlocks(notice), NOTICE_ROOM).html;
    waiting.push({ kind: notice.kind, origin: notice.origin, html, at: Date.now() });
    if (waiting.length > MOST_WAITING) {
      const oldestCall = waiting.findIndex(({ kind }) => kind === 'call');
      waiting.splice(Math.max(0, oldestCall), 1);
      dropped++;
    }
    if (!isSending) void sendAll();
  };
}
