import type { Mode, Switchboard } from '../../approval/channel.ts';
import type { Request } from '../../approval/request.ts';
import { formatDuration } from '../../text/duration.ts';
import { plural } from '../../text/visible.ts';
import { summaryOf } from './call-preview.ts';
import { block, escapeHtml, lines, originLine, paragraphs, plainLine } from './markup.ts';

interface BotCommand {
  description: string;
  /** Gives the answer as HTML. */
  run(switchboard: Switchboard, argument: string): string | Promise<string>;
}

const MOST_LISTED = 12;
const MEANINGS: Record<Mode, string> = {
  on: 'requests come here',
  off: 'requests stay in the terminal',
  readonly: 'requests stay in the terminal, and notices come here',
};

function waitingIn(switchboard: Switchboard): Request[] {
  return switchboard.requests().flatMap(({ request, outcome }) => (outcome ? [] : request));
}

function ago(time: number): string {
  return `${formatDuration(Math.max(1000, Date.now() - time))} ago`;
}

function list<Item>(items: Item[], none: string, render: (item: Item) => string): string {
  const more = items.length > MOST_LISTED && `And ${items.length - MOST_LISTED} more.`;
  return paragraphs(...items.slice(0, MOST_LISTED).map(render), more) || none;
}

function status(switchboard: Switchboard): string {
  const mode = switchboard.mode();
  const sessions = switchboard.sessions();
  const apart = sessions.filter((session) => session.mode !== mode).length;
  return lines(
    `afk is <b>${mode}</b>: ${MEANINGS[mode]}.`,
    `${plural(sessions.length, 'session')}, ${plural(waitingIn(switchboard).length, 'request')} waiting.`,
    apart > 0 && `${plural(apart, 'session')} in another mode: see /sessions.`,
  );
}

function switchTo(mode: Mode): BotCommand {
  return {
    description: `From now on ${MEANINGS[mode]}`,
    async run(switchboard) {
      await switchboard.setMode(mode);
      return status(switchboard);
    },
  };
}

function describe(request: Request): string {
  const what = { question: 'A question', plan: 'A plan', 'follow-up': 'Ready for an instruction' };
  const subject =
    request.kind === 'call' ? `<code>${escapeHtml(summaryOf(request.call, 150))}</code>` : what[request.kind];
  return lines(`${originLine(request.origin)} · ${ago(request.createdAt)}`, subject);
}

async function recentLog(switchboard: Switchboard, argument: string): Promise<string> {
  const count = Math.min(Math.max(Number.parseInt(argument, 10) || 10, 1), 30);
  const entries = (await switchboard.recentLog(count)).map((entry) => plainLine(entry, Math.floor(3900 / count)));
  return entries.length > 0 ? block(entries.join('\n')) : 'The log is empty.';
}

export function help(): string {
  return paragraphs(
    lines(
      'Tap a button, or reply to a card:',
      '<b>yes</b> or <b>y</b> approves, <b>no</b> or <b>n</b> denies, <b>all</b> allows such calls for the session.',
      'Any other reply denies it and tells Claude why.',
      'Reply to a finished session to give it more work.',
    ),
    lines(...Array.from(BOT_COMMANDS, ([name, { description }]) => `/${name} ${description}`)),
  );
}

export const BOT_COMMANDS: Map<string, BotCommand> = new Map(
  Object.entries<BotCommand>({
    status: { description: 'The mode, and how much waits', run: status },
    pending: {
      description: 'The requests that wait',
      run: (board) => list(waitingIn(board), 'Nothing is waiting.', describe),
    },
    sessions: {
      description: 'The sessions and their modes',
      run: (board) =>
        list(
          board.sessions().toSorted((a, b) => b.lastSeen - a.lastSeen),
          'No session has been seen yet.',
          ({ origin, mode, lastSeen }) => lines(originLine(origin), `${mode}, last seen ${ago(lastSeen)}`),
        ),
    },
    on: switchTo('on'),
    off: switchTo('off'),
    readonly: switchTo('readonly'),
    log: { description: 'The latest verdicts', run: recentLog },
    help: { description: 'How to answer', run: help },
  }),
);
