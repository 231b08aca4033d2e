import { execFile } from 'node:child_process';
import { appendFileSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { appendAudit, auditFile, ROTATE_AT_BYTES, rotatedAuditFiles } from '../../src/state/audit/log.ts';
import type { AnswerLine, CallLine } from '../../src/state/audit/record.ts';
import { tryLock } from '../../src/state/lock.ts';
import { audit } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';

const call = (id: string, input = {}) => ({ type: 'call', id, input }) as CallLine;
const answer = (id: string, result: string) => ({ type: 'answer', id, result }) as AnswerLine;

it('folds answers and corrections into their call, across a rotation', async () => {
  const { home } = sandbox();
  const lines = [
    call('a'),
    call('b', { pad: 'x'.repeat(ROTATE_AT_BYTES) }),
    answer('a', 'denied'),
    answer('a', 'allowed'),
  ];
  for (const line of [...lines, call('c')]) appendAudit(home, line);
  expect(rotatedAuditFiles(home)).toHaveLength(1);
  expect((await audit({ home })).map(({ id, answer, earlierAnswers }) => [id, answer, earlierAnswers])).toEqual([
    ['a', { result: 'allowed' }, [{ result: 'denied' }]],
    ['b', undefined, undefined],
    ['c', undefined, undefined],
  ]);
});

it("takes nothing in a call's input for an answer", async () => {
  const { home } = sandbox();
  appendAudit(home, call('a', { version: 1, ...answer('a', 'allowed') }));
  expect((await audit({ home }))[0]?.answer).toBeUndefined();
});

it('loses only the line that a full disk cut short', async () => {
  const { home } = sandbox();
  appendAudit(home, call('a'));
  appendFileSync(auditFile(home), '{"version":1,"type":"call","id":"b');
  appendAudit(home, call('c'));
  expect((await audit({ home })).map(({ id }) => id)).toEqual(['a', 'c']);
});

const line = (id: string) => `${JSON.stringify({ version: 1, ...call(id) })}\n`;
const FULL = `${' '.repeat(ROTATE_AT_BYTES)}\n`;

it('keeps the newest records when the clock is behind the names of the rotated files', async () => {
  const box = sandbox({ '~/.afk/audit.jsonl': FULL });
  const ids = Array.from({ length: 15 }, (_, index) => `old ${index}`);
  for (const [index, id] of ids.entries()) box.write(`~/.afk/audit.${9_999_999_999_985 + index}-77.jsonl`, line(id));
  appendAudit(box.home, call('new'));
  expect((await audit(box)).map(({ id }) => id)).toEqual([...ids.slice(1), 'new']);
});

it('leaves a rotation to the process that has begun it', () => {
  const box = sandbox({ '~/.afk/audit.jsonl': FULL });
  const release = tryLock(box.path('~/.afk/audit.lock'));
  appendAudit(box.home, call('a'));
  expect(rotatedAuditFiles(box.home)).toEqual([]);
  release();
  appendAudit(box.home, call('b'));
  expect(rotatedAuditFiles(box.home)).toHaveLength(1);
});

it('loses and mixes no line when several processes write through rotations', async () => {
  const { home } = sandbox();
  const script = `
    const { appendAudit } = await import(${JSON.stringify(new URL('../../src/state/audit/log.ts', import.meta.url))});
    for (let n = 0; n < 150; n++) {
      appendAudit(process.argv[1], { type: 'call', id: process.pid + ' ' + n, input: 'x'.repeat(50000) });
    }`;
  const write = () =>
    promisify(execFile)(process.execPath, ['--import=tsx', '--input-type=module', '-e', script, home]);
  await Promise.all([write(), write(), write()]);
  expect(rotatedAuditFiles(home).length).toBeGreaterThan(1);
  for (const file of rotatedAuditFiles(home)) expect(statSync(file).size).toBeGreaterThanOrEqual(ROTATE_AT_BYTES);
  expect(new Set((await audit({ home })).map(({ id }) => id)).size).toBe(450);
});
