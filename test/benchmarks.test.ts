import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';

const BENCHMARKS = readdirSync('bench').filter((file) => file.endsWith('.bench.ts'));

// Nothing else loads them, so a file that moves would break one unseen.
test.each(BENCHMARKS)('%s loads', async (file) => {
  expect((await import(`../bench/${file}`)).run).toBeTypeOf('function');
});
