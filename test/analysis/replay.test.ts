import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { exchange, transcriptPath, writeTranscript } from '../support/transcripts.ts';
import { logCall } from './audit-lines.ts';

const POLICY = {
  '~/.afk/afk.policy.yaml': rules('id: ok, action: allow, command: ok *', 'id: no, action: deny, command: no *'),
};

async function replay(box, ...args) {
  return JSON.parse((await box.afk(['policy', 'replay', '--json', ...args])).stdout);
}

test('it works before afk is installed', async () => {
  const box = sandbox();
  writeTranscript(box, ['git status', 'git status', 'git push', 'mytool sync', 'rm -rf ~']);
  const { stdout } = await box.afk(['policy', 'replay']);
  expect(stdout).toMatch(
    /5 calls in 1 transcript.*allow +2 +40.0% +█{12}\n.*1 +git.push.*No rule covers\n +1 +mytool sync/s,
  );
});

test("it takes in subagents and subfolders, but not a neighbour's project", async () => {
  const box = sandbox(POLICY);
  writeTranscript(box, ['ok']);
  writeTranscript(box, ['no'], 'session/subagents/agent-1.jsonl');
  for (const dir of [box.path('api'), `${box.project}-two`])
    box.write(transcriptPath(box, dir), exchange('other', dir));
  const [here, all] = await Promise.all([replay(box), replay(box, '--all')]);
  expect(here.verdicts).toEqual({ allow: 1, deny: 1, 'ask-remote': 1, pass: 0 });
  expect(all.calls).toBe(4);
});

test('a call counts once, though a resumed session and the audit log repeat it', async () => {
  const box = sandbox(POLICY);
  box.write(transcriptPath(box, box.project, 'resumed.jsonl'), box.read(writeTranscript(box, ['ok'])));
  logCall(box, 'ok', { session: 'session' });
  logCall(box, 'no', { session: 'gone' });
  expect(await replay(box)).toMatchObject({ calls: 2, from_audit_log: 1 });
});

test('the same call is judged again on another branch', async () => {
  const box = sandbox({ '~/.afk/afk.policy.yaml': rules('action: deny, command: ship, when: { branch: main }') });
  const lines = ['main', 'fix', 'main'].map((gitBranch) => exchange('ship', box.project, { gitBranch }));
  box.write(transcriptPath(box, box.project), lines.join(''));
  expect((await replay(box)).verdicts).toMatchObject({ deny: 2, 'ask-remote': 1 });
});

test('torn, foreign and oversized lines are counted, and the rest is read', async () => {
  const box = sandbox(POLICY);
  const good = () => exchange('ok', box.project);
  const huge = exchange('ok', box.project, { result: 'x'.repeat(17 * 1024 * 1024) });
  const lines = [
    '\uFEFF',
    good().replaceAll('\n', '\r\n'),
    '{"type":"summary"}\n\n',
    'plain text\n',
    huge,
    good(),
    good().slice(0, 200),
  ];
  box.write(transcriptPath(box, box.project), lines.join(''));
  expect(await replay(box)).toMatchObject({ calls: 3, skipped_lines: 3 });
});

test('--since, --policy and --list narrow it', async () => {
  const box = sandbox({ 'main.yaml': rules('id: main, action: deny, command: ok *, when: { branch: main }') });
  const lines = [
    exchange('ok old', box.project, { gitBranch: 'main', timestamp: '2020-01-01T00:00:00Z' }),
    exchange('ok --token s3cr3tvalue99', box.project, { gitBranch: 'main' }),
    exchange('ok elsewhere', box.project, { gitBranch: 'dev' }),
  ];
  box.write('saved.jsonl', lines.join(''));
  const { stdout } = await box.afk([
    'policy',
    'replay',
    'saved.jsonl',
    '--since',
    '7d',
    '--policy',
    'main.yaml',
    '--list',
    'deny',
  ]);
  expect(stdout).toMatch(/^\S+ \S+ {2}ok --token \[redacted\] {2}main\n$/);
});

test('links are followed, also to files that are gone', async () => {
  const box = sandbox({ '~/.afk/afk.policy.yaml': rules('action: deny, read: vault/**'), 'vault/kept': '' });
  symlinkSync(box.path('vault'), box.path('door'), 'junction');
  writeTranscript(box, ['cat door/kept', 'cat door/gone', 'cat door/gone/too', 'cat elsewhere/gone']);
  expect((await replay(box)).verdicts.deny).toBe(3);
});
