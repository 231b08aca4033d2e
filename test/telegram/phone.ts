import { onTestFinished } from 'vitest';
import { Approvals } from '../../src/approval/approvals.ts';
import { Inbox } from '../../src/approval/inbox.ts';
import { outcomeOf } from '../../src/approval/outcome.ts';
import type { Answer, Outcome, Request } from '../../src/approval/request.ts';
import { openTelegram } from '../../src/channels/telegram/channel.ts';
import type { Person } from '../../src/core/person.ts';
import { setMode } from '../../src/state/modes.ts';
import { FakeTelegram } from '../support/fake-telegram.ts';
import { until } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

export { bash, call, followUp, offerOf, origin, plan, questions } from '../support/requests.ts';

export const GROUP = -1001234567890;

/** The real channel between the fake Telegram and the real approvals, with no daemon and no hook around them. */
export async function phone({
  chat = undefined as number | undefined,
  config = {},
  env = {},
  before = (_: FakeTelegram) => {},
} = {}) {
  const telegram = await FakeTelegram.start(chat);
  before(telegram);
  const box = sandbox({ '~/.afk/config.json': { ...telegram.config, ...config } });
  await setMode(box.home, 'on');
  const answers: { id: string; answer: Answer; by: Person }[] = [];
  const logged: string[] = [];

  function start() {
    const approvals = new Approvals(box.home, () => {});
    const inbox = new Inbox(approvals, () => {});
    const channel = openTelegram({ home: box.home, env, inbox, log: (line) => logged.push(line) });
    approvals.use({ channel });
    return { approvals, inbox, channel: channel as NonNullable<typeof channel> };
  }
  let running = start();
  async function stop() {
    await running.approvals.suspend();
    await running.channel?.stop();
  }
  onTestFinished(async () => {
    await stop();
    await telegram.stop();
  });

  return {
    ...running,
    telegram,
    box,
    answers,
    logged,
    end: ({ id }: Request, outcome: Outcome) => running.approvals.apply(id, { kind: 'end', outcome: outcome as never }),
    current: () => running.channel,
    async restart() {
      await stop();
      running = start();
    },
    /** Asks as a hook would, and gives the card. Rejects if the request ends because no card could be sent. */
    async show(request: Request) {
      const { approvals } = running;
      const { id } = request;
      const asked = { ...request, origin: { ...request.origin, startDir: box.project } };
      void approvals.ask(asked, undefined, new AbortController().signal).then((outcome) => {
        if (outcome.kind === 'answered') answers.push({ id, answer: outcome.answer, by: outcome.by });
      });
      return until(() => {
        const stored = approvals.store.get(id) as Request;
        const outcome = outcomeOf(stored);
        if (outcome?.kind === 'undeliverable') throw new Error(outcome.why);
        return telegram.messages.find((message) => message.id === stored.delivery?.receipt.message);
      });
    },
    /** Waits for the `count`th answer. */
    answer: async (count = 1) => (await until(() => answers[count - 1])).answer,
  };
}

export const labels = (card: { buttons: { text: string }[] }) => card.buttons.map(({ text }) => text);
