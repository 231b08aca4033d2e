import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isoTime } from '../../src/text/iso-time.ts';

test('a time is written as `toISOString` writes it', () => {
  const dates = fc.date({ min: new Date(0), max: new Date('9999-12-31'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, (date) => {
      expect(isoTime(date)).toBe(date.toISOString());
    }),
    { seed: 1 },
  );
});
