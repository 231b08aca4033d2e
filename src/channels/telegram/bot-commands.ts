import { sourceOf } from '../../approval/card/card.ts';
import { safeLine } from '../../approval/card/wording.ts';
import type { Inbox } from '../../approval/channel.ts';
import type { Request } from '../../approval/request.ts';
import type { Mode } from '../../state/modes.ts';
import { clock, endOfPeriod, formatDuration, PERIOD_HELP, parseDuration } from '../../text/duration.ts';
import { plural } from '../../text/visible.ts';
import type { Bot } from './answers.ts';
import type { Content } from './api/outbox.ts';
import { codeBlock, lines, paragraphs, sourceLine } from './markup.ts';
import { pendingContent, SUMMARY_SPAN, summaryContent } from './queue.ts';
import { type CommandSource, steeringCommand } from './steering-commands.ts';
import { undoList } from './undo.ts';

interface BotCommand {
  description: string;
  /** Gives the answer as HTML, or with buttons. */
  run(inbox: Inbox, argument: string, source: CommandSource, bot: Bot): string | Content | Promise<string | Content>;
}

const MOST_LISTED = 12;
const MEANINGS: Record<Mode, string> = {
  on: 'requests come here',
  off: 'requests stay in the terminal',
  readonly: 'requests stay in the terminal, and notices come here',
};

function waitingIn(inbox: Inbox): Request[] {
  return inbox.requests().filter(({ state }) => state.kind !== 'ended');
}

function ago(time: number): string {
  return `${formatDuration(Math.max(1000, Date.now() - time))} ago`;
}

function list<Item>(items: Item[], none: string, render: (item: Item) => string): string {
  const more = items.length > MOST_LISTED && `And ${items.length - MOST_LISTED} more.`;
  return paragraphs(...items.slice(0, MOST_LISTED).map(render), more) || none;
}

function status(inbox: Inbox): string {
  const [mode, until] = [inbox.mode(), inbox.modeEnds()];
  const sessions = inbox.sessions();
  const apart = sessions.filter((session) => session.mode !== mode).length;
  return lines(
    `afk is <b>${mode}</b>${until ? ` until ${clock(until, Date.now())}` : ''}: ${MEANINGS[mode]}.`,
    `${plural(sessions.length, 'session')}, ${plural(waitingIn(inbox).length, 'request')} waiting.`,
    apart > 0 && `${plural(apart, 'session')} in another mode: see /sessions.`,
  );
}

function listSessions(inbox: Inbox): string {
  const sessions = inbox.sessions();
  // A reply goes to the session on a message's first line, so a list must not start with one.
  return paragraphs(
    sessions.length > 1 && `${sessions.length} sessions:`,
    list(sessions, 'No session has been seen yet.', ({ origin, mode, activity, lastSeen }) =>
      lines(sourceLine(sourceOf(origin)), `${activity}, afk ${mode}, last seen ${ago(lastSeen)}`),
    ),
  );
}

function switchTo(mode: Mode): BotCommand {
  return {
    description: `From now on ${MEANINGS[mode]}${mode === 'on' ? ', or for a time: /on 8h' : ''}`,
    async run(inbox, argument) {
      const period = mode === 'on' ? argument.replace(/^(?:--)?for\s+/i, '') : '';
      const until = endOfPeriod(period);
      if (period && !until) return `Nothing was changed: ${PERIOD_HELP}.`;
      await inbox.setMode(mode, until);
      return status(inbox);
    },
  };
}

async function recentLog(inbox: Inbox, argument: string): Promise<string> {
  const count = Math.min(Math.max(Number.parseInt(argument, 10) || 10, 1), 30);
  const entries = (await inbox.recentLog(count)).map((entry) => safeLine(entry, Math.floor(3900 / count)));
  return entries.length > 0 ? codeBlock(entries.join('\n')) : 'The log is empty.';
}

export function help(): string {
  return paragraphs(
    lines(
      'Tap a button, or reply to a card:',
      '<b>yes</b>, <b>ok</b> or 👍 approves, <b>no</b> denies, <b>all</b> allows such calls for the session.',
      'Any other reply denies it and tells the agent why.',
      'Reply to any other message from a session to tell it something, whether it is idle or busy.',
      'Pause, resume and stop act on every session, unless you reply to one or add its id or project.',
    ),
    lines(...Array.from(BOT_COMMANDS, ([name, { description }]) => `/${name} ${description}`)),
  );
}

export const BOT_COMMANDS: Map<string, BotCommand> = new Map(
  Object.entries<BotCommand>({
    status: { description: 'The mode, and how much waits', run: status },
    pending: { description: 'All that waits, with buttons', run: pendingContent },
    summary: {
      description: 'What was done, and what waits',
      run: (_inbox, argument, _source, bot) =>
        summaryContent(bot, Date.now() - (parseDuration(argument) || SUMMARY_SPAN)),
    },
    sessions: {
      description: 'The sessions and their modes',
      run: listSessions,
    },
    pause: { description: 'Make the next calls wait', run: steeringCommand('pause') },
    resume: { description: 'Let paused calls go on', run: steeringCommand('resume') },
    stop: { description: 'End the turn at its next call', run: steeringCommand('stop') },
    on: switchTo('on'),
    off: switchTo('off'),
    readonly: switchTo('readonly'),
    log: { description: 'The latest verdicts', run: recentLog },
    undo: {
      description: 'Restore files that a call destroyed',
      run: (_inbox, _argument, _source, bot) => undoList(bot.home),
    },
    help: { description: 'How to answer', run: help },
  }),
);
