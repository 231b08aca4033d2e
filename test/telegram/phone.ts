import { onTestFinished } from 'vitest';
import type { Switchboard, Tracked } from '../../src/approval/channel.ts';
import type { Answer, Outcome, Person, Request } from '../../src/approval/request.ts';
import { openTelegram } from '../../src/channels/telegram/channel.ts';
import { FakeTelegram } from '../support/fake-telegram.ts';
import { until } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

export const GROUP = -1001234567890;
export const origin = (sessionId = '1a2b3c4d-0000', root = '/home/ann/shop') => ({
  sessionId,
  root,
  startDir: root,
  cwd: root,
  branch: 'main',
});

let serial = 0;

function base(fields: object) {
  const createdAt = Date.now();
  return {
    id: `r${++serial}`,
    origin: origin(),
    createdAt,
    deadline: createdAt + 3_600_000,
    onTimeout: 'deny',
    ...fields,
  };
}

export const call = (tool: string, input: object, fields = {}) =>
  base({
    kind: 'call',
    call: { tool, input },
    asks: [{ part: tool, reason: 'No rule covers it.' }],
    canHandBack: true,
    learning: { rules: { exact: 'command: exact', pattern: 'command: pattern *', session: 'command: pattern *' } },
    ...fields,
  }) as Request;
export const bash = (command: string, fields = {}) => call('Bash', { command }, fields);
export const plan = (text: string) => base({ kind: 'plan', plan: text }) as Request;
export const questions = (...list: object[]) => base({ kind: 'question', questions: list }) as Request;
export const followUp = (message: string, session?: string, fields = {}) =>
  base({ kind: 'follow-up', after: 'stop', message, origin: origin(session), ...fields }) as Request;

/** The real channel between the fake Telegram and a switchboard that accepts each request's first answer. */
export async function phone({
  chat = undefined as number | undefined,
  config = {},
  env = {},
  before = (_: FakeTelegram) => {},
} = {}) {
  const telegram = await FakeTelegram.start(chat);
  before(telegram);
  const box = sandbox({ '~/.afk/config.json': { ...telegram.config, ...config } });
  const tracked: Tracked[] = [];
  const answers: { id: string; answer: Answer; by: Person }[] = [];
  const undone: string[] = [];
  const logged: string[] = [];
  let mode: ReturnType<Switchboard['mode']> = 'on';

  function end(request: Request, outcome: Outcome) {
    const entry = tracked.find((one) => one.request === request) as Tracked;
    entry.outcome = outcome;
    return entry.receipt && channel.close(request, entry.receipt, outcome);
  }

  const switchboard: Switchboard = {
    requests: () => tracked,
    async answer(id, answer, by) {
      const entry = tracked.find(({ request }) => request.id === id);
      if (!entry) return { status: 'unknown' };
      if (entry.outcome) return { status: 'ended', outcome: entry.outcome };
      answers.push({ id, answer, by });
      void end(entry.request, {
        kind: 'answered',
        answer,
        by,
        learned: answer.kind === 'allow-all' ? 'id: learned' : undefined,
      });
      return { status: 'accepted' };
    },
    async undo(id) {
      undone.push(id);
      return { status: 'accepted' };
    },
    sessions: () => [{ origin: origin(), mode, lastSeen: Date.now() }],
    mode: () => mode,
    setMode(next) {
      mode = next;
    },
    recentLog: async (count) => Array.from({ length: count }, (_, index) => `allow <entry ${index}>`),
  };
  const open = () => openTelegram({ home: box.home, env, switchboard, log: (line) => logged.push(line) });
  let channel = open() as NonNullable<ReturnType<typeof open>>;
  onTestFinished(async () => {
    await channel?.stop();
    await telegram.stop();
  });

  return {
    telegram,
    box,
    answers,
    undone,
    logged,
    switchboard,
    end,
    channel,
    current: () => channel,
    async restart() {
      await channel.stop();
      channel = open() as typeof channel;
    },
    /** Shows a request and gives its card. */
    async show(request: Request, signal = new AbortController().signal) {
      const entry: Tracked = { request };
      tracked.push(entry);
      entry.receipt = await channel.show(request, signal);
      return until(() => telegram.messages.find(({ id }) => id === entry.receipt?.message));
    },
    /** Waits for the `count`th answer. */
    answer: async (count = 1) => (await until(() => answers[count - 1])).answer,
  };
}

export const labels = (card: { buttons: { text: string }[] }) => card.buttons.map(({ text }) => text);
