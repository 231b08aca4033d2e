import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectInvariants, killDaemon } from '../faults/invariants.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { until } from '../support/sandbox.ts';
import { audit, bash, callTo, HEADLESS, pending, Session } from '../support/session.ts';

const SOON = { timeout_seconds: 1, timeout_action: 'park' };
const PARKED = { verdict: 'deny', reason: expect.stringContaining('parked as request') };
const asleep = () => gatewayWithPhone('on', SOON);
const idIn = ({ reason }) => /request (\w+)/.exec(reason)?.[1] ?? '';

it.each([
  ['nothing', '', '', 300_000, 'park'],
  ['`on_timeout: park`', '', ', on_timeout: park', 300_000, 'park'],
  ["a rule's timeout", '', ', timeout: 15m', 900_000, 'deny'],
  ["a rule's action", '', ', on_timeout: deny', 3_600_000, 'deny'],
  ['a default timeout', 'defaults: { timeout: 10m }\n', '', 600_000, 'deny'],
  ['a default action', 'defaults: { on_timeout: ask }\n', '', 3_600_000, 'ask'],
  ['both', 'defaults: { on_timeout: park }\n', ', timeout: 20m', 1_200_000, 'park'],
])('a policy that sets %s keeps its meaning', (_, defaults, terms, milliseconds, action) => {
  const policy = policyOf(defaults + rules(`action: ask-remote, command: ship${terms}`));
  expect(judged(policy, 'ship').question?.timeout).toEqual({ milliseconds, action });
});

it('parks a call, joins its repeat, parks the next at once, and grants a late approval once', async () => {
  const { box, phone, headless } = await asleep();
  const first = await headless.gate(bash('npm publish'));
  expect(first).toMatchObject(PARKED);
  const card = await phone.shows(await phone.card('npm publish'), 'Parked. Claude goes on');
  expect(idIn(await headless.gate(callTo('Bash', { command: 'npm publish', description: 'Again' })))).toBe(idIn(first));
  expect(await headless.gate(bash('touch x'))).toMatchObject(PARKED);
  expect(
    (await pending(box)).map(({ state, parkedAt = 0, createdAt }) => [state.kind, parkedAt - createdAt >= 1000]),
  ).toEqual([
    ['parked', true],
    ['parked', false],
  ]);

  phone.reply(card, 'yes');
  await phone.shows(card, 'Approved by');
  const next = await headless.gate(bash('npm test'));
  expect(next.output.hookSpecificOutput.additionalContext).toContain('approved your parked call `npm publish`');
  expect(await headless.gate(bash('npm publish'))).toMatchObject({
    verdict: 'allow',
    reason: expect.stringContaining('approved by'),
  });
  const again = await headless.gate(bash('npm publish'));
  expect([again.verdict, idIn(again) === idIn(first)]).toEqual(['deny', false]);
  expect((await audit(box)).map(({ answer }) => answer?.how)).toEqual([
    'approve',
    'repeated',
    'parked',
    undefined,
    'granted',
    'parked',
  ]);
  // The person has shown up, so this one waited for them again.
  expect((await audit(box)).at(-1)?.answer?.waitedMs).toBeGreaterThanOrEqual(1000);
});

