import { describe, expect, test } from 'vitest';
import { OWNER } from '../support/fake-telegram.ts';
import { until } from '../support/sandbox.ts';
import { afk, auditOf, away, DIALOG, POLICY, workstation } from './harness.ts';
import { bash } from './scripted-model.ts';

const END = 'All finished.';

/** Each starts a session, and resolves when its turn has ended. */
const CLIENTS = {
  'claude -p': (box) => box.print(),
  'terminal UI': (box) => box.open().shows(END),
};

describe.each(Object.entries(CLIENTS))('%s', (_, session) => {
  test('an allowed call runs with no card; a denied one does not run, and the model sees why', async () => {
    const { box, phone, model } = await away([bash('touch allowed'), bash('touch denied'), END]);
    await session(box);
    expect([box.exists('allowed'), box.exists('denied')]).toEqual([true, false]);
    expect(model.results[1]).toEqual({ isError: true, text: expect.stringContaining('Use the staging folder.') });
    expect(phone.messages.filter(({ text }) => text.includes('touch'))).toEqual([]);
    expect(await auditOf(box)).toMatchObject([
      { verdict: 'allow', rules: [{ id: 'scratch' }] },
      { verdict: 'deny', rules: [{ id: 'keep-out' }] },
    ]);
  });

  test('Approve runs an unmatched call, Deny stops one, and a reply is passed on', async () => {
    const { box, phone, model } = await away([bash('touch one'), bash('touch two'), bash('touch three'), END]);
    const ended = session(box);
    phone.tap(await phone.card('touch one'), 'Approve');
    phone.tap(await phone.card('touch two'), 'Deny');
    phone.reply(await phone.card('touch three'), 'call it four');
    await ended;
    expect(['one', 'two', 'three'].map((file) => box.exists(file))).toEqual([true, false, false]);
    expect(model.results[2].text).toContain('call it four');
    const answers = (await auditOf(box)).map(({ answer }) => `${answer.result} by ${answer.by.name}`);
    expect(answers).toEqual(['allowed by Owner', 'denied by Owner', 'denied by Owner']);
  });

  test('Allow All shows the rule and saves it, and the next such call needs no card', async () => {
    const { box, phone, model } = await away([bash('sh make.sh --one'), bash('sh make.sh --two'), END]);
    box.write('make.sh', 'echo "$1" >> made');
    box.git('add', 'make.sh');
    box.git('commit', '--quiet', '--message=Add a script');
    const ended = session(box);
    const card = await phone.card('make.sh --one');
    phone.tap(card, 'Allow All');
    await phone.shows(card, 'Pattern');
    expect(card.text).toContain('make.sh *');
    phone.tap(card, 'Pattern');
    await ended;
    expect(box.read('afk.policy.local.yaml')).toContain('make.sh *');
    expect([box.read('made'), model.results.length]).toEqual(['--one\n--two\n', 2]);
    expect(phone.messages.filter(({ text }) => text.includes('make.sh --two'))).toEqual([]);
  });

  test("an unanswered card ends by its rule's `on_timeout`", async () => {
    const rule = (action) =>
      `  - { action: ask-remote, command: touch late-${action}, timeout: 3s, on_timeout: ${action} }`;
    const policy = POLICY + ['deny', 'allow', 'wait'].map(rule).join('\n');
    const script = [bash('touch late-deny'), bash('touch late-allow'), bash('touch late-wait'), END];
    const { box, phone } = await away(script, { policy });
    const ended = session(box);
    await phone.shows(await phone.card('late-deny'), 'Timed out: denied');
    await phone.shows(await phone.card('late-allow'), 'Timed out: allowed');
    const waiting = await phone.card('late-wait');
    const shownAt = Date.now();
    await until(() => Date.now() - shownAt > 4000);
    phone.tap(waiting, 'Approve');
    await ended;
    expect(['deny', 'allow', 'wait'].map((action) => box.exists(`late-${action}`))).toEqual([false, true, true]);
  });
});

