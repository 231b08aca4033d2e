import { sourceOf } from '../../approval/card/card.ts';
import { safeLine } from '../../approval/card/wording.ts';
import type { SessionSummary, SteeringCommand } from '../../approval/steering.ts';
import type { Person } from '../../core/person.ts';
import { type Mode, settingFor } from '../../state/modes.ts';
import { clock, endOfPeriod, formatDuration, PERIOD_HELP, parseDuration } from '../../text/duration.ts';
import { plural } from '../../text/visible.ts';
import type { Bot } from './answers.ts';
import type { Content } from './api/outbox.ts';
import { codeBlock, line, lines, paragraphs, sourceLine } from './markup.ts';
import { pendingContent, SUMMARY_SPAN, summaryContent } from './queue.ts';
import { undoList } from './undo.ts';

/** What follows a command's name, who sent it, and the short id of the session whose message it replies to. */
interface CommandUse {
  argument: string;
  by: Person;
  session?: string;
}

interface BotCommand {
  description: string;
  /** Gives the answer as HTML, or with buttons. */
  run(bot: Bot, use: CommandUse): string | Content | Promise<string | Content>;
}

const MOST_LISTED = 12;
const MEANINGS: Record<Mode, string> = {
  on: 'requests come here',
  off: 'requests stay in the terminal',
  readonly: 'requests stay in the terminal, and notices come here',
};

function status({ home, inbox }: Bot): string {
  const [mode, until] = [inbox.mode(), settingFor(home)?.until];
  const sessions = inbox.sessions();
  const apart = sessions.filter((session) => session.mode !== mode).length;
  return lines(
    `afk is <b>${mode}</b>${until ? ` until ${clock(until, Date.now())}` : ''}: ${MEANINGS[mode]}.`,
    `${plural(sessions.length, 'session')}, ${plural(inbox.waiting().length, 'request')} waiting.`,
    apart > 0 && `${plural(apart, 'session')} in another mode: see /sessions.`,
  );
}

/** A paragraph for each session, with its remark. */
function sessionList(rows: [session: SessionSummary, remark: string][]): string {
  return paragraphs(
    // A reply goes to the session on a message's first line, so a list must not start with one.
    rows.length > 1 && `${rows.length} sessions:`,
    ...rows.slice(0, MOST_LISTED).map(([{ origin }, remark]) => lines(sourceLine(sourceOf(origin)), remark)),
    rows.length > MOST_LISTED && `And ${rows.length - MOST_LISTED} more.`,
  );
}

function listSessions({ inbox }: Bot): string {
  const stateOf = ({ activity, mode, lastSeen }: SessionSummary): string =>
    `${activity}, afk ${mode}, last seen ${formatDuration(Math.max(1000, Date.now() - lastSeen))} ago`;
  return sessionList(inbox.sessions().map((each) => [each, stateOf(each)])) || 'No session has been seen yet.';
}

/** Acts on the session that is named by its id or project, or replied to. With neither, it acts on all. */
function steering(command: SteeringCommand): BotCommand['run'] {
  return async ({ inbox }, { argument, by, session }) => {
    const wanted = (argument.trim() || session || '').toLowerCase();
    const isWanted = ({ origin }: SessionSummary): boolean =>
      origin.sessionId.toLowerCase().startsWith(wanted) || sourceOf(origin)[0]?.toLowerCase() === wanted;
    const rows: [SessionSummary, string][] = [];
    for (const each of inbox.sessions().filter(isWanted)) rows.push([each, await inbox.steer(each, command, by)]);
    if (rows.length > 0) return sessionList(rows);
    return wanted
      ? `No running session is called <code>${line(wanted, 40)}</code>. See /sessions.`
      : 'No session is running.';
  };
}

function switchTo(mode: Mode): BotCommand {
  return {
    description: `From now on ${MEANINGS[mode]}${mode === 'on' ? ', or for a time: /on 8h' : ''}`,
    async run(bot, { argument }) {
      const period = mode === 'on' ? argument.replace(/^(?:--)?for\s+/i, '') : '';
      const until = endOfPeriod(period);
      if (period && !until) return `Nothing was changed: ${PERIOD_HELP}.`;
      await bot.inbox.setMode(mode, until);
      return status(bot);
    },
  };
}

async function recentLog({ inbox }: Bot, { argument }: CommandUse): Promise<string> {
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
      run: (bot, { argument }) => summaryContent(bot, Date.now() - (parseDuration(argument) || SUMMARY_SPAN)),
    },
    sessions: { description: 'The sessions and their modes', run: listSessions },
    pause: { description: 'Make the next calls wait', run: steering('pause') },
    resume: { description: 'Let paused calls go on', run: steering('resume') },
    stop: { description: 'End the turn at its next call', run: steering('stop') },
    on: switchTo('on'),
    off: switchTo('off'),
    readonly: switchTo('readonly'),
    log: { description: 'The latest verdicts', run: recentLog },
    undo: { description: 'Restore files that a call destroyed', run: undoList },
    help: { description: 'How to answer', run: help },
  }),
);
