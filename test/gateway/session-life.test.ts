import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { modeOf } from '../../src/state/modes.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { bash, pending, Session, TERMINAL } from '../support/session.ts';

const STOP = { last_assistant_message: 'All tests pass.' };

describe('a finished turn', () => {
  it('takes a reply as the next instruction, in its own session only', async () => {
    const { box, phone, terminal } = await gatewayWithPhone();
    const reply = terminal.send('Stop', STOP);
    const card = await phone.message('All tests pass.');
    const other = new Session(box);
    void other.send('Stop', { last_assistant_message: 'Other work is done.' });
    await phone.message('Other work');
    phone.reply(card, 'now open a pull request');
    expect(await reply).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('now open a pull request'),
    });
    expect(await pending(box)).toMatchObject([{ origin: { sessionId: other.id } }]);
  });

  it('stops waiting when the user types, but not when a background task wakes the session', async () => {
    const { box, terminal } = await gatewayWithPhone();
    const reply = terminal.send('Stop', STOP);
    await terminal.waiting();
    await terminal.prompt('<task-notification>done</task-notification>');
    expect(await pending(box)).toHaveLength(1);
    await terminal.prompt('next');
    expect(await reply).toMatchObject({ code: 0, stderr: '' });
  });

  it('retires the waiter of the turn before', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    const first = terminal.send('Stop', STOP);
    const card = await phone.message('All tests pass.');
    void terminal.send('Stop', { last_assistant_message: 'More.' });
    expect((await first).code).toBe(0);
    await phone.shows(card, 'moved on');
  });

  it('waits as long as CC_REMOTE_STOP_TIMEOUT says', async () => {
    const { box, phone } = await gatewayWithPhone();
    expect((await new Session(box, { ...TERMINAL, CC_REMOTE_STOP_TIMEOUT: '1' }).send('Stop', STOP)).code).toBe(0);
    await phone.message('No instruction');
  });

  it.each([
    ['on', { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }],
    ['readonly', TERMINAL],
  ] as const)('only sends a notice when %s under %o', async (mode, env) => {
    const { box, phone } = await gatewayWithPhone(mode);
    expect((await new Session(box, env).send('Stop', STOP)).code).toBe(0);
    expect((await phone.message('All tests pass.')).buttons).toEqual([]);
  });

  it.each([
    ['at the desk', 'off', {}, STOP],
    ['in the runner', 'on', { AFK_RUN: '1' }, STOP],
    ['while a subagent runs', 'on', {}, { ...STOP, background_tasks: [{ type: 'subagent' }] }],
  ] as const)('starts nothing %s', async (_, mode, env, fields) => {
    const { box } = await gatewayWithPhone(mode);
    await new Session(box, env).send('Stop', fields);
    expect(box.exists('~/.afk/run')).toBe(false);
  });

  it('reports an API failure', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    await terminal.send('StopFailure', { error: 'billing_error', last_assistant_message: 'Credit balance is too low' });
    expect((await phone.message('Credit balance')).text).toContain('billing');
  });
});

describe('a session', () => {
  it.each([
    ['rules wait for trust', 'rules: [{ action: allow, command: make * }]', /^afk: 1 rule .*`afk trust`$/],
    ['its policy is broken', 'rules: [{ action: alow, command: make * }]', /^afk: a policy does not load.*alow.*$/],
  ])('starts with one line when %s', async (_, policy, line) => {
    const { terminal } = await gateway('off', { 'afk.policy.yaml': policy });
    expect((await terminal.send('SessionStart')).output.systemMessage).toMatch(line);
  });

  it('starts silently when all is well', async () => {
    const { terminal } = await gateway();
    expect(await terminal.send('SessionStart')).toMatchObject({ code: 0, stdout: '', stderr: '' });
  });

  it('takes a first instruction', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    const reply = terminal.send('SessionStart', { source: 'startup' }, ['--wait']);
    phone.reply(await phone.card(), 'fix the build');
    expect(await reply).toMatchObject({ code: 2, stderr: expect.stringContaining('fix the build') });
  });

  it('sends nothing when it starts with a prompt', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    await terminal.prompt('fix the build');
    expect((await terminal.send('SessionStart', { prompt_id: undefined }, ['--wait'])).code).toBe(0);
    expect(phone.messages).toEqual([]);
  });

  it('takes no first instruction when it is cleared at once', async () => {
    const { box, phone, terminal } = await gatewayWithPhone();
    const reply = terminal.send('SessionStart', { source: 'startup' }, ['--wait']);
    await until(
      () => box.exists('~/.afk/sessions') && readdirSync(box.path('~/.afk/sessions'), { recursive: true }).length > 1,
    );
    await terminal.send('SessionEnd', { reason: 'clear' });
    expect((await reply).code).toBe(0);
    expect(phone.messages).toEqual([]);
  });

  it('names its latest prompt on cards, and closes them when it ends', async () => {
    const { phone, terminal } = await gatewayWithPhone();
    await terminal.prompt('add the cart');
    const { reply } = await terminal.raise(bash('touch x'));
    const card = await phone.card('add the cart');
    await terminal.send('SessionEnd');
    expect((await reply).verdict).toBe('none');
    await phone.shows(card, 'session ended');
  });
});

describe('a slash command', () => {
  const slash = (session: Session, command_name: string) => session.send('UserPromptExpansion', { command_name });

  it('switches its own session, with no model turn', async () => {
    const { box, terminal } = await gateway('off');
    expect((await slash(terminal, 'afk:enable')).output).toMatchObject({ decision: 'block' });
    expect([modeOf(box.home, { sessionId: terminal.id }), modeOf(box.home)]).toEqual(['on', 'off']);
    expect((await slash(terminal, 'afk:status')).reason).toMatch(/^mode +on/);
    await slash(terminal, 'afk:disable');
    expect(modeOf(box.home, { sessionId: terminal.id })).toBe('off');
  });

  it('holds across /clear', async () => {
    const { box } = await gateway('off');
    const env = { ...TERMINAL, CLAUDE_PID: `${process.pid}` };
    const [before, after] = [new Session(box, env), new Session(box, env)];
    await slash(before, 'afk:on');
    await before.send('SessionEnd', { reason: 'clear' });
    await after.send('SessionStart', { source: 'clear' });
    expect(modeOf(box.home, { sessionId: after.id })).toBe('on');
  });

  it("is left alone if it is not afk's", async () => {
    const { terminal } = await gateway();
    expect((await slash(terminal, 'review')).stdout).toBe('');
  });
});
