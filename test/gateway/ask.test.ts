import { describe, expect, it } from 'vitest';
import { OWNER, STRANGER } from '../support/fake-telegram.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { audit, bash, callTo, daemonPid, pending, Session, TERMINAL } from '../support/session.ts';

const QUESTION = { questions: [{ question: 'Which one?', options: [{ label: 'Postgres' }, { label: 'SQLite' }] }] };

describe('a card', () => {
  it.each([
    ['Approve', 'allow', 'allowed'],
    ['Deny', 'deny', 'denied'],
  ])('does what %s says, and the log names who tapped', async (button, verdict, result) => {
    const { box, phone, terminal } = await gatewayWithPhone();
    const { reply } = await terminal.raise(bash('touch x'));
    phone.tap(await phone.card('touch x'), button);
    expect((await reply).verdict).toBe(verdict);
    expect(await audit(box)).toMatchObject([
      {
        verdict: 'ask-remote',
        answer: { result, by: { via: 'telegram', id: OWNER.id }, waitedMs: expect.any(Number) },
      },
    ]);
  });

  it('passes a reply on as guidance', async () => {
    const { phone, headless } = await gatewayWithPhone();
    const reply = headless.gate(bash('npm publish'));
    phone.reply(await phone.card('npm publish'), 'tag it first');
    expect(await reply).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('tag it first') });
  });

  it('goes out for a prompt that Claude Code raises on an allowed call', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    const { reply } = await terminal.raise(bash('npm test'));
    phone.tap(await phone.card('Claude Code asks'), 'Deny');
    expect((await reply).verdict).toBe('deny');
  });

  it("also answers the prompt of Claude Code's own ask rule, once", async () => {
    const { phone, headless } = await gatewayWithPhone();
    const call = bash('npm publish');
    const reply = headless.gate(call);
    phone.tap(await phone.card(), 'Approve');
    await reply;
    expect((await headless.dialog(call)).verdict).toBe('allow');
    expect(phone.messages).toHaveLength(1);

    const again = headless.dialog(call);
    phone.tap(await phone.card(), 'Deny');
    expect((await again).verdict).toBe('deny');
  });

  it('goes out once when afk is installed twice', async () => {
    const { box, phone, terminal } = await gatewayWithPhone();
    const call = bash('npm publish');
    const wirings = ['settings', 'plugin'].map((via) => ['--via', via]);
    await Promise.all(wirings.map((args) => terminal.gate(call, args)));
    const replies = Promise.all(wirings.map((args) => terminal.dialog(call, args)));
    phone.tap(await phone.card(), 'Approve');
    expect(await replies).toMatchObject([{ verdict: 'allow' }, { verdict: 'allow' }]);
    expect(phone.messages).toHaveLength(1);
    expect(box.read('~/.afk/audit.jsonl').trim().split('\n')).toHaveLength(2);
    expect(await audit(box)).toMatchObject([{ answer: { how: 'approve' } }]);
  });

  it('carries the choice for a question', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    const { reply } = await terminal.raise(callTo('AskUserQuestion', QUESTION));
    phone.tap(await phone.card('Which one?'), 'SQLite');
    expect((await reply).output.hookSpecificOutput.decision).toEqual({
      behavior: 'allow',
      updatedInput: { ...QUESTION, answers: { 'Which one?': 'SQLite' } },
    });
  });

  it('approves a plan in the form that Claude Code heeds', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    const plan = { plan: '1. Add the cart.', planFilePath: '/plan.md' };
    const { reply } = await terminal.raise(callTo('ExitPlanMode', plan));
    phone.reply(await phone.card('Add the cart'), 'yes');
    expect((await reply).output.hookSpecificOutput.decision).toEqual({ behavior: 'allow', updatedInput: plan });
  });
});

