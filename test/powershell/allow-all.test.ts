import { expect, test } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { offerLearning } from '../../src/policy/learn/offer.ts';
import { policyOf, ROOT } from '../support/judging.ts';
import { inPowerShell, recommended } from './commands.ts';

const offerFor = (command) =>
  offerLearning(recommended, callOf({ tool: 'PowerShell', input: { command } }), { cwd: ROOT });

test.each([
  ['Get-Widget a.txt | ft', 'get-widget b.txt', 'Set-Widget a.txt'],
  ['Restart-Service Spooler', 'restart-service spooler', 'Restart-Service Other'],
  ['Stop-Process -Name node', 'spps -n node', 'Stop-Process -Name code'],
  ['Set-Content ~/notes/a.txt x', "'y' > ~\\notes\\b.txt", 'Set-Content ~/a.txt x'],
  ['irm https://example.com/a', 'iwr https://example.com/b', 'irm https://example.com/a -Method Post'],
  ['Set-ItemProperty HKCU:\\A b 1', 'sp hkcu:\\a b 1', 'Set-ItemProperty HKCU:\\B b 1'],
])('the rule for %s covers the same job, and no other', (command, same, other) => {
  const policy = policyOf(`extends: afk:recommended\nrules:\n${offerFor(command).rules.pattern}`);
  expect([command, same, other].map((each) => inPowerShell(policy, each).verdict)).toEqual([
    'allow',
    'allow',
    'ask-remote',
  ]);
});

test.each(['iex $text', 'Connect-Db -Password hunter2Xy', '[Diagnostics.Process]::Start("a")'])(
  'no rule is offered for %s',
  (command) => {
    expect(offerFor(command)).toHaveProperty('refused');
  },
);
