import { InvalidArgumentError, Option } from 'commander';
import { endOfPeriod, PERIOD_HELP } from '../text/duration.ts';

/** `--for 8h`. Its value is when the period ends, in epoch milliseconds. */
export function periodOption(description: string): Option {
  return new Option('--for <time>', description).argParser((period) => {
    const end = endOfPeriod(period);
    if (!end) throw new InvalidArgumentError(PERIOD_HELP);
    return end;
  });
}