describe('an unanswered card', () => {
  it.each([
    ['deny', 'deny'],
    ['allow', 'allow'],
    ['ask', 'none'],
  ])('ends by `on_timeout: %s`', async (action, verdict) => {
    const { box, phone, terminal } = await gatewayWithPhone();
    expect((await terminal.dialog(bash(`soon ${action}`))).verdict).toBe(verdict);
    await phone.message('Timed out');
    expect(await audit(box)).toMatchObject([{ answer: { how: 'timed-out' } }]);
  });

  it("waits until just before Claude Code's own deadline under `wait`", async () => {
    const { terminal } = await gateway();
    const { createdAt, deadline } = (await terminal.raise(bash('soon wait'))).request;
    expect((deadline - createdAt) / 3_600_000).toBeCloseTo(23.98, 1);
  });

  it.each([
    ['soon allow', 'no card was sent'],
    ['soon ask', 'timed out'],
  ])('denies `%s` with no phone and no terminal', async (command, cause) => {
    const { headless } = await gateway();
    expect(await headless.gate(bash(command))).toMatchObject({
      verdict: 'deny',
      reason: expect.stringContaining(cause),
    });
  });
});

describe('the keyboard', () => {
  it('closes the card when the call has run, and then needs no more events', async () => {
    const { box, phone, terminal } = await gatewayWithPhone();
    const call = bash('touch x');
    const { reply } = await terminal.raise(call);
    const card = await phone.card();
    expect(box.exists('~/.afk/run/waiting')).toBe(true);
    await terminal.send('PostToolUse', call);
    expect((await reply).verdict).toBe('none');
    expect((await phone.shows(card, 'at the keyboard: it ran')).buttons).toEqual([]);
    expect(box.exists('~/.afk/run/waiting')).toBe(false);
  });

  it('corrects a denial that came after the keyboard had said yes', async () => {
    const { box, phone, terminal } = await gatewayWithPhone();
    const call = bash('touch x');
    const { reply } = await terminal.raise(call);
    const card = await phone.card();
    phone.tap(card, 'Deny');
    await reply;
    await terminal.send('PostToolUseFailure', call);
    await phone.shows(card, 'it ran');
    expect(await audit(box)).toMatchObject([{ answer: { result: 'allowed' }, earlierAnswers: [{ result: 'denied' }] }]);
  });

  it('closes the card when it makes Claude Code end the hook', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    const { reply } = await terminal.raise(bash('touch x'));
    const card = await phone.card();
    reply.child.kill();
    expect((await phone.shows(card, 'at the keyboard')).buttons).toEqual([]);
  });
});

describe('approvers', () => {
  it('decide before any dialog opens, even at the desk, and nobody else can allow', async () => {
    const { box, phone, terminal } = await gatewayWithPhone(
      'off',
      { telegram_user_ids: [OWNER.id, STRANGER.id] },
      -100,
    );
    const reply = terminal.gate(bash('deploy web'));
    const card = await phone.card('deploy web');
    const { id } = await terminal.waiting();
    expect(await phone.toast(phone.tap(card, 'Approve', STRANGER))).toMatch(/approver/i);
    expect(await box.afk(['approve', id])).toMatchObject({ code: 1, stderr: expect.stringContaining('approvers') });
    await box.afk(['off']);
    expect(await pending(box)).toHaveLength(1);
    phone.tap(card, 'Approve');
    expect((await reply).verdict).toBe('allow');
  });

  it('named by a repository are let in only once it is trusted', async () => {
    const { box, phone, terminal } = await gatewayWithPhone('on', { telegram_user_ids: [OWNER.id] }, -100);
    box.write('afk.policy.yaml', `rules: [{ action: ask-remote, command: ship *, approvers: [${STRANGER.id}] }]`);
    expect(await terminal.gate(bash('ship early'))).toMatchObject({
      verdict: 'deny',
      reason: expect.stringContaining('`afk trust`'),
    });

    await box.afk(['trust', '--yes']);
    const reply = terminal.gate(bash('ship later'));
    phone.tap(await phone.card('later'), 'Approve', STRANGER);
    expect((await reply).verdict).toBe('allow');
  });

  it('deny the call when they cannot be reached', async () => {
    const { terminal } = await gateway();
    expect(await terminal.gate(bash('deploy web'))).toMatchObject({
      verdict: 'deny',
      reason: expect.stringContaining('Telegram is not set up'),
    });
  });
});

