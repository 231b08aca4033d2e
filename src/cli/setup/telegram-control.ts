import type { Controls } from '../../channels/telegram/control.ts';
import { callDaemon } from '../../daemon/client.ts';
import { parseDuration } from '../../text/duration.ts';
import { UserError } from '../../user-error.ts';

const LONGEST_WAIT = 86_400_000;

/** A bot has one poller, so whatever needs an answer from the phone goes through the daemon. */
export async function askPoller<Action extends keyof Controls>(
  home: string,
  action: Action,
  message: Controls[Action]['message'],
): Promise<Controls[Action]['result']> {
  const result = await callDaemon(home, { op: 'channel', message: { action, ...message } }, { start: true });
  return result as Controls[Action]['result'];
}

export function parseWait(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds && milliseconds <= LONGEST_WAIT) return milliseconds;
  throw new UserError(`\`${text}\` is not a time to wait`, 'give one of up to a day, such as `90s` or `5m`');
}
