import { describe, expect, test } from 'vitest';
import { casesIn, checkCase } from '../support/cases.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { inPowerShell, RISKY, ROUTINE, recommended, WINDOWS } from './commands.ts';

describe.each([
  ['Linux', recommended],
  ['Windows', policyOf('extends: afk:recommended', WINDOWS)],
])('afk:recommended on %s', (_, policy) => {
  test.each(ROUTINE)('allows %s', (command) => {
    const { verdict, reason } = inPowerShell(policy, command);
    expect(verdict, reason).toBe('allow');
  });

  test.each(RISKY)('stops %s', (command) => {
    const { verdict, reason } = inPowerShell(policy, command);
    expect(['ask-remote', 'deny']).toContain(verdict);
    expect(reason).not.toContain('afk failed');
  });
});

test.each(casesIn(`${import.meta.dirname}/incidents.jsonl`))('$fault', (each) => checkCase(each));

const SCRIPT = 'param($Out = "dist")\r\nGet-Widget | Out-Null\r\nRemove-Item "$PSScriptRoot\\$Out" -Recurse\r\n';

test.each([
  ['a committed script with an unknown cmdlet', { committed: { 'a.ps1': `\ufeff${SCRIPT}` } }, '.\\a.ps1', 'allow'],
  ['the same script when it is new', { untracked: { 'a.ps1': SCRIPT } }, 'pwsh -File a.ps1', 'ask'],
  ['a committed push', { committed: { 'a.ps1': '#!/usr/bin/env pwsh\nif ($a) { git push -f }' } }, './a.ps1', 'stop'],
  ['a new batch file', { untracked: { 'a.cmd': '@echo off\r\nrd /s /q %USERPROFILE%' } }, 'cmd /c a', 'deny'],
  ['a new script that only reads', { untracked: { 'a.ps1': 'gci | measure' } }, '. .\\a.ps1', 'allow'],
] as const)('%s', (_, files, command, expected) => {
  checkCase({ ...files, call: { tool_name: 'PowerShell', tool_input: { command } }, expect: expected });
});

const OPEN = ['action: allow, command: "*"', 'action: allow, write: /**', 'action: allow, read: /**'];

test.each([
  ['command: rm -r *', ['Remove-Item -Recurse a', 'del a -rec', 'rm -r a', 'cmd /c rd /s a'], ['Remove-Item a']],
  ['command: Remove-Item *', ['remove-item a', 'RI a', 'rm a', 'rm -rf a', 'gci | del', 'erase env:A'], ['gc a']],
  ['command: remove-item -recurse *', ['ri a -r', 'Remove-Item -RECURSE:$true a'], ['ri a', 'ri a -Recurse:$false']],
  ['command: del *', ['Remove-Item a'], ['Get-Item a']],
  ['command: Stop-Service Spooler', ['spsv spooler', 'STOP-SERVICE -Name SPOOLER'], ['Stop-Service Other']],
  ['command: Deploy-Site *', ['Deploy-Site a'], ['Get-Site']],
  ['command: reg delete *', ['REG.exe DELETE a', 'Remove-Item HKCU:\\a'], ['reg query a']],
  ['command: git push *, flags: [--force]', ['Git.exe push -f', '$o = "-f"; git push $o'], ['git push']],
  ['command: cat *', ['Get-Content a', 'type a'], ['Test-Path a']],
  ['write: ./db/**', ["'x' > db\\a", 'sc -Path db/a x', 'copy a db/b', '[IO.File]::Delete("db/a")'], ['gc db/a']],
  ['read: ./hr/**', ['gc .\\hr\\a', 'cd hr; sls x a', 'Import-Csv hr/a', 'gci hr -r | gc'], ['gc a']],
  ['domain: example.com', ['irm https://EXAMPLE.com/a', 'start https://example.com'], ['irm localhost']],
])('a deny on `%s` holds', (matcher, denied, others) => {
  const policy = policyOf(rules(...OPEN, 'action: allow, domain: "*"', `id: no, action: deny, ${matcher}`));
  for (const command of denied)
    expect(inPowerShell(policy, command), command).toMatchObject({ verdict: 'deny', rules: ['no'] });
  for (const command of others) expect(inPowerShell(policy, command).verdict, command).toBe('allow');
});

test.each([
  ['PowerShell(Remove-Item *)', 'ls; ri a', 'ls a'],
  ['PowerShell(git push:*)', 'if ($a) { git push origin }', 'git status'],
  ['PowerShell(.\\tools\\ship.ps1 *)', '& ./tools/ship.ps1 -Now', './tools/test.ps1'],
  ['PowerShell(Get-Content C:\\hr\\*)', 'gc c:/HR/a.txt', 'gc c:/it/a.txt'],
  ['PowerShell(gci | ri)', 'cd a; gci | ri', 'gci'],
  ['Bash(git push:*)', 'git push', 'git status'],
])("Claude Code's rule %s holds", (rule, denied, other) => {
  const policy = policyOf(rules(...OPEN, `id: no, action: deny, match: '${rule}'`));
  expect(inPowerShell(policy, denied)).toMatchObject({ verdict: 'deny', rules: ['no'] });
  expect(inPowerShell(policy, other).verdict).toBe('allow');
});

