import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { OTLPLogExporter as JsonExporter } from '@opentelemetry/exporter-logs-otlp-http';
import { OTLPLogExporter as ProtobufExporter } from '@opentelemetry/exporter-logs-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { LoggerProvider, type ReadableLogRecord } from '@opentelemetry/sdk-logs';
import { build } from '../installation.ts';
import { AUDIT_VERSION } from '../state/audit/log.ts';
import type { AuditLine } from '../state/audit/record.ts';
import type { Endpoint } from './endpoints.ts';

/** The SDK tries again within this time. After it, the batch stays behind the cursor. */
const TIMEOUT_MS = 5000;

const INFO = { severityNumber: 9, severityText: 'INFO' };
const WARN = { severityNumber: 13, severityText: 'WARN' };

function attributesOf(line: AuditLine): Record<string, string | number | string[] | undefined> {
  // A batch whose answer was lost is sent again, and a backend can tell repeats by this id.
  const common = { 'log.record.uid': `${line.id}:${line.type}:${line.time}`, 'afk.call.id': line.id };
  if (line.type !== 'call') {
    const { result, how, by, waitedMs } = line;
    return { ...common, 'afk.result': result, 'afk.how': how, 'afk.by': by?.name, 'afk.waited_ms': waitedMs };
  }
  return {
    ...common,
    'session.id': line.session,
    'afk.project': line.project,
    'afk.tool': line.tool,
    'afk.verdict': line.verdict,
    'afk.handling': line.handling,
    'afk.rules': line.rules.map(({ id }) => id),
    'afk.observed': line.observed?.map(({ id, verdict }) => `${id}: ${verdict}`),
  };
}

/** Sends audit lines as log records. The body of each is the line itself, so a dump of them is an audit file again. */
export async function sendLines(lines: AuditLine[], endpoint: Endpoint, machine: string): Promise<void> {
  const records: ReadableLogRecord[] = [];
  // The SDK's own processors drop a batch that fails, and do not say which.
  const collector = {
    onEmit: (record: ReadableLogRecord) => records.push(record),
    async forceFlush() {},
    async shutdown() {},
  };
  const resource = resourceFromAttributes({
    'service.name': 'afk',
    'service.version': build.version,
    'host.name': hostname(),
    'afk.machine': machine,
  });
  const logger = new LoggerProvider({ resource, processors: [collector] }).getLogger('afk', build.version);
  for (const line of lines) {
    const isDenied = line.type === 'call' ? line.handling === 'deny' : line.result === 'denied';
    logger.emit({
      eventName: `afk.${line.type}`,
      timestamp: new Date(line.time),
      ...(isDenied ? WARN : INFO),
      body: JSON.stringify({ version: AUDIT_VERSION, ...line, machine }),
      attributes: Object.fromEntries(Object.entries(attributesOf(line)).filter(([, value]) => value !== undefined)),
    });
  }

  const { url, otlp_headers: headers, otlp_protocol: protocol, otlp_certificate: certificate } = endpoint;
  const options = {
    url,
    headers,
    timeoutMillis: TIMEOUT_MS,
    httpAgentOptions: { ca: certificate && readFileSync(certificate) },
  };
  const exporter = protocol === 'http/json' ? new JsonExporter(options) : new ProtobufExporter(options);
  await new Promise<void>((sent, failed) =>
    exporter.export(records, ({ code, error }) => (code === 0 ? sent() : failed(error ?? new Error('it was refused')))),
  );
}
