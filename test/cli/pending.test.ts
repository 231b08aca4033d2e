import { expect, it } from 'vitest';
import { gateway } from '../support/gateway.ts';
import { audit, bash, callTo } from '../support/session.ts';

it('lists a request, with no secret and no control character, and approves it once', async () => {
  const { box, headless } = await gateway();
  expect((await box.afk(['pending'])).stdout).toBe('Nothing is waiting.\n');
  const reply = headless.gate(bash('npm publish --token hunter2hunter2 "\x1b[2J"'));
  const { id } = await headless.waiting();
  const { stdout } = await box.afk(['pending']);
  expect(stdout).toMatch(
    new RegExp(`^${id}  shop .* parked in .*\n  npm publish --token \\[redacted\\].*\n.*rule publish`),
  );
  expect(stdout).not.toContain('\x1b');

  expect(await box.afk(['approve', id.toUpperCase()])).toMatchObject({ code: 0, stdout: `Approved ${id}.\n` });
  expect((await reply).verdict).toBe('allow');
  expect(await box.afk(['deny', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is over: approved by'),
  });
  expect(await audit(box)).toMatchObject([{ answer: { result: 'allowed', by: { via: 'cli' } } }]);
});

it('denies with guidance', async () => {
  const { box, headless } = await gateway();
  const reply = headless.gate(bash('npm publish'));
  await box.afk(['deny', (await headless.waiting()).id, 'use', 'pnpm']);
  expect(await reply).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('use pnpm') });
});

it('answers a question, which a bare approval cannot', async () => {
  const { box, terminal } = await gateway();
  const { reply, request } = await terminal.raise(callTo('AskUserQuestion', { questions: [{ question: 'Which?' }] }));
  expect(await box.afk(['approve', request.id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--answer'),
  });
  await box.afk(['approve', request.id, '--answer', 'SQLite']);
  expect((await reply).output.hookSpecificOutput.decision.updatedInput.answers).toEqual({ 'Which?': 'SQLite' });
});

it('refuses an id that it does not know', async () => {
  const { box } = await gateway();
  expect(await box.afk(['approve', 'nosuch'])).toMatchObject({ code: 2, stderr: expect.stringContaining('`nosuch`') });
});

it('shows what a write would put in the file, and the rules on offer', async () => {
  const { box, headless } = await gateway();
  void headless.gate(callTo('Edit', { file_path: box.path('src/a.js'), old_string: 'one\ntwo', new_string: 'one\n2' }));
  await headless.waiting();
  const { stdout } = await box.afk(['pending']);
  expect(stdout).toMatch(
    /Claude wants to edit a file.*a\.js\n {3}one\n {2}-two\n {2}\+2\n.*--all pattern saves write: src\/\*\*/s,
  );
});
