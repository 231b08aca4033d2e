import { describe, expect, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { away, DIALOG } from './harness.ts';
import { bash, subagent, textOf } from './scripted-model.ts';

describe('a reply to the final message continues the session', () => {
  test('in tmux, as a message from the user', async () => {
    const { box, phone, model } = await away(['First answer.', 'Second answer.']);
    const terminal = box.open();
    phone.reply(await phone.card('First answer.'), 'now the docs');
    await terminal.shows('Second answer.');
    const { messages } = model.requests.at(-1);
    expect(textOf(messages.findLast(({ role }) => role === 'user').content)).toBe('now the docs');
    await phone.card('Second answer.');
  });

  test('elsewhere, by waking it', async () => {
    const { box, phone, model } = await away(['First answer.', 'Second answer.']);
    const terminal = box.open(['go'], { tmux: false });
    phone.reply(await phone.card('First answer.'), 'now the docs');
    await terminal.shows('Second answer.');
    expect(model.heard).toMatch(/answered through afk.*now the docs/s);
    await phone.card('Second answer.');
  });

  test('unless the keyboard, which stays usable, comes first', async () => {
    const { box, phone } = await away(['First answer.', 'Second answer.']);
    const terminal = box.open();
    const card = await phone.card('First answer.');
    await terminal.type('typed instead');
    await terminal.shows('Second answer.');
    await until(() => card.buttons.length === 0);
  });
});

test.each([true, false])('a new session takes its first instruction from the phone (tmux: %s)', async (tmux) => {
  const { box, phone, model } = await away(['First answer.']);
  const terminal = box.open([], { tmux });
  phone.reply(await phone.card(), 'start with the tests');
  await terminal.shows('First answer.');
  expect(model.heard).toContain('start with the tests');
});

test('`claude -p` ends without waiting for a follow-up, and the phone gets its answer', async () => {
  const { box, phone } = await away(['The only answer.']);
  expect((await box.print()).result).toBe('The only answer.');
  expect((await phone.message('The only answer.')).buttons).toEqual([]);
});

test('an API failure is told to the phone', async () => {
  const error = { type: 'invalid_request_error', message: 'Your credit balance is too low' };
  const { box, phone } = await away([{ status: 400, error }]);
  box.open();
  await phone.message('balance is too low');
});

test("Claude's questions are answered from the phone", async () => {
  const options = (...labels) => labels.map((label) => ({ label, description: `About ${label}` }));
  const questions = [
    { question: 'Which database?', header: 'Database', options: options('Postgres', 'SQLite'), multiSelect: false },
    { question: 'Which name?', header: 'Name', options: options('shop', 'store'), multiSelect: false },
  ];
  const { box, phone, model } = await away([{ tool: 'AskUserQuestion', input: { questions } }, 'Noted.']);
  const terminal = box.open();
  phone.tap(await phone.card('Which database?'), 'SQLite');
  phone.reply(await phone.card(/About store/), 'bazaar');
  await terminal.shows('Noted.');
  expect(model.results[0].text).toMatch(/Which database\?"="SQLite.*Which name\?"="bazaar/s);
});

test('a plan is sent back with a reply, then approved', async () => {
  const exit = { tool: 'ExitPlanMode', input: {} };
  const writePlan = (content) => () => {
    box.write(/\S+\/plans\/\S+\.md/.exec(model.heard)[0], content);
    return exit;
  };
  const { box, phone, model } = await away([writePlan('Plan A'), writePlan('Plan B'), bash('touch allowed'), 'Built.']);
  const terminal = box.open(['go'], { mode: 'plan' });
  phone.reply(await phone.card('Plan A'), 'add tests');
  phone.tap(await phone.card('Plan B'), 'Approve');
  await terminal.shows('Built.');
  expect(model.results[0]).toEqual({ isError: true, text: expect.stringContaining('add tests') });
  expect(box.exists('allowed')).toBe(true);
});

describe("a subagent's request", () => {
  async function asked() {
    const { box, phone, model } = await away([subagent(), 'Waiting.', 'Both done.']);
    model.subagentScript = [bash('touch one'), 'Helped.'];
    return { box, phone, terminal: box.open(), card: await phone.card('touch one') };
  }

  test('names the subagent, and is approved from the phone', async () => {
    const { box, phone, card } = await asked();
    expect(card.text).toContain('general-purpose');
    phone.tap(card, 'Approve');
    await phone.card('Both done.');
    expect(box.exists('one')).toBe(true);
  });

  test('can be handed to the terminal', async () => {
    const { box, phone, terminal, card } = await asked();
    phone.tap(card, 'Ask Claude UI');
    await terminal.press('Enter', DIALOG);
    await until(() => box.exists('one'));
  });
});
