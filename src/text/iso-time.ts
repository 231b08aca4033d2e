/** As `toISOString`, which first loads the local time zone, at a cost to every tool call. */
export function isoTime(date: Date): string {
  const pad = (value: number, length = 2): string => String(value).padStart(length, '0');
  const day = `${pad(date.getUTCFullYear(), 4)}-${pad(date.getUTCMonth() + 1)}-${pad(date.getUTCDate())}`;
  const time = `${pad(date.getUTCHours())}:${pad(date.getUTCMinutes())}:${pad(date.getUTCSeconds())}`;
  return `${day}T${time}.${pad(date.getUTCMilliseconds(), 3)}Z`;
}
