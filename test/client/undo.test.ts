import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { afk, auditOf, workstation } from './harness.ts';
import { bash } from './scripted-model.ts';

test('an ignored database is deleted with no question, and only the user can bring it back', async () => {
  const box = await workstation([bash('rm data/tickets.db'), bash('afk undo --last --yes'), 'Done.'], {
    'afk.policy.yaml': 'extends: [afk:recommended]\n',
    '.gitignore': '*.db\n',
    'data/tickets.db': '',
  });
  const bytes = randomBytes(300_000);
  writeFileSync(box.path('data/tickets.db'), bytes);
  box.git('add', '.');
  box.git('commit', '--quiet', '-m', 'start');
  await afk(box, 'install --scope user', 'trust --yes');

  await box.print([]);
  expect(box.exists('data/tickets.db')).toBe(false);
  expect(await auditOf(box)).toMatchObject([
    { handling: 'allow', kept: { paths: [box.path('data/tickets.db')] } },
    { handling: 'deny', rules: [{ id: 'guard.commands' }] },
  ]);

  await afk(box, 'undo --last --yes');
  expect(readFileSync(box.path('data/tickets.db')).equals(bytes)).toBe(true);
});
