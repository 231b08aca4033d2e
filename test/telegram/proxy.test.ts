import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { type AddressInfo, connect as connectTo } from 'node:net';
import type { Duplex } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/channels/telegram/api/client.ts';
import { agentFor, proxyIn } from '../../src/channels/telegram/api/proxy.ts';
import { DEFAULTS } from '../../src/state/config-keys.ts';
import { bash, phone } from './phone.ts';

async function proxy(onTunnel: (socket: Duplex, port: number) => void) {
  const targets: string[] = [];
  const server = createServer().on('connect', ({ url = '' }, socket) => {
    targets.push(url);
    onTunnel(
      socket.on('error', () => {}),
      Number(url.split(':')[1]),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { targets, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test.each([
  [{ HTTPS_PROXY: 'http://proxy:3128' }, 'https://bot.example.com', 'http://proxy:3128'],
  [{ https_proxy: 'proxy:3128' }, 'https://bot.example.com', 'http://proxy:3128'],
  [{ HTTPS_PROXY: 'http://proxy', NO_PROXY: 'localhost, ample.com' }, 'https://bot.example.com', 'http://proxy'],
  [{ HTTPS_PROXY: 'http://proxy', NO_PROXY: 'localhost,.example.com' }, 'https://bot.example.com', undefined],
  [{ HTTPS_PROXY: 'http://proxy', no_proxy: 'bot.example.com:443' }, 'https://bot.example.com', undefined],
  [{ HTTPS_PROXY: 'http://proxy', NO_PROXY: '*' }, 'https://bot.example.com', undefined],
  [{ HTTPS_PROXY: 'http://proxy' }, 'http://bot.example.com', undefined],
])('%j for %s gives %s', (env, root, wanted) => {
  expect(proxyIn(env, new URL(root))).toBe(wanted);
});

test('cards and taps pass through the configured proxy', async () => {
  const { url, targets } = await proxy((socket, port) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connectTo(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const { telegram, show, answer } = await phone({ config: { telegram_proxy: url } });
  telegram.tap(await show(bash('ls')), 'Approve');
  await answer();
  expect(targets).toContain(new URL(telegram.url).host);
});

test("a proxy from the environment is asked, and its refusal cannot pose as Telegram's answer", async () => {
  const body = JSON.stringify({ ok: true, result: [] });
  const { url, targets } = await proxy((socket) =>
    socket.end(`HTTP/1.1 403 No\r\nContent-Length: ${body.length}\r\n\r\n${body}`),
  );
  const root = url.replace('http:', 'https:');
  const client = connect('1:a', { ...DEFAULTS, telegram_api_root: root }, { HTTPS_PROXY: url });
  await expect(client.call('getUpdates', {})).rejects.toThrow('the proxy answered 403');
  expect(targets).toEqual([new URL(root).host]);
});

test.runIf(process.platform === 'linux')(
  'waits for a slow handshake when the host has a second, dead address',
  async () => {
    // While the server's queue is full the kernel drops a handshake, and the client repeats it after a second.
    const script = `const server = require('http').createServer((_, response) => response.end('ok'));
    server.listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => {
      require('fs').writeSync(1, String(server.address().port));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 800);
    });`;
    const server = spawn(process.execPath, ['-e', script]);
    onTestFinished(() => void server.kill());
    const port = Number((await once(server.stdout, 'data'))[0]);
    await Promise.race(
      [1, 2, 3].map(() =>
        once(
          connectTo(port, '127.0.0.1').on('error', () => {}),
          'connect',
        ),
      ),
    );
    const addresses = [
      { address: '127.0.0.1', family: 4 },
      { address: '::1', family: 6 },
    ];
    const root = new URL(`http://slow.invalid:${port}`);
    const request = get(root, {
      agent: agentFor(root, undefined, {}),
      lookup: (_, __, done) => setImmediate(done, null, addresses),
    });
    expect((await once(request, 'response'))[0].statusCode).toBe(200);
  },
);
