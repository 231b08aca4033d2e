import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { allowAll } from '../support/allow-all.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { logCall } from './audit-lines.ts';

const [TEAM, LOCAL] = ['afk.policy.yaml', 'afk.policy.local.yaml'];

test('rules move with a test each, stay trusted, and leave the rest of the file alone', async () => {
  const [head, tail] = [
    '# ours\nextends: afk:baseline\n\nrules:\n- action: deny   # never\n  command: x\n',
    '\n# checks\ntests:\n',
  ];
  const box = sandbox({ [TEAM]: head + tail });
  await allowAll(box, 'Bash', { command: 'mytool sync a.txt' });
  await allowAll(box, 'Write', { file_path: 'src/auth/a.ts' });
  await allowAll(box, 'Bash', { command: 'git push origin dev' });
  expect((await box.afk(['policy', 'promote'])).stdout).toContain('Moved 3 rules');

  const text = box.read(TEAM);
  expect([text.startsWith(head), text.includes(tail), text.includes('Ann')]).toEqual([true, true, false]);
  expect(parse(text).tests[0]).toEqual({ command: 'mytool sync a.txt', expect: 'allow', rule: 'mytool-sync' });
  expect(parse(box.read(LOCAL)).rules).toBeNull();
  const runs = [
    ['policy', 'test'],
    ['trust', '--json'],
    ['policy', 'lint'],
  ].map((args) => box.afk(args));
  const [tests, trust, lint] = await Promise.all(runs);
  expect([tests.stdout, JSON.parse(trust.stdout).waiting, lint.code]).toEqual(['3 passed, 0 failed\n', [], 0]);
});

test('nothing moves if a test would break', async () => {
  const box = sandbox();
  await allowAll(box, 'Bash', { command: 'mytool sync' });
  box.write(TEAM, 'tests: [{ command: mytool sync --prod, expect: ask }]');
  const before = [box.read(TEAM), box.read(LOCAL)];
  expect(await box.afk(['policy', 'promote'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--prod') });
  expect([box.read(TEAM), box.read(LOCAL)]).toEqual(before);
});

test('learned rules are listed with their hits, and removed by id', async () => {
  const box = sandbox();
  const { id } = await allowAll(box, 'Bash', { command: 'alpha sync' });
  await allowAll(box, 'Bash', { command: 'beta sync' });
  for (const file of [LOCAL, LOCAL, `../other/${LOCAL}`])
    logCall(box, 'alpha sync', { rules: [{ id, file: box.path(file), line: 4 }] });
  const listed = async () => JSON.parse((await box.afk(['policy', 'learned', '--json'])).stdout).rules;
  expect(await listed()).toMatchObject([{ id, hits: 2, by: 'Ann' }, { hits: 0 }]);
  await box.afk(['policy', 'learned', '--remove', id]);
  expect(await listed()).toMatchObject([{ rule: 'command: beta sync *' }]);
});
