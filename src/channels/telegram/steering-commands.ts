import { sourceOf } from '../../approval/card/card.ts';
import type { Inbox, SteeringCommand } from '../../approval/channel.ts';
import type { Person } from '../../core/person.ts';
import { line, lines, paragraphs, sourceLine } from './markup.ts';

/** Who sent a command, and the short id of the session whose message it replies to. */
export interface CommandSource {
  by: Person;
  session?: string;
}

const MOST_LISTED = 12;

/** Acts on the session that is named by its id or project, or replied to. With neither, it acts on all. */
export function steeringCommand(command: SteeringCommand) {
  return async (inbox: Inbox, argument: string, { by, session }: CommandSource): Promise<string> => {
    const wanted = (argument.trim() || session || '').toLowerCase();
    const chosen = inbox
      .sessions()
      .filter(
        ({ origin }) =>
          origin.sessionId.toLowerCase().startsWith(wanted) || sourceOf(origin)[0]?.toLowerCase() === wanted,
      );
    if (chosen.length === 0) {
      return wanted
        ? `No running session is called <code>${line(wanted, 40)}</code>. See /sessions.`
        : 'No session is running.';
    }
    const results: string[] = [];
    for (const each of chosen)
      results.push(lines(sourceLine(sourceOf(each.origin)), await inbox.steer(each, command, by)));
    const more = results.length > MOST_LISTED && `And ${results.length - MOST_LISTED} more.`;
    // A reply goes to the session on a message's first line, so a list must not start with one.
    return paragraphs(results.length > 1 && `${results.length} sessions:`, ...results.slice(0, MOST_LISTED), more);
  };
}
