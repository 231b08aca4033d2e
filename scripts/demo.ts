import { rmSync } from 'node:fs';
import { paint, paintVerdict, print } from '../src/cli/output.ts';
import { askInstalledHook } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';

const POLICY = `extends: [afk:recommended]
defaults: { timeout: 1s, on_timeout: park }
rules:
  - { id: keep-data, action: deny, command: prisma migrate reset *, reason: That wipes the shared database. }
`;
const TICKETS = 'data/tickets.db';
const ONLY_COPY = 'three years of tickets';
const PUSH = 'git push -u origin fix/cart';

const box = new Sandbox({
  'afk.policy.yaml': POLICY,
  '.gitignore': 'data/\n',
  'package.json': { scripts: { test: 'vitest run', pree2e: 'sh scripts/db.sh', e2e: 'playwright test' } },
  'scripts/db.sh': '#!/bin/sh\nset -e\nnpx prisma migrate reset --force\n',
  [TICKETS]: ONLY_COPY,
});
const heading = (text: string): void => print('', paint('bold', `# ${text}`));

async function afk(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await box.afk(args);
  if (code !== 0) throw new Error(`afk ${args.join(' ')} exited ${code}: ${stderr}`);
  return stdout.replaceAll(box.home, '~').trimEnd();
}

async function show(...args: string[]): Promise<void> {
  print(`$ afk ${args.join(' ')}`, await afk(...args));
}

/** Hands a command to the hook as Claude Code would. The command itself is never run. */
async function claudeTries(command: string, expected: 'allow' | 'deny' | 'parked'): Promise<void> {
  const { decision, reason } = await askInstalledHook(box, 'Bash', { command });
  // To the agent, a parked call is a denial that says so.
  const outcome = reason.includes('parked as request') ? 'parked' : decision;
  print(`${paintVerdict(outcome === 'parked' ? 'ask-remote' : decision, outcome.padEnd(6))}  ${command}`);
  print(`        ${paint('dim', reason.split('\n')[0])}`);
  if (outcome !== expected) throw new Error(`expected ${expected}`);
}

try {
  print('The real hook and the real daemon, in a temporary HOME. No command is run. The policy:', POLICY.trimEnd());
  box.git('add', '.');
  box.git('commit', '--quiet', '--message=Open the shop');
  box.git('remote', 'add', 'origin', 'git@example.invalid:acme/shop.git');
  box.git('switch', '--quiet', '--create', 'fix/cart');
  await afk('install');
  await afk('trust', '--yes');
  await afk('on');

  heading('Routine work goes ahead, and a deny is found inside a script');
  await claudeTries('npm test 2>&1 | tail -20', 'allow');
  await claudeTries('npm run e2e', 'deny');

  heading('Nobody answers for a push, so it is parked and the agent works on');
  await claudeTries(PUSH, 'parked');

  heading('The agent deletes a file that git cannot bring back, so afk keeps a copy first');
  await claudeTries(`rm ${TICKETS}`, 'allow');
  rmSync(box.path(TICKETS));

  heading('In the morning you approve the push, here or on the phone');
  await show('pending');
  const [{ id }] = JSON.parse(await afk('pending', '--json'));
  await show('approve', id);
  await claudeTries(PUSH, 'allow');

  heading('And you bring the file back');
  await show('undo', '--last', '--yes');
  if (box.read(TICKETS) !== ONLY_COPY) throw new Error('the file did not come back');

  heading('Every verdict is on record');
  await show('log');
} finally {
  await box.remove();
}