describe('a late approval', () => {
  async function approved(command: string, files = {}) {
    const { box, headless, terminal } = await gateway('on', { '~/.afk/config.json': SOON, ...files });
    expect(await box.afk(['approve', idIn(await headless.gate(bash(command)))])).toMatchObject({ code: 0 });
    return { box, headless, terminal };
  }

  it('goes to no other call, folder or session', async () => {
    const { box, headless } = await approved('npm publish', { 'api/a': '' });
    const others = await Promise.all([
      headless.gate(bash('npm publish --tag next')),
      headless.gate(bash('npm publish', { cwd: box.path('api') })),
      headless.gate(callTo('Bash', { command: 'npm publish', dangerouslyDisableSandbox: true })),
      new Session(box, HEADLESS).gate(bash('npm publish')),
    ]);
    expect(others.map(({ verdict }) => verdict)).toEqual(['deny', 'deny', 'deny', 'deny']);
    expect((await headless.gate(bash('npm publish'))).verdict).toBe('allow');
  });

  it('goes to one of many calls at once, and to both hooks of that one', async () => {
    const { headless } = await approved('npm publish');
    const calls = [1, 2, 3].map(() => bash('npm publish'));
    const replies = await Promise.all(
      calls.map((call) => Promise.all(['a', 'b'].map((via) => headless.gate(call, ['--via', via])))),
    );
    expect(replies.map((twins) => twins.map(({ verdict }) => verdict).join()).sort()).toEqual([
      'allow,allow',
      'deny,deny',
      'deny,deny',
    ]);
  });

  it('is void once the call would do something else', async () => {
    const { box, headless } = await approved('rm *.log', { 'a.log': '' });
    box.write('precious.log', '');
    expect(await headless.gate(bash('rm *.log'))).toMatchObject(PARKED);
    expect((await box.afk(['pending'])).stdout).toContain('What it would do has changed since request');
  });

  it.each([
    ['a deny', '{ action: deny, command: npm publish }'],
    ['approvers', '{ action: ask-remote, command: npm publish, approvers: [1] }'],
  ])('gives way to %s that the policy has gained', async (_, rule) => {
    const { box, headless } = await approved('npm publish');
    box.write('afk.policy.yaml', `rules: [${rule}]`);
    expect((await headless.gate(bash('npm publish'))).verdict).toBe('deny');
  });

  it("needs no daemon, holds at the desk, and answers that call's own dialog", async () => {
    const { box, headless } = await approved('npm publish');
    await box.afk(['off']);
    await box.afk(['daemon', 'stop']);
    const call = bash('npm publish');
    expect([(await headless.gate(call)).verdict, (await headless.dialog(call)).verdict]).toEqual(['allow', 'allow']);
    const later = bash('npm publish');
    expect([(await headless.gate(later)).verdict, (await headless.dialog(later)).verdict]).toEqual(['deny', 'none']);
  });
});

it('keeps a parked request through a restart, `afk off` and the end of its session', async () => {
  const { box, phone, headless } = await asleep();
  await headless.send('SessionStart');
  await headless.gate(bash('npm publish'));
  const card = await phone.shows(await phone.card(), 'Parked.');
  await headless.send('SessionEnd');
  await killDaemon(box);
  await box.afk(['off']);
  await box.afk(['daemon', 'stop']);
  expect((await box.afk(['pending'])).stdout).toContain('Parked.');
  phone.tap(card, 'Deny');
  await phone.shows(card, `claude --resume ${headless.id}`);
  expect(card.buttons.map(({ text }) => text)).toEqual(['Resume the session']);
  await expectInvariants(box, phone, { publish: 'deny' });
});

it('closes the card of a parked call that is made again at the desk, or that the keyboard had approved', async () => {
  const { box, terminal } = await gateway('on', { '~/.afk/config.json': SOON });
  const [ran, repeated] = [bash('touch ran'), bash('touch repeated')];
  for (const call of [ran, repeated]) await terminal.gate(call).then(() => terminal.dialog(call));
  await terminal.send('PostToolUse', ran);
  expect(await pending(box)).toHaveLength(1);
  await box.afk(['off']);
  await terminal.gate(bash('touch repeated'));
  expect(await pending(box)).toEqual([]);
});

it.each([
  [
    'a denial',
    callTo('Bash', { command: 'npm publish' }),
    ['deny', 'use', 'pnpm'],
    /denied your parked call.*use pnpm/,
  ],
  [
    'an answer',
    callTo('AskUserQuestion', { questions: [{ question: 'Which?' }] }),
    ['approve', '--answer', 'SQLite'],
    /Which\? SQLite/,
  ],
  ['an approved plan', callTo('ExitPlanMode', { plan: 'Do it' }), ['approve'], /approved your parked plan/],
])('wakes the session with %s, even with no phone', async (_, call, [verb, ...words], news) => {
  const { box, terminal } = await gateway('on', { '~/.afk/config.json': SOON });
  await terminal.gate(call);
  const id = idIn(await terminal.dialog(call));
  const idle = terminal.send('Stop', {}, ['--wait']);
  await until(async () => (await pending(box)).length === 2);
  await box.afk([verb, id, ...words]);
  expect(await idle).toMatchObject({ code: 2, stderr: expect.stringMatching(news) });
});

