import { expect, test } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { redactorFor } from '../../src/secrets/redact.ts';

const redacted = (command) => redactorFor(callOf({ tool: 'PowerShell', input: { command } }))(command);

test.each([
  "$env:API_TOKEN = 'X'; npm publish",
  '$password = "X"; Connect-Db -Password $password',
  "$p = 'X'; Connect-Db -Password $p",
  "Connect-Db -Password:'X'",
  'Publish-Module -NuGetApiKey X',
  'ConvertTo-SecureString -AsPlainText -Force -String "X"',
  "$s = 'X' | ConvertTo-SecureString -AsPlainText",
  "irm $u -Headers @{ Authorization = 'Bearer X'; 'Api-Key' = 'X' }",
  "[Environment]::SetEnvironmentVariable('API_KEY', 'X', 'User')",
  'Set-Item env:API_KEY -Value X',
  'if ($a) { mysql -u root -pX }',
  'net user bob X /add',
  'cmdkey /add:a /user:b /pass:X',
  'cmd /c "set API_KEY=X&& npm test"',
  // Bash would read each of these as one string.
  'Connect-Db -Password "X"; git push; "b\\"',
  "Connect-Db -Password 'X’; git push; ‘b'",
])('hides the secret in %s', (shape) => {
  const spelled = (secret) => shape.replace(/(?<![A-Z])X/g, secret);
  expect(redacted(spelled('hunter2zz'))).toBe(spelled('[redacted]'));
});

test.each([
  '$token = Remove-Item src -Recurse',
  '$token = "$(Remove-Item src)"',
  "$token = 'Remove-Item src'; iex $token",
  "$password = 'Remove-Item'; & $password src",
])('hides no command in %s', (command) => {
  expect(redacted(command)).toBe(command);
});
