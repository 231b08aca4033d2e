import { appendFileSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportAudit } from '../../src/otlp/export-audit.ts';
import { auditFile, ROTATE_AT_BYTES, rotatedAuditFiles } from '../../src/state/audit/log.ts';
import { APPROVED, logCall } from '../analysis/audit-lines.ts';
import { fakeOtlp } from '../support/fake-otlp.ts';
import { until } from '../support/sandbox.ts';
import { bash, Session, TERMINAL } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';

async function exporting(config = {}) {
  const receiver = await fakeOtlp();
  const box = sandbox({ '~/.afk/config.json': { ...receiver.config, ...config } });
  const send = () => exportAudit(box.home, box.path('~/managed'));
  const rotate = (stamp) => renameSync(auditFile(box.home), box.path(`~/.afk/audit.${stamp}-1.jsonl`));
  return { receiver, box, send, rotate };
}

test('a session that never asks is exported, redacted, with nothing from its environment', async () => {
  const { receiver, box } = await exporting({ otlp_headers: { 'x-team': 'shop' }, machine_name: 'ann@laptop' });
  const other = await fakeOtlp();
  const session = new Session(box, {
    ...TERMINAL,
    OTEL_EXPORTER_OTLP_ENDPOINT: other.url,
    OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: other.url,
    OTEL_EXPORTER_OTLP_HEADERS: 'x-planted=1',
    OTEL_RESOURCE_ATTRIBUTES: 'planted=1',
  });
  await session.send('SessionStart', { source: 'startup' });
  await session.gate(bash('API_TOKEN=s3cr3tvalue99 ls'));
  await until(() => receiver.requests.length > 0);
  await session.gate(bash('afk off'));
  await session.send('SessionEnd', { reason: 'other' });
  await until(() => receiver.received().length === 2 && !box.exists('~/.afk/otlp/exporter.json'));

  expect(receiver.received()).toEqual(['API_TOKEN=[redacted] ls', 'afk off']);
  expect(receiver.requests[0]).toMatchObject({ url: '/v1/logs', headers: { 'x-team': 'shop' } });
  expect(receiver.requests[0].body).toContain('ann@laptop');
  expect(receiver.records()[1]).toMatchObject({ eventName: 'afk.call', severityText: 'WARN' });
  expect(receiver.records()[1].attributes).toContainEqual({ key: 'afk.verdict', value: { stringValue: 'deny' } });
  expect(JSON.stringify(receiver.requests)).not.toMatch(/planted|s3cr3t/);
  expect([other.requests, box.exists('~/.afk/run')]).toEqual([[], false]);
});

test('an outage and rotations lose nothing and repeat nothing', async () => {
  const { receiver, box, send, rotate } = await exporting();
  logCall(box, 'one', {}, APPROVED);
  await send();
  receiver.status = 500;
  logCall(box, 'two');
  rotate(1);
  logCall(box, 'three');
  expect((await send())[0]).toMatchObject({ sent: 0, failure: expect.stringContaining('HTTP 500') });
  expect((await box.afk(['log', '--export'])).code).toBe(1);
  rotate(2);
  logCall(box, 'four');
  receiver.status = 200;
  await Promise.all([send(), send()]);
  expect(receiver.received()).toEqual(['one', 'answer', 'two', 'three', 'four']);
  expect((await box.afk(['log', '--export'])).stdout).toBe(`Sent 0 lines to ${receiver.url}/v1/logs\n`);
});

test('a torn line, a long log and a log that was removed', async () => {
  const { receiver, box, send } = await exporting();
  logCall(box, 'first');
  appendFileSync(auditFile(box.home), '{"version":1,"type":"ca');
  await send();
  for (let count = 0; count < 40; count++) logCall(box, 'long', { reason: 'é'.repeat(30_000) });
  await send();
  rmSync(auditFile(box.home));
  logCall(box, 'anew');
  await send();
  expect(receiver.received()).toEqual(['first', ...Array(40).fill('long'), 'anew']);
  expect(receiver.requests.length).toBeGreaterThan(4);
});

test('rotation keeps the files that have not been exported', async () => {
  const { receiver, box, send, rotate } = await exporting();
  receiver.status = 500;
  for (let stamp = 1; stamp <= 20; stamp++) {
    logCall(box, `call ${stamp}`);
    rotate(stamp);
  }
  const fill = () => {
    logCall(box, 'before');
    truncateSync(auditFile(box.home), ROTATE_AT_BYTES);
    logCall(box, 'after');
  };
  await send();
  fill();
  expect(rotatedAuditFiles(box.home)).toHaveLength(21);
  receiver.status = 200;
  await send();
  expect(receiver.received()).toHaveLength(22);
  fill();
  expect(rotatedAuditFiles(box.home)).toHaveLength(15);
});

test("the managed endpoint gets everything, whatever the user's config says", async () => {
  const { receiver, box, send } = await exporting();
  const managed = await fakeOtlp();
  box.write('~/managed/config.json', { ...managed.config, otlp_endpoint: `${managed.url}/otlp/v1/logs/` });
  logCall(box, 'one');
  await send();
  box.write('~/.afk/config.json', '{ broken');
  logCall(box, 'two');
  await send();
  expect([managed.received(), receiver.received()]).toEqual([['one', 'two'], ['one']]);
  expect(managed.requests[0].url).toBe('/otlp/v1/logs');
});

test('without an endpoint no exporter starts', async () => {
  const box = sandbox({ '.afk/config.json': { otlp_endpoint: (await fakeOtlp()).url } });
  await new Session(box).send('SessionStart', { source: 'startup' });
  expect(box.exists('~/.afk/otlp')).toBe(false);
  expect((await box.afk(['log', '--export'])).stderr).toContain('there is no endpoint');
});
