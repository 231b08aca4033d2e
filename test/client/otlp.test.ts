import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { bash, Session } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { Terminal } from './terminal.ts';

async function freePort(): Promise<string> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

test.each(['http/protobuf', 'http/json'])(
  'otel-tui shows a call that was made while it was down, over %s',
  async (protocol) => {
    const [http, grpc] = [await freePort(), await freePort()];
    const box = sandbox({
      '~/.afk/config.json': { otlp_endpoint: `http://127.0.0.1:${http}`, otlp_protocol: protocol },
    });
    await new Session(box).gate(bash('afk off'));
    expect((await box.afk(['log', '--export'])).code).toBe(1);

    const terminal = new Terminal(box.path('~/tmux'), { ...box.env, LANG: 'C.UTF-8' });
    const receiver = [process.env.OTEL_TUI ?? 'otel-tui', '--host', '127.0.0.1', '--http', http, '--grpc', grpc];
    terminal.tmux('new-session', '-d', '-x', '240', '-y', '70', ...receiver, '--disable-internal-metrics');
    const pid = Number(terminal.tmux('display-message', '-p', '#{pane_pid}'));
    onTestFinished(async () => {
      // A collector takes a hang-up as a signal to reload.
      if (pid > 0) process.kill(pid, 'SIGKILL');
      await terminal.close();
    });
    await terminal.shows('Traces');
    await until(async () => (await box.afk(['log', '--export'])).stdout.startsWith('Sent 1 line'));
    terminal.tmux('send-keys', 'Tab');
    await terminal.shows('Metrics (m)');
    terminal.tmux('send-keys', 'Tab');
    await terminal.shows(/afk .*WARN .*"type":"call"/);
  },
);
