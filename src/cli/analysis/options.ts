import { InvalidArgumentError } from 'commander';
import type { Verdict } from '../../core/verdict.ts';
import { STRICTEST_FIRST } from '../../decide/judge.ts';
import { parseDuration } from '../../text/duration.ts';

const DAY = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d:\d\d.*))?$/;

/** `2h`, `7d`, `today`, `yesterday`, or a date with an optional time, in the local zone. Gives epoch milliseconds. */
export function parseTime(text: string): number {
  const daysAgo = ['today', 'yesterday'].indexOf(text.toLowerCase());
  if (daysAgo >= 0) return new Date(new Date().setDate(new Date().getDate() - daysAgo)).setHours(0, 0, 0, 0);
  const [, year, month, day, clock = '00:00'] = DAY.exec(text) ?? [];
  const exists = new Date(Number(year), Number(month) - 1, Number(day)).getDate() === Number(day);
  const ago = /[a-z]/i.test(text) ? parseDuration(text.replace(/ ago$/, '')) : undefined;
  const time = exists ? Date.parse(`${year}-${month}-${day}T${clock}`) : Date.now() - (ago ?? Number.NaN);
  if (Number.isNaN(time)) throw new InvalidArgumentError('Write it like 2h, 7d, yesterday or 2025-03-14 09:30.');
  return time;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It is not a whole number above 0.');
  return Number(text);
}

/** Takes `ask` for `ask-remote`, as a policy does. */
export function parseVerdict(text: string): Verdict {
  const verdict = STRICTEST_FIRST.find((each) => each === text.toLowerCase().replace(/^ask$/, 'ask-remote'));
  if (!verdict) throw new InvalidArgumentError(`The verdicts are ${STRICTEST_FIRST.join(', ')}.`);
  return verdict;
}