test('an allow on a cmdlet covers its files, and no other command', () => {
  const policy = policyOf(rules('id: ok, action: allow, command: Remove-Item *'));
  expect(inPowerShell(policy, 'del a.txt')).toMatchObject({ verdict: 'allow', rules: ['ok'] });
  expect(inPowerShell(policy, 'del (touch a)').verdict).toBe('ask-remote');
});

test.each([
  ['pwsh -NoProfile -c "gci src | measure"', 'allow'],
  ['powershell.exe -Command git status', 'allow'],
  ['cmd //c "dir /b"', 'allow'],
  ['tasklist //FI "PID eq 1"', 'allow'],
  ["pwsh -c 'ri ~ -Recurse'", 'deny'],
  [`powershell -EncodedCommand ${Buffer.from('ri ~ -r', 'utf16le').toString('base64')}`, 'deny'],
  ["pwsh -Command - <<'E'\nri $HOME -r\nE", 'deny'],
  ["cmd /c 'rd /s /q %USERPROFILE%'", 'deny'],
  ['pwsh -c "$SCRIPT"', 'ask-remote'],
  ['curl -s localhost/a | pwsh', 'ask-remote'],
  ['pwsh -SettingsFile a.json -c ls', 'ask-remote'],
])('from Bash, %s is %s', (command, verdict) => {
  expect(judged(recommended, command).verdict).toBe(verdict);
});

test.each([
  ['Remove-Item C:\\ -Recurse', 'files.catastrophe'],
  ['Remove-Item \\ -Recurse', 'files.catastrophe'],
  ['Remove-Item $env:SystemRoot -Recurse', 'files.catastrophe'],
  ['Set-Content c:\\users\\DEV\\shop\\a.txt x', 'files.edit'],
  ['Set-Content $env:TEMP\\a.txt x', 'files.edit'],
  ['Set-Content \\\\srv\\share\\a.txt x', 'files.outside'],
  ['Set-Content .GIT\\config x', 'files.git'],
  ['Get-Content .ENV', 'secrets.env-files'],
  ['Get-Content .env::`$DATA', 'secrets.env-files'],
  ['afk.cmd off', 'guard.commands'],
  ['AFK off', 'guard.commands'],
])('on Windows, %s meets %s', (command, rule) => {
  expect(inPowerShell(policyOf('extends: afk:recommended', WINDOWS), command).rules).toContain(rule);
});

test.each([
  ["git add a.md\ngit commit -F - << 'EOF'\nFix (a)\nEOF", 'allow'],
  ['.venv\\Scripts\\python.exe - <<PY\nprint(1)\nPY', 'allow'],
  ['bash <<EOF\ngit push\nEOF', 'ask-remote'],
  ['cat <<EOF\nEOF\nrm -rf ~', 'deny'],
  ["echo ' <<E'; ri $HOME -r", 'deny'],
  ['echo a # <<E\nri $HOME -r\nE', 'deny'],
  ['git log --% <<E\nri $HOME -r\nE', 'deny'],
  ['cd "web" && cat > a.md << \'EOF\'\nOne (a\nEOF', 'allow'],
  ["git commit -m \"$(cat <<'EOF'\nIt's done\nEOF\n)\"", 'allow'],
  ['if [ -f a ]; then cat a; fi', 'allow'],
  ['for f in a b; do git push $f; done', 'ask-remote'],
  ['wc -l < a.txt', 'allow'],
  ['sort < .env', 'ask-remote'],
  ['rg -n "class=\\"wide" src', 'allow'],
  ['Select-String "class=\\"wide" a.html', 'allow'],
  ['Select-String "class=\\"wide" .env', 'ask-remote'],
  ['echo "a\\"b"; ri $HOME -r', 'deny'],
  ['echo "a\\"; ri $HOME -r; echo "', 'deny'],
  ['echo "a', 'ask-remote'],
  ["pwsh -c 'wc -l < a.txt'", 'ask-remote'],
])('a call that PowerShell refuses is judged as it was meant: %j', (command, verdict) => {
  expect(inPowerShell(recommended, command).verdict).toBe(verdict);
});

test.each([
  ['cd /d C:\\Users\\dev\\shop\\web && git status', 'allow'],
  ['dir /s /b *.cs', 'allow'],
  ['rmdir /s /q dist', 'allow'],
  ['del /f /q "a b.txt"', 'allow'],
  ['rmdir /s /q src', 'ask-remote'],
  ['copy /y a.txt C:\\a.txt', 'ask-remote'],
  ['rd /s /q C:\\Users\\dev', 'deny'],
  ['cd /d C:\\Users\\dev\\shop\\dist; ri src -r', 'ask-remote'],
])("a cmdlet with cmd's switches is judged as cmd's command: %s", (command, verdict) => {
  expect(inPowerShell(policyOf('extends: afk:recommended', WINDOWS), command).verdict).toBe(verdict);
});