describe('at the desk', () => {
  it.each([
    ['PostToolUse', (call) => call, { result: 'allowed', how: 'keyboard' }],
    ['PostToolBatch', (call) => ({ tool_calls: [call] }), { result: 'denied', how: 'keyboard' }],
    ['Stop', () => ({}), undefined],
  ])('leaves a prompt to the terminal, and logs what %s shows of the answer', async (event, fieldsOf, answer) => {
    const { box, terminal } = await gatewayWithPhone('off');
    const call = bash('npm publish');
    await terminal.gate(call);
    expect(await terminal.dialog(call)).toMatchObject({ code: 0, stdout: '' });
    expect(box.exists('~/.afk/run/waiting')).toBe(true);
    await terminal.send(event, fieldsOf(call));
    await terminal.send('Stop');
    expect((await audit(box))[0]?.answer).toEqual(answer && expect.objectContaining(answer));
    expect([box.exists('~/.afk/run/waiting'), await daemonPid(box)]).toEqual([false, undefined]);
  });

  it('tells the phone of a prompt under `readonly`, with no buttons', async () => {
    const { phone, terminal } = await gatewayWithPhone('readonly');
    expect((await terminal.dialog(bash('npm publish'))).verdict).toBe('none');
    expect((await phone.message('npm publish')).buttons).toEqual([]);
  });

  it('tells the phone of a `notify` rule, and decides as usual', async () => {
    const { phone, terminal } = await gatewayWithPhone('off');
    expect((await terminal.gate(bash('make watched'))).verdict).toBe('allow');
    expect((await phone.message('make watched')).buttons).toEqual([]);
  });

  it("sends a prompt to the phone after `away_after`, but never holds up a subagent's dialog", async () => {
    const { phone, terminal } = await gatewayWithPhone('off', { away_after: '1s' });
    expect((await terminal.dialog(bash('touch y', { agent_id: 'a1' }))).verdict).toBe('none');
    const asked = Date.now();
    const reply = terminal.dialog(bash('touch x'));
    phone.tap(await phone.card('touch x'), 'Approve');
    expect(Date.now() - asked).toBeGreaterThanOrEqual(1000);
    expect((await reply).verdict).toBe('allow');
    expect(phone.messages).toHaveLength(1);
  });
});

describe('switching off', () => {
  it('hands requests to the terminal, and approves none', async () => {
    const { box, phone, terminal, headless } = await gatewayWithPhone();
    const replies = Promise.all([terminal.dialog(bash('touch x')), headless.gate(bash('touch y'))]);
    await until(() => phone.messages.length === 2);
    expect((await box.afk(['off'])).stdout).toContain('Withdrew 2 waiting requests');
    expect(await replies).toMatchObject([{ verdict: 'none' }, { verdict: 'deny' }]);
    await until(() => phone.messages.every(({ buttons }) => buttons.length === 0));
  });

  it("leaves the runner's requests, which have no terminal", async () => {
    const { box } = await gateway('off');
    const runner = new Session(box, { ...TERMINAL, AFK_RUN: '1' });
    const reply = runner.gate(bash('touch x'));
    const { id } = await runner.waiting();
    await box.afk(['off']);
    await box.afk(['approve', id]);
    expect((await reply).verdict).toBe('allow');
  });
});

it('lets no timeout stand in for an approver', async () => {
  const policy = 'rules: [{ action: ask-remote, command: ship *, approvers: [4242], timeout: 1s, on_timeout: allow }]';
  const { box, phone, headless } = await gatewayWithPhone();
  box.write('~/.afk/afk.policy.yaml', policy);
  const reply = headless.gate(bash('ship it'));
  expect((await phone.card()).text).toContain('Denied at');
  expect((await reply).verdict).toBe('deny');
});

it('lets no timeout allow while a policy does not load', async () => {
  const { box, phone, terminal } = await gatewayWithPhone('on', { timeout_action: 'allow' });
  box.write('afk.policy.yaml', 'rules: [');
  void terminal.dialog(callTo('WebSearch', { query: 'x' }));
  expect((await phone.card()).text).toContain('Denied at');
});
