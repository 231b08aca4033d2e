import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** An OTLP receiver on loopback that takes JSON. While `status` is not 200, it keeps nothing. */
export async function fakeOtlp() {
  const requests: { url?: string; headers: object; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (receiver.status === 200) requests.push({ url: request.url, headers: request.headers, body });
    response.writeHead(receiver.status, { 'content-type': 'application/json' }).end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const records = () => requests.flatMap(({ body }) => JSON.parse(body).resourceLogs[0].scopeLogs[0].logRecords);
  const receiver = {
    status: 200,
    url,
    config: { otlp_endpoint: url, otlp_protocol: 'http/json' },
    requests,
    records,
    /** The command of each call, or the type of any other line. */
    received: () =>
      records()
        .map(({ body }) => JSON.parse(body.stringValue))
        .map((line) => line.input?.command ?? line.type),
  };
  return receiver;
}