it('tells a session that was busy when its turn ends', async () => {
  const { box, headless } = await gateway('on', { '~/.afk/config.json': SOON });
  const ids = [idIn(await headless.gate(bash('touch a'))), idIn(await headless.gate(bash('touch b')))];
  expect((await box.afk(['pending'])).stdout).toContain(`afk approve ${ids.join(' ')}`);
  expect(await box.afk(['deny', ...ids, 'not', 'now'])).toMatchObject({
    code: 0,
    stdout: `Denied ${ids[0]}.\nDenied ${ids[1]}.\n`,
  });
  expect((await headless.send('Stop', {}, ['--wait'])).stderr).toMatch(/touch a.*not now.*touch b.*not now/s);
});

it('answers the ids that it can, and fails for the rest', async () => {
  const { box, headless } = await gateway('on', { '~/.afk/config.json': SOON });
  const id = idIn(await headless.gate(bash('touch a')));
  expect(await box.afk(['approve', 'bbbbbb', id])).toMatchObject({ code: 2, stdout: `Approved ${id}.\n` });
});

it('releases the parked calls that a late Allow All covers', async () => {
  const { box, headless } = await gateway('on', { '~/.afk/config.json': SOON });
  const id = idIn(await headless.gate(bash('mytool sync a.txt')));
  await headless.gate(bash('mytool sync b.txt'));
  await box.afk(['approve', id, '--all']);
  expect(await pending(box)).toEqual([]);
  expect((await headless.send('Stop', {}, ['--wait'])).stderr).toContain(
    'A new rule allows your parked call `mytool sync b.txt`',
  );
});

describe('the queue', () => {
  it('ends the night with what was done and what waits, and "all" is only what it listed', async () => {
    const { box, phone, headless } = await asleep();
    box.write('~/.afk/afk.policy.yaml', `extends: afk:recommended\n${rules('action: deny, command: mytool wipe')}`);
    await headless.gate(callTo('Write', { file_path: box.path('src/cart.ts'), content: '' }));
    for (const command of ['git commit -m "Fix <the> cart"', 'mytool wipe', 'git push', 'npm publish'])
      await headless.gate(bash(command));
    void headless.send('Stop', { last_assistant_message: 'Two steps wait.' }, ['--wait']);
    const summary = await phone.message('Waiting for you');
    expect(summary.text).toMatch(
      /Changed 1 file: src\/cart.ts\n1 commit: Fix <the> cart\n1 denied: mytool wipe\nTwo steps wait.*1\..*git push.*2\..*npm publish/s,
    );
    expect((await box.afk(['log', '--summary'])).stdout).toMatch(
      /1 commit\n +Fix <the> cart.*2 parked\n +git push.*Last message\n +Two steps wait/s,
    );
    phone.reply(summary, 'yes');
    await phone.message('nothing was sent');

    await new Session(box, HEADLESS).gate(bash('gh release create v1'));
    expect(await phone.toast(phone.tap(summary, 'Approve all 2'))).toBe('Approved 2 of 2.');
    await phone.shows(summary, 'gh release create');
    expect((await pending(box)).filter(({ kind }) => kind === 'call')).toMatchObject([
      { summary: 'gh release create v1' },
    ]);
  });

  it('lists what does not fit by its number, and shows a card again', async () => {
    const { phone, headless } = await asleep();
    await headless.gate(bash('touch first'));
    await Promise.all(
      Array.from({ length: 13 }, (_, index) => headless.gate(bash(`touch ${'x'.repeat(300)}${index}`))),
    );
    phone.say('/pending');
    const queue = await phone.message('And 2 more');
    const before = phone.messages.filter(({ text }) => text.includes('wants to run a command\ntouch first')).length;
    phone.tap(queue, 'Show 1');
    await until(
      () => phone.messages.filter(({ text }) => text.includes('wants to run a command\ntouch first')).length > before,
    );
  });
});

it('the manual quotes what the model is told', async () => {
  const { headless } = await gateway('on', { '~/.afk/config.json': SOON });
  const { reason } = await headless.gate(bash('npm publish'));
  expect(readFileSync('docs/night.md', 'utf8').replaceAll('\n> ', ' ')).toContain(
    reason.replace(/request \w+/, 'request k3f9qx'),
  );
});
