import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { blocksOf, follow } from './support/manual.ts';
import { until } from './support/sandbox.ts';
import { bash, pending, Session } from './support/session.ts';
import { sandbox } from './support/test-sandbox.ts';

const page = readFileSync('docs/first-night.md', 'utf8');

test('a newcomer follows docs/first-night.md, from `afk init` to the morning queue', async () => {
  const [setUp, dryRun, walkAway, morning, answers] = blocksOf(page, 'console');
  const box = sandbox({
    '.gitignore': 'data/\n',
    'data/tickets.db': 'the only copy',
    'cart.ts': 'total',
    // One second stands in for the five minutes.
    '~/.afk/config.json': { timeout_seconds: 1, timeout_action: 'park' },
  });
  await follow(setUp, box);
  box.git('add', '.');
  box.git('commit', '--quiet', '--message=Open the shop');
  box.git('remote', 'add', 'origin', 'git@example.invalid:acme/shop.git');
  box.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  box.git('switch', '--quiet', '--create', 'fix/cart');
  await follow(dryRun + walkAway, box);

  // The page's commands are only judged, so the test makes the changes that they would.
  const changes = {
    'rm data/tickets.db': () => rmSync(box.path('data/tickets.db')),
    'git commit -am "Round the total"': () => box.git('commit', '--allow-empty', '--message=Round the total'),
  };
  const session = new Session(box);
  const calls = [...page.matchAll(/^\| `(.+?)` \| (\w+) \|/gm)];
  for (const [, command, result] of calls) {
    const call = bash(command);
    const gate = await session.gate(call);
    const { verdict, reason } = gate.verdict === 'ask' ? await session.dialog(call) : gate;
    const outcome = reason.includes('parked as request') ? 'parked' : { allow: 'allowed', deny: 'denied' }[verdict];
    expect(outcome, command).toBe(result);
    changes[command]?.();
  }

  const [{ id }] = await pending(box);
  await follow(morning.replaceAll('k3f9qx', id), box);
  const idle = session.send('Stop', {}, ['--wait']);
  await until(async () => (await pending(box)).length === 2);
  await follow(answers.replaceAll('k3f9qx', id), box);
  expect((await idle).stderr).toContain('approved your parked call');
  expect((await session.gate(bash('git push -u origin fix/cart'))).verdict).toBe('allow');
  expect(box.read('data/tickets.db')).toBe('the only copy');
}, 120_000);
