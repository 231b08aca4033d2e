import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { followLines } from '../../src/agents/claude/runner/follow-lines.ts';
import { sandbox } from '../support/test-sandbox.ts';

test('entries arrive whole and once, however the writes are cut', () => {
  const path = sandbox().path('events.jsonl');
  const entries = [{ text: 'é🙂' }, { text: 'é'.repeat(1_500_000) }, { text: 'last' }];
  const bytes = Buffer.from(`\nnot json\n${entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')}`);
  const read = followLines(path);
  const seen = [...read()];
  const cuts = [0, 20, 23, 2_000_001, bytes.length];
  for (const [index, start] of cuts.entries()) {
    appendFileSync(path, bytes.subarray(start, cuts[index + 1]));
    seen.push(...read());
  }
  expect(seen).toEqual(entries);
});
