import { expect, it } from 'vitest';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { audit, bash, HEADLESS, pending, Session } from '../support/session.ts';

const LOCAL = 'afk.policy.local.yaml';

it('shows the rule, saves it, lets the next such call run with no card, and undoes it', async () => {
  const { box, phone, terminal } = await gatewayWithPhone();
  const { reply } = await terminal.raise(bash('npm run build -- --watch'));
  const card = await phone.card();
  phone.tap(card, 'Allow All');
  phone.tap(await phone.shows(card, 'npm run build *'), 'Pattern');
  expect((await reply).verdict).toBe('allow');
  expect(box.read(LOCAL)).toContain('npm run build *');
  expect((await terminal.gate(bash('npm run build'))).verdict).toBe('allow');

  await phone.toast(phone.tap(await phone.shows(card, 'Undo'), 'Undo'));
  expect((await terminal.gate(bash('npm run build'))).verdict).toBe('ask');
  expect((await audit(box))[0]?.answer).toMatchObject({
    how: 'allow-all',
    summary: expect.stringContaining('removed'),
  });
});

it('releases the other requests that the rule covers, and no more', async () => {
  const { box, terminal, headless } = await gateway();
  const first = await terminal.raise(bash('npm run build'));
  const covered = headless.gate(bash('npm run build -- --fast'));
  void headless.gate(bash('npm run build && touch x'));
  void headless.dialog(bash('npm test'));
  await until(async () => (await pending(box)).length === 4);
  expect((await box.afk(['approve', first.request.id, '--all'])).stdout).toContain('npm run build *');
  expect(await covered).toMatchObject({ verdict: 'allow', reason: expect.stringContaining('new rule') });
  expect(await pending(box)).toHaveLength(2);
});

it('keeps a session rule to its session, out of every policy file, and until the session ends', async () => {
  const { box, terminal } = await gateway();
  const { request } = await terminal.raise(bash('npm run build'));
  await box.afk(['approve', request.id, '--all', 'session']);
  const verdictIn = async (session: Session) => (await session.gate(bash('npm run build -- -v'))).verdict;
  expect([await verdictIn(terminal), await verdictIn(new Session(box)), box.exists(LOCAL)]).toEqual([
    'allow',
    'ask',
    false,
  ]);
  await terminal.send('SessionEnd');
  expect(await verdictIn(terminal)).toBe('ask');
});

it.each([
  ['a written rule asks', 'npm publish', {}],
  [
    'the rule would break a test',
    'make deploy',
    { 'afk.policy.yaml': 'tests: [{ command: make deploy, expect: ask-remote }]' },
  ],
])('keeps the request waiting when %s', async (_, command, files) => {
  const { box } = await gateway('on', files);
  const session = new Session(box, HEADLESS);
  void session.gate(bash(command));
  expect((await box.afk(['approve', (await session.waiting()).id, '--all'])).code).toBe(1);
  expect([(await pending(box)).length, box.exists(LOCAL)]).toEqual([1, false]);
});

it("releases no request that another session's own settings ask about", async () => {
  const { box, terminal } = await gateway('on', {
    '~/work/settings.json': { permissions: { ask: ['Bash(npm test:*)'] } },
  });
  const other = new Session(box, { ...HEADLESS, CLAUDE_CONFIG_DIR: box.path('~/work') });
  const first = await terminal.raise(bash('npm run build'));
  void other.gate(bash('npm test'));
  await other.waiting();
  await box.afk(['approve', first.request.id, '--all']);
  expect(await pending(box)).toMatchObject([{ origin: { sessionId: other.id } }]);
});

it('releases only by the new rule, and not by one that was written meanwhile', async () => {
  const { box, terminal, headless } = await gateway();
  const first = await terminal.raise(bash('npm run build'));
  void headless.gate(bash('mytool sync'));
  await headless.waiting();
  box.write(
    '~/.afk/afk.policy.yaml',
    `${box.read('~/.afk/afk.policy.yaml')}  - { action: allow, command: mytool * }\n`,
  );
  await box.afk(['approve', first.request.id, '--all']);
  expect(await pending(box)).toHaveLength(1);
});

it('offers no rule for a tool that `allow_all_tools` leaves out', async () => {
  const { box, headless } = await gateway('on', { '~/.afk/config.json': { allow_all_tools: ['Edit'] } });
  void headless.gate(bash('npm run build'));
  const { id } = await headless.waiting();
  expect(await box.afk(['approve', id, '--all'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('allow_all_tools'),
  });
});
