import { open } from 'node:fs/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { BLOCK_BYTES } from '../../src/state/audit/blocks.ts';
import { latestInAudit, readAudit } from '../../src/state/audit/reader.ts';
import { sandbox } from '../support/test-sandbox.ts';

const NOW = Date.parse('2026-03-14T09:30:00Z');
const line = (fields) => `${JSON.stringify({ version: 1, ...fields })}\n`;
const call = (id, text = '', time = NOW) => line({ type: 'call', id, time: new Date(time), input: { text } });
const answer = (id, result) => line({ type: 'answer', id, time: new Date(NOW), result });
const older = (kibibytes) => call('older', 'x'.repeat(950), NOW - 1).repeat(kibibytes);

/** The last text is the live file. */
function homeWith(...texts) {
  const name = (index) => `~/.afk/audit${index < texts.length - 1 ? `.${index + 1}-7` : ''}.jsonl`;
  return sandbox(Object.fromEntries(texts.map((text, index) => [name(index), text]))).home;
}

async function all(home, since?) {
  const records = [];
  for await (const record of readAudit(home, since)) records.push(record);
  return records;
}

const ids = (records) => records.map(({ id }) => id).join(' ');

it.each([
  ['no log', [], ''],
  ['an empty live file', [call('a'), ''], 'a'],
  ['rotated files', [call('a') + call('b'), call('c'), call('d')], 'a b c d'],
  ['a torn line in the middle', [`${call('a')}${call('b').slice(0, 40)}\n${call('c')}`], 'a c'],
  [
    'a torn line at the end of each file',
    [call('a') + call('b').slice(0, 40), call('c') + call('d').slice(0, 40)],
    'a c',
  ],
  ['a last line without its line break', [call('a') + call('b').trim()], 'a b'],
  ['CRLF and empty lines', [`\n${call('a')}\n${call('b')}`.replaceAll('\n', '\r\n')], 'a b'],
  ['lines longer than a block', [['a', 'b', 'c'].map((id) => call(id, 'x'.repeat(3 * BLOCK_BYTES))).join('')], 'a b c'],
  ['a torn line longer than a block', [call('a') + call('b', 'x'.repeat(3 * BLOCK_BYTES)).slice(0, -9)], 'a'],
])('reads %s', async (_, texts, expected) => {
  const home = homeWith(...texts);
  expect(ids(await all(home))).toBe(expected);
  expect(ids(await latestInAudit(home, { count: 9 }))).toBe(expected);
});

it("keeps every line and character whole, wherever a block's edge falls", async () => {
  const [box, text] = [sandbox(), 'é€😀'];
  // The edge moves from the last line back through the line break and each byte of the characters before it.
  for (let shift = -2; shift < 18; shift++) {
    const padding = 'x'.repeat(BLOCK_BYTES - call('c').length - shift);
    box.write('~/.afk/audit.jsonl', call('a', text) + call('b', text) + call('c', padding));
    for (const records of [await all(box.home), await latestInAudit(box.home, { count: 3 })]) {
      expect(records.map(({ input }) => input.text)).toEqual([text, text, padding]);
    }
  }
});

it('gives the latest calls that match, with answers from later blocks and files in their order', async () => {
  const home = homeWith(
    call('a') + call('b') + answer('b', 'parked') + answer('b', 'denied') + older(300),
    answer('b', 'allowed') + call('c') + answer('a', 'denied') + older(1),
  );
  expect(await latestInAudit(home, { count: 2, matches: ({ id }) => id !== 'older' })).toMatchObject([
    { id: 'b', answer: { result: 'allowed' }, earlierAnswers: [{ result: 'parked' }, { result: 'denied' }] },
    { id: 'c' },
  ]);
});

it('finds the calls since a time, also from before the clock was set back', async () => {
  const home = homeWith(older(5) + call('a') + older(400), older(400) + call('b') + older(400), call('c'));
  expect(ids(await all(home, NOW))).toBe('a b c');
  expect(ids(await latestInAudit(home, { count: 9, since: NOW }))).toBe('a b c');
});

it('reads little more than it gives', async () => {
  const home = homeWith(older(8000), older(4000) + call('a'));
  const file = await open(import.meta.filename);
  const read = vi.spyOn(Object.getPrototypeOf(file), 'read');
  onTestFinished(() => read.mockRestore());
  await file.close();
  expect(ids(await latestInAudit(home, { count: 2 }))).toBe('older a');
  expect(read).toHaveBeenCalledTimes(1);
  expect(ids(await all(home, NOW))).toBe('a');
  expect(read.mock.calls.length * BLOCK_BYTES).toBeLessThan(3e6);
});