describe('the terminal', () => {
  const askOnTimeout = `${POLICY}    timeout: 2s\n    on_timeout: ask\n`;

  test('takes over after `on_timeout: ask`', async () => {
    const { box, phone } = await away([bash('touch asked'), END], { policy: askOnTimeout });
    const terminal = box.open();
    await phone.message('Timed out: left to the terminal');
    await terminal.press('Enter', DIALOG);
    await until(() => box.exists('asked'));
  });

  test('is missing in `claude -p`, where `on_timeout: ask` denies', async () => {
    const { box, model } = await away([bash('touch asked')], { policy: askOnTimeout });
    await box.print();
    expect([box.exists('asked'), model.results[0].isError]).toEqual([false, true]);
  });

  test.each([
    ['Enter', 'it ran', true],
    ['Escape', 'Answered at the keyboard', false],
  ])('can answer first with %s, which closes the card', async (key, closing, ran) => {
    const { box, phone } = await away([bash('touch one'), END]);
    const terminal = box.open();
    const card = await phone.card('touch one');
    await terminal.press(key, DIALOG);
    await phone.shows(card, closing);
    expect([card.buttons, box.exists('one')]).toEqual([[], ran]);
  });

  test('gets a waiting question back after `afk off`', async () => {
    const { box, phone } = await away([bash('touch one'), END]);
    const terminal = box.open();
    const card = await phone.card('touch one');
    await afk(box, 'off');
    await phone.shows(card, 'Withdrawn');
    expect([terminal.screen, box.exists('one')]).toEqual([expect.stringContaining(DIALOG), false]);
  });

  test('closes the card when it is closed', async () => {
    const { box, phone } = await away([bash('touch one')]);
    const terminal = box.open();
    const card = await phone.card('touch one');
    await terminal.close();
    await phone.shows(card, 'the session ended');
  });

  test('says at the start that rules wait for trust', async () => {
    const box = await workstation([], { 'afk.policy.yaml': POLICY });
    await afk(box, 'install');
    await box.open([]).shows('afk trust');
  });
});

test("a call that Claude Code's own ask rule also covers needs one card", async () => {
  const { box, phone } = await away([bash('touch asked'), END]);
  box.write('~/.claude/settings.json', { permissions: { ask: ['Bash(touch asked:*)'] } });
  const ended = box.print();
  phone.tap(await phone.card('touch asked'), 'Approve');
  await ended;
  expect([box.exists('asked'), phone.messages.filter(({ text }) => text.includes('touch asked')).length]).toEqual([
    true,
    1,
  ]);
});

test("a deny holds over Claude Code's own allow, even when NODE_OPTIONS makes Node print", async () => {
  const { box } = await away([bash('touch denied')]);
  const env = { NODE_OPTIONS: `--require ${box.write('~/chatty.cjs', 'console.log("loaded")')}` };
  await box.print(['--allowedTools', 'Bash'], { env });
  expect([box.exists('denied'), box.model.results[0].isError]).toEqual([false, true]);
});

test('a call is blocked when the hook is killed', async () => {
  const { box, model } = await away([bash('touch allowed')], { install: 'install' });
  box.write('~/.afk/hook.sh', 'kill -9 $$');
  await box.print(['--allowedTools', 'Bash']);
  expect([box.exists('allowed'), model.results[0].isError]).toEqual([false, true]);
});

test('allow, deny and ask hold in auto mode, where the terminal UI starts', async () => {
  const { box, phone } = await away([bash('touch allowed'), bash('touch denied'), bash('touch asked'), END]);
  const terminal = box.open(['go'], { mode: 'auto' });
  phone.tap(await phone.card('touch asked'), 'Approve');
  await terminal.shows(END);
  expect(['allowed', 'denied', 'asked'].map((file) => box.exists(file))).toEqual([true, false, true]);
});

test('a rule with approvers opens no dialog, even at the desk', async () => {
  const policy = `${POLICY}    approvers: [${OWNER.id}]\n`;
  const { box, phone } = await away([bash('touch asked'), END], { policy });
  await afk(box, 'off');
  const terminal = box.open();
  const card = await phone.card('touch asked');
  expect(terminal.screen).not.toContain(DIALOG);
  phone.tap(card, 'Approve');
  await terminal.shows(END);
  expect(box.exists('asked')).toBe(true);
});
