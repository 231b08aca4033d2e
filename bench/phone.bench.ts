import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { FakeTelegram } from '../test/support/fake-telegram.ts';
import { Sandbox, until } from '../test/support/sandbox.ts';
import { bash, daemonPid, HEADLESS, Session } from '../test/support/session.ts';
import { elapsed, type Figure, median } from './measure.ts';

const SESSIONS = 20;

async function residentMebibytes(box: Sandbox): Promise<string> {
  const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', String(await daemonPid(box))], { encoding: 'utf8' });
  return `${(Number(kibibytes) / 1024).toFixed(0)} MiB`;
}

/** From a tap reaching the fake Telegram to the verdict on the waiting hook's output. */
async function tapsToVerdicts(box: Sandbox, telegram: FakeTelegram): Promise<number[]> {
  const hooks = Array.from({ length: SESSIONS }, (_, index) =>
    new Session(box, HEADLESS).gate(bash(`./job-${index}.sh`)),
  );
  const cards = await Promise.all(hooks.map((_, index) => telegram.card(`./job-${index}.sh`, 60_000)));
  const times: number[] = [];
  for (const [index, hook] of hooks.entries()) {
    await until(() => telegram.polling);
    const verdict = once(hook.child.stdout, 'data');
    times.push(await elapsed(() => telegram.tap(cards[index], 'Approve') && verdict));
    if ((await hook).verdict !== 'allow') throw new Error(`job ${index} was not allowed`);
  }
  return times;
}

export async function run(): Promise<Figure[]> {
  const telegram = await FakeTelegram.start();
  const box = new Sandbox({ '~/.afk/config.json': telegram.config });
  try {
    await box.afk(['on']);
    await box.afk(['daemon', 'start']);
    await until(() => telegram.polling);
    await sleep(2000);
    const idle = await residentMebibytes(box);
    const times = await tapsToVerdicts(box, telegram);
    return [
      {
        name: `tap to verdict, ${SESSIONS} sessions waiting, median`,
        value: `${median(times).toFixed(1)} ms`,
        goal: '20 ms',
      },
      { name: 'tap to verdict, worst', value: `${Math.max(...times).toFixed(1)} ms`, goal: '100 ms' },
      { name: 'polling conflicts', value: String(telegram.conflicts), goal: '0' },
      { name: 'messages refused for their rate', value: String(telegram.floods), goal: '0' },
      { name: 'idle daemon, polling', value: idle, goal: '80 MiB' },
    ];
  } finally {
    await box.remove();
    await telegram.stop();
  }
}
