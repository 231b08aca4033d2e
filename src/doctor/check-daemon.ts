import { setTimeout as sleep } from 'node:timers/promises';
import { callDaemon } from '../daemon/client.ts';
import type { DaemonStatus } from '../daemon/protocol.ts';
import { isTelegramSetUp } from '../daemon/settings.ts';
import { readConfig } from '../state/config.ts';
import { type Finding, ok, type Patient, problem, warning } from './finding.ts';

const CONNECTS_WITHIN = 10_000;

/** Starts the daemon if need be: that it can start is part of the check. */
async function settledStatus(home: string): Promise<DaemonStatus> {
  for (const end = Date.now() + CONNECTS_WITHIN; ; await sleep(50)) {
    const status = await callDaemon(home, { op: 'status' }, { start: true });
    if (status.channel?.detail !== 'connecting' || Date.now() > end) return status;
  }
}

export async function checkDaemon({ home }: Patient): Promise<Finding[]> {
  const { pid, problems } = await callDaemon(home, { op: 'status' }, { start: true });
  const restart = 'mend the cause, then run `afk daemon stop`';
  return problems.length > 0
    ? problems.map((cause) => problem('daemon', cause, restart))
    : [ok('daemon', `pid ${pid}`)];
}

export async function checkTelegram({ home }: Patient): Promise<Finding[]> {
  if (!isTelegramSetUp(readConfig(home))) {
    return [warning('telegram', 'not set up, so questions wait in `afk pending`', 'run `afk setup`')];
  }
  const { channel } = await settledStatus(home);
  if (!channel) return [problem('telegram', 'the daemon has no token', 'set `TELEGRAM_BOT_TOKEN`, or run `afk setup`')];
  if (channel.detail === 'connecting')
    return [problem('telegram', 'it does not answer', 'check the network and proxy')];
  if (!channel.ok) return [problem('telegram', channel.detail, 'mend that, then run `afk telegram test`')];
  return [ok('telegram', channel.detail)];
}
