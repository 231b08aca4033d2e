import { renameSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { APPROVED, DENIED, logAnswer, logCall } from '../analysis/audit-lines.ts';
import { Sandbox, until } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

let box: Sandbox;

beforeAll(() => {
  box = new Sandbox();
  const rules = [{ id: 'git.push', file: 'afk:protect/git', line: 5 }];
  logCall(box, 'ancient', { time: '2020-01-01T12:00:00Z', verdict: 'allow', handling: 'allow' });
  logCall(box, 'git push', { rules }, APPROVED);
  logCall(box, 'deploy \x1b[2J', { project: box.path('../other'), session: 'second' }, DENIED);
});
afterAll(() => box.remove());

test('a line has the verdict, the rule, who answered and the wait', async () => {
  const { stdout } = await box.afk(['log']);
  expect(stdout).toContain(
    'shop  claude  ask-remote  git push  (git.push at afk:protect/git:5)  approved by Ann via telegram, waited 42s',
  );
  expect(stdout).not.toContain('\x1b');
});

test.each([
  [
    ['--since', '1h'],
    ['git', 'deploy'],
  ],
  [['--until', '2021-01-01'], ['ancient']],
  [['--project'], ['ancient', 'git']],
  [['--verdict', 'ask', '-n', '1'], ['deploy']],
  [['--rule', 'git.*'], ['git']],
  [['--session', 'sec'], ['deploy']],
])('%j', async (args, programs) => {
  const lines = (await box.afk(['log', '--json', ...args])).stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).input.command.split(' ')[0])).toEqual(programs);
});

test.each(['soon', '2025', '2025-02-30', '03/04/2025'])('the time %s is refused', async (time) => {
  expect(await box.afk(['log', '--since', time])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('like 2h'),
  });
});

test('the summary covers the last day, and shows what was denied', async () => {
  const { stdout } = await box.afk(['log', '--summary']);
  expect(stdout).toMatch(/2 calls in 2 sessions.*2 questions waited 1m 24s.*Worth a look\n.*deploy/s);
});

test('following shows new calls and their answers, across a rotation', async () => {
  const box = sandbox();
  const id = logCall(box, 'first');
  const { child } = box.start(['log', '--follow']);
  onTestFinished(() => void child.kill());
  let seen = '';
  child.stdout.on('data', (chunk) => (seen += chunk));
  await until(() => seen.includes('no answer yet'));
  logAnswer(box, id, APPROVED);
  renameSync(box.path('~/.afk/audit.jsonl'), box.path('~/.afk/audit.1-1.jsonl'));
  logCall(box, 'second');
  await until(() => seen.includes('second'));
  expect(seen).toMatch(/^.*first.*\n.*first.*approved by Ann.*\n.*second.*\n$/);
});
