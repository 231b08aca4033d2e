const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;
const TERM = /(\d+(?:\.\d+)?) ?(ms|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?) ?/gy;

/** Milliseconds in `90` (seconds), `15m`, `1h30m` or `2 hours`; undefined for anything else. */
export function parseDuration(value: string | number): number | undefined {
  const text = String(value).trim().toLowerCase();
  if (text.length > 40) return undefined;
  if (/^\d+(\.\d+)?$/.test(text)) return Math.round(Number(text) * UNITS.s);
  let total = 0;
  let read = 0;
  for (const [term, amount, unit = ''] of text.matchAll(TERM)) {
    total += Number(amount) * UNITS[(unit === 'ms' ? unit : unit[0]) as keyof typeof UNITS];
    read += term.length;
  }
  return read > 0 && read === text.length ? Math.round(total) : undefined;
}

/** When a period such as `8h` ends if it starts now. Undefined without a unit, since `8` is not meant as seconds. */
export function endOfPeriod(period: string): number | undefined {
  const milliseconds = /[a-z]/i.test(period) ? parseDuration(period) : undefined;
  return milliseconds && milliseconds <= 365 * UNITS.d ? Date.now() + milliseconds : undefined;
}

export const PERIOD_HELP = 'give a time with its unit, such as 30m, 8h or 2d, of a year at most';

/** `1h 30m`, `45s`, `200ms`: whole seconds from one second up. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < UNITS.s) return `${Math.round(milliseconds)}ms`;
  const terms: string[] = [];
  let rest = Math.round(milliseconds / UNITS.s) * UNITS.s;
  for (const [unit, size] of Object.entries(UNITS)) {
    if (rest >= size) terms.push(`${Math.floor(rest / size)}${unit}`);
    rest %= size;
  }
  return terms.join(' ');
}

/** `14:02` by this machine's clock, with the date if that is not the day of `today`. */
export function clock(time: number, today: number = time): string {
  const date = new Date(time);
  const hour = date.toTimeString().slice(0, 5);
  return date.toDateString() === new Date(today).toDateString() ? hour : `${date.toDateString().slice(4, 10)} ${hour}`;
}
