import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditOf, away } from './harness.ts';
import { installPwsh } from './install-pwsh.ts';

const POLICY = `version: 1
extends: [afk:recommended]
rules:
  - { id: frozen, action: deny, write: ./frozen }
  - { id: careful, action: ask-remote, command: New-Item asked* }
`;

test('Claude Code runs in pwsh what afk allows or the phone approves, and nothing that it denies', async () => {
  const script = [
    '$PSVersionTable.PSEdition | Set-Content shell',
    "foreach ($name in 'other', 'frozen') { 'x' | Out-File $name }",
    'ni -Pa asked',
  ].map((command) => ({ tool: 'PowerShell', input: { command, description: 'Run a command' } }));
  const { box, phone } = await away([...script, 'All finished.'], { policy: POLICY });
  const { pwsh, env } = installPwsh();
  symlinkSync(pwsh, join(box.bin, 'pwsh'));
  Object.assign(box.env, env, { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' });
  const run = box.print();
  phone.tap(await phone.card('ni -Pa asked', 90_000), 'Approve');
  await run;
  expect([box.read('shell'), ...['other', 'frozen', 'asked'].map((name) => box.exists(name))]).toEqual([
    'Core\n',
    false,
    false,
    true,
  ]);
  expect(await auditOf(box)).toMatchObject([
    { verdict: 'allow' },
    { verdict: 'deny', rules: [{ id: 'frozen' }] },
    { verdict: 'ask-remote', rules: [{ id: 'careful' }] },
  ]);
});
