import { execFileSync } from 'node:child_process';
import { callDaemon } from '../src/daemon/client.ts';
import { setMode } from '../src/state/modes.ts';
import { FakeTelegram } from '../test/support/fake-telegram.ts';
import { bash, HEADLESS_GATE, origin } from '../test/support/requests.ts';
import { Sandbox, until } from '../test/support/sandbox.ts';
import { callTo, daemonPid, Session } from '../test/support/session.ts';
import { type Figure, race } from './measure.ts';

const MEGABYTE = 1_000_000;

async function daemonMebibytes(box: Sandbox): Promise<number> {
  return Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', `${await daemonPid(box)}`])) / 1024);
}

async function withDaemon(files: Record<string, object>, work: (box: Sandbox) => Promise<Figure[]>): Promise<Figure[]> {
  const box = new Sandbox(files);
  try {
    await setMode(box.home, 'on');
    await box.afk(['daemon', 'start']);
    return await work(box);
  } finally {
    await box.remove();
  }
}

/** Takes over three minutes, since Telegram allows about one card a second. */
async function crowd(box: Sandbox, phone: FakeTelegram): Promise<Figure[]> {
  const requests = Array.from({ length: 200 }, (_, index) => {
    const request = bash(`touch file-${index}.txt`, { ...HEADLESS_GATE, origin: origin(`session-${index % 50}`) });
    const outcome = callDaemon(box.home, { op: 'ask', request }, { start: true });
    return { word: `file-${index}.txt`, approve: Math.random() < 0.5, order: Math.random(), outcome };
  });
  await until(async () => (await callDaemon(box.home, { op: 'status' }, { start: true })).waiting === requests.length);
  const notice = { kind: 'stop', origin: origin(), message: 'only a notice' } as const;
  await callDaemon(box.home, { op: 'notify', notice }, { start: true });
  await phone.message('only a notice', 600_000);
  const cardsFirst = phone.messages.findIndex(({ text }) => text.includes('only a notice'));
  const memory = await daemonMebibytes(box);

  let right = 0;
  for (const { word, approve, outcome } of requests.toSorted((a, b) => a.order - b.order)) {
    phone.tap(await phone.card(word, 600_000), approve ? 'Approve' : 'Deny');
    const ended = await outcome;
    if (ended.kind === 'answered' && ended.answer.kind === (approve ? 'approve' : 'deny')) right++;
  }
  return [
    { name: '200 requests in 50 sessions: routed rightly', value: `${right}`, goal: '200' },
    { name: '  cards sent ahead of a notice', value: `${cardsFirst}`, goal: '200' },
    { name: '  sends refused as too fast', value: `${phone.floods}`, goal: '0' },
    { name: '  daemon memory', value: `${Math.max(memory, await daemonMebibytes(box))} MiB`, goal: 'under 120' },
  ];
}

async function inARow(box: Sandbox): Promise<Figure[]> {
  const call = (message: Parameters<typeof callDaemon>[1]) => callDaemon(box.home, message, { start: true });
  const memory: number[] = [];
  for (let count = 1; count <= 10_000; count++) {
    const outcome = call({ op: 'ask', request: bash(`touch ${count}`, HEADLESS_GATE) });
    let id: string | undefined;
    while (!id) id = (await callDaemon(box.home, { op: 'pending' }, { start: true }))[0]?.id;
    await Promise.all([outcome, call({ op: 'answer', id, answer: { kind: 'approve' }, name: 'bench' })]);
    if (count % 2500 === 0) memory.push(await daemonMebibytes(box));
  }
  return [{ name: '10,000 in a row: daemon memory at each quarter', value: `${memory.join(', ')} MiB`, goal: 'flat' }];
}

async function largePayloads(box: Sandbox): Promise<Figure[]> {
  const session = new Session(box);
  const write = (megabytes: number) =>
    callTo('Write', { file_path: box.path('data.txt'), content: 'some text\n'.repeat((megabytes * MEGABYTE) / 10) });
  const judge = (megabytes: number) => () => session.gate(write(megabytes));
  const times = await race(7, { 0: judge(0), 10: judge(10), 20: judge(20) });
  const { reply, request } = await session.raise(write(10));
  const memory = await daemonMebibytes(box);
  await box.afk(['approve', request.id]);
  await reply;
  return [
    {
      name: 'hook on a Write of 0, 10, 20 MB',
      value: `${Object.values(times).map(Math.round).join(', ')} ms`,
      goal: 'linear',
    },
    { name: '  daemon memory while 10 MB wait', value: `${memory} MiB` },
  ];
}

export async function run(): Promise<Figure[]> {
  const phone = await FakeTelegram.start();
  const crowded = await withDaemon({ '~/.afk/config.json': phone.config }, (box) => crowd(box, phone));
  await phone.stop();
  return [...crowded, ...(await withDaemon({}, inARow)), ...(await withDaemon({}, largePayloads))];
}
