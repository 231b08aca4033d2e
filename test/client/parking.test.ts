import { describe, expect, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { pending } from '../support/session.ts';
import { away, POLICY } from './harness.ts';
import { bash } from './scripted-model.ts';

const policy = `${POLICY}  - { id: count, action: ask-remote, command: mkdir *, timeout: 2s, on_timeout: park }\n`;
/** It fails the second time, and so shows how often it ran. */
const PARKS = bash('mkdir made');

describe.each(['the terminal UI in tmux', 'the terminal UI elsewhere', 'claude -p'])('under %s', (host) => {
  test('a call parks, the next runs, a late answer wakes the session, and the call runs once', async () => {
    const script = [PARKS, bash('touch allowed'), 'The folder waits.', PARKS, PARKS, 'All done.'];
    const { box, phone, model } = await away(script, { policy });
    const run = host === 'claude -p' ? box.print() : box.open(['go'], { tmux: host.endsWith('tmux') });
    const card = await phone.shows(await phone.card('mkdir made'), 'Parked.');
    await phone.message('Waiting for you');
    expect([box.exists('made'), box.exists('allowed')]).toEqual([false, true]);

    phone.reply(card, 'ok');
    const last = await phone.card('All done.');
    expect(model.heard).toContain('approved your parked call');
    expect(model.results.map(({ text }) => /parked as request/.test(text))).toEqual([true, false, false, true]);
    expect(box.exists('made')).toBe(true);
    phone.tap(last, 'Finish');
    await run;
  });
});

test('a late approval is void once the script behind the call has changed', async () => {
  const ship = bash('sh ship.sh');
  const change = () => {
    box.write('ship.sh', 'mkdir made\ntouch allowed-too\n');
    return ship;
  };
  const { box, phone } = await away([ship, 'It waits.', change, 'It waits again.'], { policy });
  box.write('ship.sh', 'mkdir made\n');
  box.open();
  const card = await phone.card('sh ship.sh');
  await phone.card('It waits.');
  phone.tap(card, 'Approve');
  await phone.card('What it would do has changed');
  await phone.card('It waits again.');
  expect([box.exists('made'), box.exists('allowed-too')]).toEqual([false, false]);
});

test('a parked question is answered late', async () => {
  const options = ['Postgres', 'SQLite'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Which database?', header: 'Database', options, multiSelect: false }];
  const script = [{ tool: 'AskUserQuestion', input: { questions } }, 'It waits.', 'Noted.'];
  const { box, phone, model } = await away(script, { policy: `${POLICY}defaults: { timeout: 2s, on_timeout: park }` });
  const terminal = box.open();
  await phone.card('It waits.');
  phone.tap(await phone.card('Tap one'), 'SQLite');
  await terminal.shows('Noted.');
  expect(model.heard).toContain('Which database? SQLite');
});

test('a session that has ended is resumed if the person asks for that', async () => {
  const serversAtAnswer = [];
  const answer = () => {
    serversAtAnswer.push(...box.servers());
    return 'Made it.';
  };
  const { box, phone } = await away([PARKS, 'The folder waits.', PARKS, answer], { policy });
  // The daemon keeps no key from a terminal, so the client has to find its own.
  const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC } = box.env;
  box.write('~/.claude/settings.json', {
    env: { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC },
  });
  const run = box.print();
  const card = await phone.card('mkdir made');
  phone.tap(await phone.card('The folder waits.'), 'Finish');
  await run;
  phone.tap(card, 'Approve');
  phone.tap(await phone.shows(card, 'Resume the session'), 'Resume the session');
  await phone.message('Made it.');
  expect(box.exists('made')).toBe(true);
  await until(async () => (await pending(box)).length === 0);
  // The run's tmux server is where the user's `tmux` would look for it, and goes when the run ends.
  expect(serversAtAnswer).toEqual([expect.stringMatching(/^afk-/)]);
  await until(() => box.servers().length === 0);
});
